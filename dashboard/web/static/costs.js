// Costs edited in a report. Each sum is a base plus two counts times the two costs.

class EditedCosts {
  constructor(costs, values) {
    this.costs = costs;
    this.values = values;
  }

  // Whether both mistakes still cost something, which the look-up on the hull needs.
  get isValid() {
    const { floors, gainPerCatch } = this.costs;
    const gain = gainPerCatch[0] + gainPerCatch[1] * this.values[0] + gainPerCatch[2] * this.values[1];
    return gain > 0 && this.values.every((value, i) => Number.isFinite(value) && value > floors[i]);
  }

  sum(rows, name, stop) {
    const [base, first, second] = this.costs[rows][name];
    return base[stop] + first[stop] * this.values[0] + second[stop] * this.values[1];
  }

  // The hull runs from strict to loose, so the first of several tied stops flags fewest.
  get best() {
    const { hull } = this.costs;
    const saving = (stop) => this.sum("chosenOn", "saving", stop);
    const most = Math.max(...hull.map(saving));
    const size = Math.max(...hull.map((stop) => Math.abs(saving(stop))));
    return hull.find((stop) => saving(stop) >= most - 1e-12 * size);
  }

  money(value) {
    const size = Math.abs(value) * (1 + 1e-13);
    const whole = size >= 100 || Math.abs(size - Math.round(size)) < 1e-9;
    const digits = whole ? Math.round(size).toLocaleString("en-US") : size >= 0.01 ? size.toFixed(2) : size.toPrecision(2);
    const [before, after] = this.costs.currency;
    return `${value < 0 && digits !== "0" ? "-" : ""}${before}${digits}${after}`;
  }

  // The text for a slot, or undefined for one that does not depend on the costs.
  text(rows, slot, stop) {
    if (slot in this.costs[rows]) return this.money(this.sum(rows, slot, stop));
    if (slot !== "money") return undefined;
    const saving = this.sum(rows, "saving", stop);
    return this.costs.templates[saving < 0 ? 1 : 0].replace(/\{(\w+)\}/g, (field, name) =>
      name === "change" ? this.money(Math.abs(saving)) : (this.text(rows, name, stop) ?? field),
    );
  }
}
