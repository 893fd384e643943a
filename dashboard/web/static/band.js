// A review band's figures at any two stops. Each belongs to one threshold, or is a part from each.

class Band {
  constructor(data) {
    this.data = data;
  }

  // Parts that cancel leave a rounding error, which must not show as a tiny cost.
  sum({ act, review, noise }, actStop, reviewStop) {
    const sum = act[actStop] + review[reviewStop];
    return Math.abs(sum) <= noise ? 0 : sum;
  }

  // The least and the most that the first chart's curves reach, over every band.
  extremes(lowerIsPositive) {
    return this.data.curves.filter(Boolean).flatMap(({ act, review }) => {
      const fromLoosest = lowerIsPositive ? [...act.keys()].reverse() : [...act.keys()];
      return [Math.min, Math.max].map((pick) => {
        let part = review[fromLoosest[0]];
        return pick(...fromLoosest.map((stop) => act[stop] + (part = pick(part, review[stop]))));
      });
    });
  }

  // The text for a slot, or undefined for one that the review threshold does not change.
  text(slot, act, review, textOf) {
    const { byReview, sums, shares, undrawn, sentences, money, emptyRule } = this.data;
    if (slot === "rule" && act === review) return emptyRule[act];
    if (slot in byReview) return byReview[slot][review];
    if (slot in sums) return FORMATS[sums[slot].unit](this.sum(sums[slot], act, review), money.currency);
    if (slot in shares) {
      const [part, whole] = shares[slot].map((parts) => this.sum(parts, act, review));
      return whole ? FORMATS.share(part / whole) : msg("undefined");
    }
    if (undrawn.includes(slot)) return "–";
    if (slot in sentences) return filled(sentences[slot], textOf);
    if (slot === "money" && sums.saving) return moneySentence(money, this.sum(sums.saving, act, review), textOf);
    return undefined;
  }
}
