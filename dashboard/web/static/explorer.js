// The slider and all that follows it. A move only looks up text and shifts markers: the charts are
// drawn once, and nothing waits for Python.

const STATUS = {
  following: "Following the goal",
  by_hand: "Set by hand",
  saved: "The saved rule",
  no_goal: "No goal yet: a starting point",
  unmet: "Goal not met: the nearest",
};

class Explorer {
  // `send` tells Python of a choice. A report has none, and snaps a typed value to a stop.
  constructor(root, { send, onChange } = {}) {
    Object.assign(this, { root, send, onChange, edited: null, rest: null, isMoving: false });
    this.data = JSON.parse(this.part("stops").textContent);
    this.slots = this.all("[data-slot]");
    this.notes = this.all("[data-note]");
    this.charts = this.all(".chart");
    this.recommended = this.stopAt(this.data.recommended);
    this.bindSlider();
    this.bindCharts();
    this.bindReview();
    this.bindTables();
    this.fitCostChart();
    this.holdSentenceHeight();
  }

  part = (name) => this.root.querySelector(`[data-part="${name}"]`);
  all = (selector) => [...this.root.querySelectorAll(selector)];
  stopAt = (threshold) => this.data.thresholds.indexOf(threshold);
  stopNear = (x) => nearest(this.data.positions.length, (i) => Math.abs(this.data.positions[i] - x));

  // Python's word on where the slider stands.
  settle(rest) {
    this.rest = rest;
    if (this.stopAt(rest.threshold) < 0) return;
    this.show(this.stopAt(rest.threshold), rest.status);
    this.markTables();
  }

  move(stop) {
    this.isMoving = true;
    setText(this.part("message"), "");
    this.show(clamp(stop, 0, this.data.thresholds.length - 1), "by_hand");
  }

  commit() {
    clearTimeout(this.pause);
    this.isMoving = false;
    this.markTables();
    this.send?.({ threshold: this.data.thresholds[this.stop], review: this.data.review });
  }

  follow() {
    setText(this.part("message"), "");
    this.show(this.recommended, "following");
    this.markTables();
    this.send?.({ threshold: null, review: null });
  }

  text(slot, stop = this.stop, inTable = false) {
    if (slot === "in_file") return `${this.text("tp", stop, inTable)} / ${this.text("fp", stop, inTable)}`;
    const texts = (inTable && this.data.tableTexts?.[slot]) || this.data.texts[slot];
    return this.edited?.text(inTable ? "chosenOn" : "reported", slot, stop) ?? texts?.[stop] ?? "";
  }

  show(stop, status) {
    Object.assign(this, { stop, status });
    const { thresholds, positions, allowed, reviewPosition, lowerIsPositive } = this.data;
    for (const element of this.slots) setText(element, this.text(element.dataset.slot));
    for (const element of this.all('[data-live="first"] [data-cell]')) {
      if (element.dataset.cell) setText(element, this.text(element.dataset.cell));
    }
    const notes = this.rest?.threshold === thresholds[stop] && !this.edited ? this.rest.notes : {};
    for (const element of this.notes) setText(element, notes[element.dataset.note] ?? "");

    const slider = this.part("slider");
    slider.setAttribute("aria-valuenow", this.text("label"));
    slider.setAttribute("aria-valuetext", `${this.text("label")}: ${this.text("effect")}`);
    place(slider.querySelector(".thumb"), positions[stop]);
    const flag = slider.querySelector(".flag");
    flag.hidden = this.recommended < 0;
    place(flag, positions[this.recommended] ?? 0);
    flag.style.setProperty("--at", positions[this.recommended] ?? 0);
    if (reviewPosition !== undefined) {
      const from = (lowerIsPositive ? Math.max : Math.min)(reviewPosition, positions[stop]);
      this.reviewAt = from;
      const { style } = slider.querySelector(".band");
      style.left = `${Math.min(from, positions[stop]) * 100}%`;
      style.width = `${Math.abs(from - positions[stop]) * 100}%`;
      place(this.root.querySelector(".handle"), from);
    }
    const box = this.part("exact");
    if (!box.dataset.typing) box.value = this.text("label");
    const breaks = allowed && !allowed[stop] && status === "by_hand";
    setText(this.part("status"), breaks ? "Set by hand: breaks a requirement" : STATUS[status]);
    this.part("status").className = breaks ? "unmet" : status;
    this.part("follow").hidden = status !== "by_hand" || this.recommended < 0;
    for (const chart of this.charts) this.placeMarkers(chart);
    this.onChange?.(this);
  }

  // A point of a series as a share of the chart's fixed ranges.
  point(chart, series, stop) {
    const { data, layout } = figureOf(chart);
    return ["x", "y"].map((axis) => {
      const [low, high] = layout[`${axis}axis`].range;
      const value = data[series][axis][stop];
      return value === null ? null : (value - low) / (high - low);
    });
  }

  placeMarkers(chart) {
    for (const marker of chart.querySelectorAll(".marker")) {
      const { series } = marker.dataset;
      if (marker.matches(".review")) place(marker, this.reviewAt ?? null);
      else if (series === undefined) place(marker, this.data.positions[this.stop]);
      else place(marker, ...this.point(chart, series, this.stop));
    }
  }

  // One end often costs many times the best, and would flatten the part that matters.
  fitCostChart() {
    const chart = this.charts[0];
    const { data, layout } = figureOf(chart);
    const name = chart.dataset.chart;
    if (this.edited) data[0].y = data[0].y.map((_, stop) => this.edited.sum("chosenOn", name, stop));
    const sign = name === "saving" ? -1 : 1;
    const values = data.flatMap((series) => series.y).filter((y) => y !== null).map((y) => sign * y);
    const [least, most] = [Math.min(...values), Math.max(...values)];
    const ends = name === "mistakes" ? 2 * Math.min(...data.map((series) => Math.max(...series.y))) : Math.min(values[0], values.at(-1));
    const top = ends > least ? Math.min(most, least + Math.max(1.6 * (ends - least), 0.8 * Math.abs(least))) : most;
    const margin = (top - least) * 0.06 || 1;
    layout.yaxis.range = [sign * (least - margin), sign * (top + margin)].sort((a, b) => a - b);
    layout.datarevision = performance.now();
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

  steppedBy(event, stop) {
    const last = this.data.thresholds.length - 1;
    const page = Math.max(1, Math.round(last / 20));
    const steps = { ArrowRight: 1, ArrowUp: 1, ArrowLeft: -1, ArrowDown: -1, PageUp: page, PageDown: -page, Home: -last, End: last };
    if (!(event.key in steps)) return null;
    event.preventDefault();
    return clamp(stop + steps[event.key], 0, last);
  }

  bindSlider() {
    const slider = this.part("slider");
    onDrag(slider, slider, (x) => this.move(this.stopNear(x)), () => this.commit());
    slider.onkeydown = (event) => {
      const stop = this.steppedBy(event, this.stop);
      if (stop === null) return;
      this.move(stop);
      clearTimeout(this.pause);
      this.pause = setTimeout(() => this.commit(), 300);
    };
    slider.onblur = () => this.isMoving && this.commit();
    this.part("follow").onclick = () => this.follow();
    this.onTyped(this.part("exact"), (threshold) => {
      const { thresholds } = this.data;
      if (this.send && this.stopAt(threshold) < 0) return this.send({ threshold, review: this.data.review });
      this.move(nearest(thresholds.length, (i) => Math.abs(thresholds[i] - threshold)));
      this.commit();
      if (thresholds[this.stop] === threshold) return;
      const snapped = `Snapped to ${this.text("label")}, the nearest threshold that this report has exact counts for.`;
      setText(this.part("message"), snapped);
    });
  }

  onTyped(box, use) {
    box.oninput = () => (box.dataset.typing = "yes");
    box.onchange = () => {
      delete box.dataset.typing;
      const typed = box.value.trim();
      // "0,43" can only be a decimal comma. "1,250" could be either, and is refused.
      const value = Number(/^-?[1-9]\d{0,2},\d{3}$/.test(typed) ? NaN : typed.replace(",", "."));
      const isNumber = typed !== "" && Number.isFinite(value);
      setText(this.part("message"), isNumber ? "" : `"${typed}" is not a threshold. Type a number such as 0.43.`);
      if (isNumber) use(value);
    };
  }

  bindReview() {
    const [box, handle] = [this.part("review"), this.part("review-handle")];
    if (!box) return;
    box.value = this.data.review;
    box.disabled = !this.send;
    if (!this.send) return handle.removeAttribute("tabindex");
    const choose = (review) => this.send({ threshold: this.data.thresholds[this.stop], review });
    let stop = this.stopNear(this.data.reviewPosition);
    const moveTo = (next) => {
      stop = (this.data.lowerIsPositive ? Math.max : Math.min)(next, this.stop);
      place(handle.parentElement, this.data.positions[stop]);
      box.value = this.text("label", stop);
    };
    this.onTyped(box, choose);
    onDrag(handle, this.part("slider"), (x) => moveTo(this.stopNear(x)), () => choose(this.data.thresholds[stop]));
    handle.onkeydown = (event) => moveTo(this.steppedBy(event, stop) ?? stop);
    handle.onkeyup = () => Number(box.value) !== this.data.review && choose(this.data.thresholds[stop]);
  }

  bindCharts() {
    for (const chart of this.charts) {
      const area = chart.querySelector(".area");
      const onCurve = (x, y) =>
        nearest(this.data.thresholds.length, (stop) => {
          const [px, py] = this.point(chart, 0, stop);
          return px === null || py === null ? Infinity : Math.hypot(px - x, py - y);
        });
      const stopFor = "followsSlider" in chart.dataset ? this.stopNear : onCurve;
      onDrag(area, area, (x, y) => this.move(stopFor(x, y)), () => this.commit());
    }
  }

  bindTables() {
    for (const row of this.all("tr[data-threshold]")) {
      row.stop = this.stopAt(Number(row.dataset.threshold));
      row.onclick = () => {
        this.move(row.stop);
        this.commit();
      };
      row.onkeydown = (event) => event.key === "Enter" && row.onclick();
    }
  }

  // The selected threshold gets a row of its own where the table has none.
  markTables() {
    const table = this.root.querySelector('[data-live="sorted"]');
    const rows = [...table.querySelectorAll("tr[data-threshold]")];
    const live = table.querySelector(".live");
    const isBand = this.data.review !== null;
    for (const row of rows) {
      row.classList.toggle("selected", row.stop === this.stop);
      if (!isBand) row.classList.toggle("marked", row.stop === this.recommended);
      for (const cell of row.querySelectorAll("[data-sum]")) {
        setText(cell, this.edited?.text("chosenOn", cell.dataset.sum, row.stop) ?? cell.textContent);
      }
    }
    live.hidden = rows.some((row) => row.stop === this.stop);
    live.classList.toggle("marked", this.stop === this.recommended);
    for (const cell of live.querySelectorAll("[data-cell]")) setText(cell, this.text(cell.dataset.cell, this.stop, true));
    const looser = rows.find((row) => (this.data.lowerIsPositive ? row.stop > this.stop : row.stop < this.stop));
    live.parentElement.insertBefore(live, looser ?? null);
  }

  // The recommendation moves, and the slider goes with it.
  editCosts(values) {
    const edited = new EditedCosts(this.data.costs, values);
    if (!edited.isValid) {
      setText(this.part("message"), "With these costs a mistake would be free, or acting would never pay. The figures keep the last costs.");
      return false;
    }
    this.edited = edited;
    this.recommended = edited.best;
    this.fitCostChart();
    drawChart(this.charts[0]);
    this.follow();
    return true;
  }
}
