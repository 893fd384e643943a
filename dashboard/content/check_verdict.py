"""The sentences of a check: what holds, what really changed, and what moving the rule would do."""

import math

from dashboard.analysis.words import Words
from metrics_core import METRICS
from metrics_core import text as show
from metrics_core.language import joined, msg
from metrics_core.saved import Change, Checked, Move

# The verdict tells the first few real changes, in this order. The table marks them all.
_MOST_TOLD = 2
_NOUNS = {
    "recall": msg("the share caught (recall)"),
    "flag_rate": msg("the share flagged"),
    "precision": msg("the share of alerts that are real"),
    "fpr": msg("the false positive rate"),
    "act_rate": msg("the share acted on"),
    "prevalence": msg("the share that is positive"),
}


def verdict(now: Checked, words: Words) -> str:
    return joined([_standing(now), _change(now), _cost(now, words)])


def _cost(now: Checked, words: Words) -> str:
    old, new = now.as_saved(METRICS["cost"]), float(now.outcome.planned.cost)
    if not now.has_changed or math.isnan(old) or math.isnan(new):
        return ""
    sign = -1 if max(old, new) < 0 else 1
    sums = {"new": words.money(sign * new), "old": words.money(sign * old), "per": words.per_period}
    if sign < 0:
        return msg("It earns {new}{per}, against {old} at the saved rate.", **sums)
    return msg("It costs {new}{per}, against {old} at the saved rate.", **sums)


def _standing(now: Checked) -> str:
    unchecked = msg(
        "The requirement of {limits} is unchecked, for lack of labels.",
        limits=show.listed(now.unchecked or [""]),
    ) * bool(now.unchecked)
    if not now.unmet:
        if now.unchecked:
            return joined([msg("The check is incomplete."), unchecked])
        if now.results and now.has_changed:
            return msg("Every requirement holds, but the results have changed.")
        return msg("The check passed. Every requirement holds.") * bool(now.results)
    limits = joined(now.unmet, msg(" or of "))
    failed = msg(
        "The check failed. The rule does not meet the requirement of {limits}.", limits=limits
    )
    if any(result.state == "unproven" for result in now.results):
        failed = msg(
            "The check failed. With {positives} that the model did not score, the rule cannot be "
            "said to meet the requirement of {limits}.",
            positives=show.plural(now.unscored_positives, "positive"),
            limits=limits,
        )
    return joined([failed, unchecked])


def _change(now: Checked) -> str:
    real = [
        _moved(noun, c)
        for name, noun in _NOUNS.items()
        if (c := now.changes.get(name)) and c.is_real
    ]
    if now.shift and now.shift.is_real:
        real.append(msg("the scores have shifted"))
    if real:
        return msg(
            "Since the rule was saved, {changes}. That is more than chance.",
            changes=show.listed(real[:_MOST_TOLD]),
        )
    if not now.changes and now.shift is None:
        return msg("This file has no figure that can be compared with the saved ones.")
    if "recall" not in now.changes and "precision" not in now.changes:
        return msg("There is no clear change in the share flagged since the rule was saved.")
    return msg(
        "There is no clear change since the rule was saved: any differences are small or "
        "may be chance."
    )


def _moved(noun: str, change: Change) -> str:
    shares = {"old": show.share(change.saved), "new": show.share(change.now)}
    if change.now > change.saved:
        return msg("{figure} rose from {old} to {new}", figure=noun, **shares)
    return msg("{figure} fell from {old} to {new}", figure=noun, **shares)


def advice(now: Checked, words: Words) -> list[str]:
    """The other thresholds that are worth naming, each with what it would gain."""
    lines = []
    if (move := now.restoring) and move.rule != now.rule:
        lines.append(
            msg(
                "To restore the saved volume: {rule}. {effect}",
                rule=words.rule(move.rule),
                effect=_effect(now, move, words),
            )
        )
    # For a capacity the two are often the same rule.
    if (
        (move := now.best)
        and move.rule != now.rule
        and not (now.restoring and now.restoring.rule == move.rule)
    ):
        parts = {"rule": words.rule(move.rule), "effect": _effect(now, move, words)}
        objective = now.asked.objective
        if objective and objective.metric.unit == "money" and now.unmet:
            lines.append(msg("Cheapest within the requirements: {rule}. {effect}", **parts))
        elif objective and objective.metric.unit == "money":
            lines.append(msg("Cheapest now: {rule}. {effect}", **parts))
        else:
            lines.append(msg("Best for the goal now: {rule}. {effect}", **parts))
    return lines


def advice_note(now: Checked) -> str:
    where = msg("The check's JSON lists every segment's threshold.") * bool(now.rule.segments)
    return joined([_not_moved(now), where])


def _not_moved(now: Checked) -> str:
    if now.has_changed or now.unmet:
        return msg(
            "The saved rule has not been moved. A gain measured on the rows that chose a threshold "
            "is likely to be smaller later."
        )
    return msg(
        "The saved rule has not been moved, and these rows give no clear reason to move it: some "
        "threshold always looks better by chance."
    )


def _effect(now: Checked, move: Move, words: Words) -> str:
    parts, per = [], words.per_period
    if now.workload is not None:
        parts.append(
            msg(
                "flag {new} of {cases} instead of {old}",
                new=show.share(move.flag_rate),
                cases=words.cases,
                old=show.share(now.flag_rate),
            )
        )
    if not math.isnan(move.catches) and (count := show.count(abs(move.catches))) != "0":
        named = {"count": count, "positives": words.positives, "per": per}
        more, fewer = (
            msg("catch {count} more of the {positives}{per}", **named),
            msg("catch {count} fewer of the {positives}{per}", **named),
        )
        parts.append(more if move.catches > 0 else fewer)
    if not math.isnan(move.gain) and move.gain:
        named = {"money": words.money(abs(move.gain)), "per": per}
        parts.append(
            msg("save {money}{per}", **named)
            if move.gain > 0
            else msg("cost {money} more{per}", **named)
        )
    return msg("On these rows that would {effects}.", effects=show.listed(parts)) if parts else ""
