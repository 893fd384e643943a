// Costs edited in a report. Each sum is a base plus two counts times the two costs.

class EditedCosts {
  constructor(costs, values) {
    this.costs = costs;
    this.values = values;
    const saving = (baseline) => this.priced(baseline.chosenOn.saving, 0);
    this.baseline = costs.baselines.reduce((best, other) => (saving(other) > saving(best) ? other : best));
  }

  // Whether both mistakes still cost something, which the look-up on the hull needs.
  get isValid() {
    const { floors, gainPerCatch } = this.costs;
    const gain = gainPerCatch[0] + gainPerCatch[1] * this.values[0] + gainPerCatch[2] * this.values[1];
    return gain > 0 && this.values.every((value, i) => Number.isFinite(value) && value > floors[i]);
  }

  priced([base, first, second], stop) {
    return base[stop] + first[stop] * this.values[0] + second[stop] * this.values[1];
  }

  // Python's savings are against the memo's baseline, which these costs may have replaced.
  sum(rows, name, stop) {
    if (name === "baseline") return this.priced(this.baseline[rows].cost, 0);
    const sum = this.priced(this.costs[rows][name], stop);
    return name === "saving" ? sum - this.priced(this.baseline[rows].saving, 0) : sum;
  }

  // The hull runs from strict to loose, so the first of several tied stops flags fewest.
  get best() {
    const { hull } = this.costs;
    const saving = (stop) => this.sum("chosenOn", "saving", stop);
    const most = Math.max(...hull.map(saving));
    const size = Math.max(...hull.map((stop) => Math.abs(saving(stop))));
    return hull.find((stop) => saving(stop) >= most - 1e-12 * size);
  }

  // The text for a slot, or undefined for one that does not depend on the costs.
  text(rows, slot, stop) {
    if (slot in this.costs[rows]) return FORMATS.money(this.sum(rows, slot, stop), this.costs.currency);
    if (slot !== "money") return undefined;
    const words = { templates: this.baseline.templates, currency: this.costs.currency };
    return moneySentence(words, this.sum(rows, "saving", stop), (name) => this.text(rows, name, stop));
  }
}
