// Where the slider stands, and all that follows it. A move only looks up text and shifts markers:
// the charts are drawn once, and nothing waits for Python.

class Explorer {
  // `send` tells Python of a choice. A report has none, and snaps a typed value to a stop.
  constructor(root, { send, onChange } = {}) {
    Object.assign(this, { root, send, onChange, edited: null, rest: null, isMoving: false });
    this.data = JSON.parse(root.querySelector('[data-part="stops"]').textContent);
    this.parts = new Map(this.all("[data-part]").map((element) => [element.dataset.part, element]));
    this.slots = this.all("[data-slot]");
    this.cells = this.all('[data-live="first"] [data-cell]').filter((cell) => cell.dataset.cell);
    this.notes = this.all("[data-note]");
    this.largeNumbers = this.all(".tile b, .matrix b");
    this.allowedShades = this.all('[data-shade="allowed"]');
    this.charts = this.all("[data-chart]");
    this.costChart = root.querySelector("[data-follows-slider]");
    this.band = this.data.band && new Band(this.data.band);
    this.recommended = this.stopAt(this.data.recommended);
    // The review threshold that Python's texts and table are for, and the one on the slider.
    this.drawnReview = this.held = this.band && this.stopAt(this.data.review);
    // Typed thresholds that are not stops until Python has counted at them.
    this.typed = {};
    // Whether the reader has picked a threshold, which other costs must not move.
    this.isPicked = false;
    this.bindControls();
    this.bindCharts();
    this.bindTables();
    this.fitCostChart();
    this.holdSentenceHeight();
  }

  part = (name) => this.parts.get(name);
  all = (selector) => [...this.root.querySelectorAll(selector)];
  stopAt = (threshold) => this.data.thresholds.indexOf(threshold);
  stopNear = (x) => nearest(this.data.positions.length, (i) => Math.abs(this.data.positions[i] - x));
  looser = (a, b) => (this.data.lowerIsPositive ? Math.max : Math.min)(a, b);
  // The stricter threshold pushes along a review threshold that it passes.
  reviewFor = (stop) => this.band && this.looser(this.held, stop);
  isAsDrawn = (stop) => !this.band || this.reviewFor(stop) === this.looser(this.drawnReview, stop);
  say = (message) => setText(this.part("message"), message);

  get review() {
    return this.reviewFor(this.stop);
  }

  get choice() {
    const { thresholds } = this.data;
    return { threshold: thresholds[this.stop], review: thresholds[this.review] ?? null, ...this.typed };
  }

  // Goes to the stops nearest to a choice.
  goTo(choice) {
    const { thresholds } = this.data;
    this.typed = {};
    for (const [name, field] of [["threshold", "stop"], ["review", "held"]]) {
      const value = choice[name];
      if (value === null || (name === "review" && !this.band)) continue;
      this[field] = nearest(thresholds.length, (i) => Math.abs(thresholds[i] - value));
      if (this.send && thresholds[this[field]] !== value) this.typed[name] = value;
    }
  }

  // Moves the slider to the position that Python has sent.
  settle(rest) {
    this.rest = rest;
    this.isPicked = false;
    this.unanswered = null;
    if ([rest.threshold, rest.review].some((value) => value !== null && this.stopAt(value) < 0)) return;
    this.goTo(rest);
    this.show(rest.status);
    markTables(this);
  }

  // After a redraw, until Python has answered the last move.
  takeOver(old) {
    Object.assign(this, { unanswered: old.unanswered, wantsRows: old.wantsRows });
    if (old.stop === undefined) return;
    this.goTo(old.choice);
    this.show(old.status);
    markTables(this);
  }

  // Each event holds all that is unanswered, because Streamlit may deliver only the last.
  tell(choice = this.unanswered) {
    this.unanswered = choice;
    this.send?.({ ...choice, near: Boolean(this.wantsRows) });
  }

  move(stop) {
    this.stop = stop;
    delete this.typed.threshold;
    this.showMove();
  }

  moveReview(stop) {
    this.held = this.looser(stop, this.stop);
    delete this.typed.review;
    this.showMove();
  }

  showMove() {
    this.isMoving = this.isPicked = true;
    this.say("");
    this.show("by_hand");
  }

  commit() {
    clearTimeout(this.pause);
    Object.assign(this, { pause: null, isMoving: false, held: this.review });
    this.show(this.status);
    markTables(this);
    this.tell(this.choice);
    this.afterMove?.();
  }

  choose(choice) {
    this.goTo(choice);
    this.showMove();
    this.commit();
  }

  // The value that was typed stands, and the other threshold gives way if it has to.
  type(name, value) {
    const choice = { ...this.choice, [name]: value };
    const isCrossed = this.band && this.looser(choice.threshold, choice.review) !== choice.review;
    this.choose(isCrossed ? { threshold: value, review: value } : choice);
    const found = this.choice[name];
    if (found !== value) this.say(`Snapped to ${found}, the nearest threshold that this report has exact counts for.`);
  }

  follow() {
    this.isPicked = false;
    this.say("");
    this.goTo({ threshold: this.data.thresholds[this.recommended], review: this.data.recommendedReview });
    this.show("following");
    markTables(this);
    this.tell({ threshold: null, review: null });
  }

  text(slot, stop = this.stop, inTable = false) {
    const textOf = (name) => this.text(name, stop, inTable);
    if (slot === "in_file") return `${textOf("tp")} / ${textOf("fp")}`;
    const texts = (inTable && this.data.tableTexts?.[slot]) || this.data.texts[slot];
    const moved = this.isAsDrawn(stop) ? undefined : this.band.text(slot, stop, this.reviewFor(stop), textOf);
    return moved ?? this.edited?.text(inTable ? "chosenOn" : "reported", slot, stop) ?? texts?.[stop] ?? "";
  }

  show(status) {
    this.status = status;
    const { choice, typed } = this;
    const isAt = (other) => other?.threshold === choice.threshold && other.review === choice.review;
    for (const element of this.slots) setText(element, this.text(element.dataset.slot));
    for (const element of this.cells) setText(element, this.text(element.dataset.cell));
    for (const element of this.largeNumbers) element.style.setProperty("--length", element.textContent.length);
    const notes = isAt(this.rest) && !this.edited ? this.rest.notes : {};
    for (const element of this.notes) setText(element, notes[element.dataset.note] ?? "");
    this.part("rows")?.classList.toggle("stale", !isAt(this.rows));

    showSlider(this);
    setBox(this.part("exact"), String(typed.threshold ?? this.text("label")));
    if (this.band) {
      setBox(this.part("review"), String(typed.review ?? this.text("label", this.review)));
      this.redrawBandCurves();
    }
    for (const chart of this.charts) placeMarkers(chart, this);
    this.onChange?.(this);
  }

  // The rows near the threshold, as Python's HTML with the choice that they are for.
  showRows(rows) {
    if (!rows || !this.part("rows") || rows === this.rows) return;
    this.rows = rows;
    this.part("rows").innerHTML = rows.html;
    fitTables(this.part("rows"));
    if (this.stop !== undefined) this.show(this.status);
  }

  redrawBandCurves() {
    if (this.curvesFor === this.held) return;
    this.curvesFor = this.held;
    figureOf(this.costChart).data.forEach((series, i) => {
      const parts = this.data.band.curves[i];
      if (parts) series.y = series.y.map((_, stop) => this.band.sum(parts, stop, this.reviewFor(stop)));
    });
    drawOwnCurves(this.costChart);
  }

  fitCostChart() {
    const chart = this.costChart;
    const [series] = figureOf(chart).data;
    if (this.edited) series.y = series.y.map((_, stop) => this.edited.sum("chosenOn", chart.dataset.chart, stop));
    const shown = [this.recommended, ...this.data.proposed.map(this.stopAt)];
    fitCostChart(chart, this.data.higherIsBetter, shown, this.band?.extremes(this.data.lowerIsPositive) ?? []);
  }

  // Room for the longest sentence, so that the slider never jumps under the pointer.
  holdSentenceHeight() {
    const sentence = this.root.querySelector(".sentence");
    const slots = [...sentence.querySelectorAll("[data-slot]")];
    const size = (stop) => slots.reduce((sum, { dataset }) => sum + this.text(dataset.slot, stop).length, 0);
    const longest = nearest(this.data.thresholds.length, (stop) => -size(stop));
    const fill = (stop) => slots.forEach((slot) => setText(slot, this.text(slot.dataset.slot, stop)));
    sentence.style.minHeight = "";
    fill(longest);
    sentence.style.minHeight = `${sentence.offsetHeight}px`;
    fill(this.stop ?? longest);
  }

  bindControls() {
    bindHandle(this, this.part("slider"), () => this.stop, (stop) => this.move(stop));
    onTyped(this.part("exact"), (value) => this.type("threshold", value), this.say);
    if (this.band) {
      bindHandle(this, this.part("review-handle"), () => this.review, (stop) => this.moveReview(stop));
      onTyped(this.part("review"), (value) => this.type("review", value), this.say);
    }
    this.part("follow").onclick = () => {
      this.follow();
      // The button has hidden itself, and would take the focus with it.
      this.part("slider").focus({ preventScroll: true });
    };
    for (const button of this.all("[data-offer]")) button.onclick = () => this.chooseOne(Number(button.dataset.offer));
    const fold = this.part("near");
    if (!fold) return;
    fold.ontoggle = () => {
      if (fold.open === Boolean(this.wantsRows)) return;
      this.wantsRows = fold.open;
      this.tell();
    };
  }

  // A rule with one threshold, which under a band leaves nothing to review.
  chooseOne(threshold) {
    this.choose({ threshold, review: threshold });
  }

  bindCharts() {
    for (const chart of this.charts) {
      const area = chart.querySelector(".area");
      const onCurve = (x, y) =>
        nearest(this.data.thresholds.length, (stop) => {
          const [px, py] = pointOf(chart, 0, stop);
          return px === null || py === null ? Infinity : Math.hypot(px - x, py - y);
        });
      const stopFor = "followsSlider" in chart.dataset ? this.stopNear : onCurve;
      onDrag(area, area, (x, y) => this.move(stopFor(x, y)), () => this.commit());
    }
  }

  bindTables() {
    for (const frame of this.all("[data-live]")) {
      for (const row of choosableRows(frame)) row.stop = this.stopAt(Number(row.dataset.threshold));
      onRowChosen(frame, (row) => {
        const threshold = Number(row.dataset.threshold);
        if (frame.dataset.live === "first") this.chooseOne(threshold);
        else this.choose({ threshold, review: this.data.review });
      });
    }
  }

  // In the table's caption and the tooltips, which Python wrote for the first costs.
  nameBaseline(name) {
    const renamed = (text) => this.data.costs.baselines.reduce((all, other) => all.replace(other.name, name), text);
    for (const element of this.all("[title]")) element.title = renamed(element.title);
    for (const caption of this.all(".scroll + .note")) setText(caption, renamed(caption.textContent));
  }

  // The recommendation moves, and the slider goes with it unless the reader has picked a threshold.
  editCosts(values) {
    const edited = new EditedCosts(this.data.costs, values);
    if (!edited.isValid) {
      this.say("With these costs a mistake would be free, or acting would never pay. The figures keep the last costs.");
      return false;
    }
    this.edited = edited;
    this.recommended = edited.best;
    this.nameBaseline(edited.baseline.name);
    // That range was found for the first costs.
    for (const element of this.all(".good, .good-key")) element.hidden = true;
    this.fitCostChart();
    drawChart(this.costChart);
    if (this.isPicked) this.commit();
    else this.follow();
    return true;
  }
}
