// The report's first screen, which follows the reader's choice of a card, a threshold or costs.

class Brief {
  constructor(root, start, onChange) {
    Object.assign(this, { root, start, data: start.brief, card: null });
    this.cards = this.all("[data-card]").map((button) => ({ button, ...this.data.cards[button.dataset.card] }));
    for (const card of this.cards) {
      card.name = card.button.querySelector('[data-card-say="name"]').textContent;
      card.button.onclick = () => this.chooseCard(card);
    }
    this.chart = root.querySelector(".trade-off .chart");
    this.inputs = this.all("[data-cost]");
    for (const input of this.inputs) input.oninput = () => this.setCosts(this.inputs.map((each) => each.valueAsNumber));
    this.part("back").onclick = () => {
      this.reset();
      this.cards.find((card) => !card.button.disabled).button.focus({ preventScroll: true });
    };
    if (start.position) this.startSlider();
    this.onChange = onChange;
  }

  all = (selector) => [...this.root.querySelectorAll(selector)];
  part = (name) => this.root.querySelector(`[data-part="${name}"]`);
  isAt = (other, choice = this.choice) => other?.threshold === choice.threshold && other.review === choice.review;

  startSlider() {
    const explorer = (this.explorer = new Explorer(this.root, { onChange: () => this.show() }));
    explorer.settle(this.start.position);
    const area = this.chart.querySelector(".area");
    const stopFor = (x) => nearest(explorer.data.thresholds.length, (stop) => Math.abs(pointOf(this.chart, 0, stop)[0] - clamp(x, 0, 1)));
    onDrag(area, area, (x) => (explorer.band ? explorer.moveReview(stopFor(x)) : explorer.move(stopFor(x))), () => explorer.commit());
  }

  get choice() {
    return this.explorer?.choice ?? this.card?.choice ?? this.data.analyst.choice;
  }

  // The reader's costs, or null while they are the analyst's.
  get costs() {
    const values = this.explorer?.edited?.values;
    return values?.some((value, i) => value !== this.explorer.data.costs.inputs[i].value) ? values : null;
  }

  get isChanged() {
    return Boolean(this.costs) || !this.isAt(this.data.analyst.choice);
  }

  // Other costs move the best option. A pin or a starting point may have been the best before.
  choiceOf(card) {
    const { explorer } = this;
    return this.costs && card.kind === "best" ? { threshold: explorer.data.thresholds[explorer.recommended], review: null } : card.choice;
  }

  choose(choice) {
    if (this.explorer) return this.explorer.choose(choice);
    this.card = this.cards.find((card) => this.isAt(card.choice, choice));
    this.show();
  }

  // Whoever picks the best option stays with it when other costs move it.
  chooseCard(card) {
    this.choose(this.choiceOf(card));
    if (this.explorer) this.explorer.isPicked = card.kind !== "best";
  }

  setCosts(values) {
    const isValid = this.explorer.editCosts(values);
    setText(this.part("bad-costs"), isValid ? "" : this.part("message").textContent);
    this.explorer.say("");
    // That range is true again at the analyst's costs.
    for (const element of this.all(".good, .good-key")) element.hidden = Boolean(this.costs);
  }

  fillCosts(values) {
    this.inputs.forEach((input, i) => (input.value = values[i]));
    this.setCosts(values);
  }

  reset() {
    if (this.inputs.length) this.fillCosts(this.explorer.data.costs.inputs.map((input) => input.value));
    if (this.explorer) this.explorer.settle(this.start.position);
    else this.choose(this.data.analyst.choice);
  }

  get baseline() {
    const { baselines } = this.data;
    return baselines.find(({ other }) => other === this.explorer?.edited?.baseline.name) ?? baselines[0];
  }

  // A rule's text, at the reader's costs. Python wrote it for a card; the slider has it for a stop.
  text(slot, card) {
    if (!this.explorer || (card && !this.costs)) return (card ?? this.card ?? this.data.analyst).texts[slot];
    const stop = card ? this.explorer.stopAt(this.choiceOf(card).threshold) : this.explorer.stop;
    const saving = this.explorer.text("saving", stop);
    const sentences = this.data.sentences[Number(saving.startsWith("-"))];
    if (slot in sentences) return filled(sentences[slot], (name) => this.text(name, card));
    const known = { ...this.data.nouns, other: this.baseline.other, change: saving.replace(/^-/, "") };
    return known[slot] ?? this.explorer.text(slot, stop);
  }

  isBroken(rows, stop) {
    const runs = rows?.band?.allowed?.[this.explorer.held] ?? rows?.allowed;
    return Boolean(runs) && !runs.some(([first, last]) => first <= stop && stop <= last);
  }

  // The requirements that the reader's choice breaks, on the rows that chose and on the held-out ones.
  get breach() {
    const { explorer } = this;
    const isBroken = (rows) => this.isBroken(rows, explorer.stop);
    const { limits, heldOut } = this.data;
    if (explorer ? isBroken(explorer.data) : this.card?.breaks) return msg("This choice breaks a requirement. The goal asks for {limits}.", { limits });
    return explorer && isBroken(heldOut) ? msg("This choice breaks a requirement on the held-out rows. The goal asks for {limits}.", { limits }) : "";
  }

  get costsText() {
    const { inputs, currency } = this.explorer.data.costs;
    const [first, second] = inputs.map((input, i) => {
      const [value, was] = [this.costs[i], input.value].map((sum) => FORMATS.price(sum, currency));
      const parts = { label: input.label.toLowerCase(), value, was };
      return value === was ? msg("{label} {value}", parts) : msg("{label} {value} (not {was})", parts);
    });
    return msg("{first} and {second}", { first, second });
  }

  show() {
    const { isChanged, costs, explorer, part } = this;
    this.root.classList.toggle("is-changed", isChanged);
    for (const element of this.all("[data-say]")) {
      setText(element, this.text(element.dataset.say, isChanged ? null : this.data.analyst));
      element.style.setProperty("--length", element.textContent.length);
    }
    for (const element of this.all("[data-analyst]")) setText(element, this.text(element.dataset.analyst, this.data.analyst));
    for (const element of this.all("[data-baseline]")) {
      const slot = element.dataset.baseline;
      setText(element, costs && slot === "cost" ? this.text("baseline") : this.baseline[slot]);
    }
    const was = { threshold: this.data.analyst.texts.label };
    setText(part("difference"), costs ? msg("At your costs. The analyst's threshold: {threshold}.", was) : msg("The analyst's threshold: {threshold}.", was));
    const breach = isChanged ? this.breach : "";
    setText(part("breaks"), breach);
    part("breaks").hidden = !breach;
    this.showCards();
    if (explorer) this.showSlider();
    this.onChange?.();
  }

  showCards() {
    const { costs, explorer } = this;
    const { names } = this.data;
    const marks = this.chart.querySelectorAll(".mark:not(.today)");
    this.cards.forEach((card, index) => {
      const { button } = card;
      const name = costs ? this.nameAtCosts(card) : card.name;
      button.hidden = !name;
      // "Still fewer" comes after "Fewer".
      button.style.order = Number(Boolean(costs) && card.kind === "other" && [names.stricter[1], names.looser[1]].includes(name));
      if (marks[index]) marks[index].hidden = !name;
      if (!name) return;
      for (const element of button.querySelectorAll("[data-card-say]")) {
        const slot = element.dataset.cardSay;
        setText(element, slot === "name" ? name : this.text(slot, card));
      }
      button.setAttribute("aria-pressed", this.isAt(this.choiceOf(card)));
      const isMoved = costs && card.kind === "best";
      button.querySelector("em").hidden = !(isMoved ? this.isBroken(this.data.heldOut, explorer.recommended) : card.breaks);
      if (!marks[index]) return;
      if (costs) place(marks[index], ...pointOf(this.chart, 0, explorer.stopAt(this.choiceOf(card).threshold)));
      else placeMark(this.chart, marks[index]);
    });
  }

  // An option is named for its side of the new best, and withdrawn if it is now twice as bad and not picked.
  nameAtCosts(card) {
    const { edited, recommended, stopAt, data } = this.explorer;
    if (card.kind !== "other") return card.choice && card.name;
    const sum = "cost" in data.costs.reported ? "cost" : "saving";
    const loss = (stop) => (data.higherIsBetter ? -1 : 1) * edited.sum("reported", sum, stop);
    const least = loss(recommended);
    const distance = (each) => (data.lowerIsPositive ? -1 : 1) * (stopAt(each.choice.threshold) - recommended);
    const isSensible = (each) => loss(stopAt(each.choice.threshold)) < (least > 0 ? 2 * least : least / 2);
    const isKept = (each) => each.kind === "other" && distance(each) && (isSensible(each) || this.isAt(each.choice));
    if (!isKept(card)) return "";
    const isFurther = this.cards.some((each) => each !== card && isKept(each) && distance(card) / distance(each) > 1);
    return this.data.names[distance(card) > 0 ? "stricter" : "looser"][Number(isFurther)];
  }

  showSlider() {
    const { explorer, chart, part, costs } = this;
    const stop = explorer.review ?? explorer.stop;
    this.fitChart([stop, ...(costs ? [explorer.recommended] : [])]);
    place(chart.querySelector(".dot"), ...pointOf(chart, 0, stop));
    part("edited").hidden = !costs;
    if (costs) setText(part("edited"), msg("At your costs: {costs}.", { costs: this.costsText }));
    part("other-review").hidden = explorer.isAsDrawn(explorer.stop);
    this.tagRows();
    const range = this.text("recall_range");
    setText(part("likely"), range ? msg("The true share caught is likely {range}.", { range }) : "");
  }

  // The table's rows carry the letters of the options.
  tagRows() {
    const tags = this.cards.filter((card) => card.choice && !card.button.hidden && this.choiceOf(card).review === this.data.analyst.choice.review);
    for (const row of this.all('[data-live="sorted"] tr[data-threshold]')) {
      const threshold = Number(row.dataset.threshold);
      const card = tags.find((each) => this.choiceOf(each).threshold === threshold);
      const tag = card?.button.querySelector("i").textContent ?? (threshold === this.data.today ? msg("Today") : "");
      const { dataset } = row.querySelector("span");
      if (!tag) delete dataset.tag;
      else if (dataset.tag !== tag) dataset.tag = tag;
    }
  }

  // An axis doubles until it holds the stops, so that the chart is seldom drawn again.
  fitChart(stops) {
    const { data, layout } = figureOf(this.chart);
    const [{ x, y }] = data;
    this.firstRanges ??= [layout.xaxis.range[1], layout.yaxis.range[1]];
    let [right, top] = this.firstRanges;
    while (stops.some((stop) => x[stop] > right)) right = Math.min(2 * right, 1.05 * Math.max(x[0], x.at(-1)));
    while (stops.some((stop) => y[stop] > top)) top = Math.min(2 * top, 1.12 * Math.max(y[0], y.at(-1)));
    if (right === layout.xaxis.range[1] && top === layout.yaxis.range[1]) return;
    layout.xaxis = { ...layout.xaxis, range: [0, right] };
    layout.yaxis = { ...layout.yaxis, range: [0, top] };
    layout.datarevision = `${right} ${top}`;
    drawChart(this.chart);
    for (const mark of this.chart.querySelectorAll(".today")) placeMark(this.chart, mark);
    this.showCards();
  }
}

function placeMark(chart, mark) {
  place(mark, shareOfAxis(chart, "x", Number(mark.dataset.x)), shareOfAxis(chart, "y", Number(mark.dataset.y)));
}
