"""Sentences on what a rule does: what it catches, what it raises and what it saves."""

import math
from collections.abc import Mapping

from dashboard.analysis.words import WARN, Words
from metrics_core import Goal
from metrics_core import text as show
from metrics_core.decisions import Baseline
from metrics_core.language import joined, msg

_BAND_SLOTS = ("catches", "raises", "false_alarms", "acted", "reviews", "reviewed_others")


def workload(words: Words, alerts: float, share: str) -> str:
    """What a rule does, where there are no labels."""
    raised = show.plural(alerts, "alert")
    return msg(
        "raises {alerts}{per}, which is {share} of all {cases}.",
        alerts=msg("about {count}", count=raised) if words.is_projected and alerts else raised,
        per=words.per_period,
        share=share,
        cases=words.cases,
    )


def effect(words: Words, tp: float, fp: float, positives: float, figures: Mapping[str, str]) -> str:
    """`catches 25 of 30 fraud cases and raises 79 false alarms. About 1 alert in 4 is real.`

    `figures` has the text of each of the `tiles`.
    """
    parts = {"catches": catches(words, tp, positives), "raises": raises(words, fp)}
    if words.leading:
        said = msg(words.field.effect, cases=words.cases, **parts, **figures)
    elif words.is_projected and tp + fp:
        said = msg(
            "catches {catches} and raises {raises}, {alerts}{per} in all.",
            alerts=show.plural(tp + fp, "alert"),
            per=words.per_period,
            **parts,
        )
    else:
        said = msg("catches {catches} and raises {raises}.", **parts)
    said = _of_labelled(words, said)
    how_real = "" if words.leading else _how_real(tp, fp)
    return joined(
        [said, how_real, required_figures(words, figures, words.field.effect * bool(words.leading))]
    )


def _of_labelled(words: Words, effect: str) -> str:
    """The rule flags unlabelled rows too, which no figure of the sentence counts."""
    if not words.is_partly_labelled:
        return effect
    if words.is_projected:
        return msg("going by the labelled rows, {effect}", effect=effect)
    return msg("among the labelled rows, {effect}", effect=effect)


def required_figures(words: Words, figures: Mapping[str, str], stated: str) -> str:
    """The required figures that the `stated` template does not already give."""
    return joined(
        msg("{label}: {figure}.", label=words.metric_label(name), figure=figures[name])
        for name in dict.fromkeys(r.metric.name for r in words.required)
        if f"{{{name}}}" not in stated
    )


def band_template(words: Words) -> str:
    """What a band does. Each slot is a figure, so that the slider can refill it."""
    return _band(words, {name: f"{{{name}}}" for name in (*_BAND_SLOTS, *words.tiles)})


def _band(words: Words, texts: Mapping[str, str]) -> str:
    if words.steps is WARN:
        does = msg(
            "blocks {acted} ({false_alarms} wrongly) and warns {reviews} ({reviewed_others} "
            "wrongly), which reaches {catches}.",
            **texts,
        )
        return joined([_of_labelled(words, does), required_figures(words, texts, "")])
    does = msg("catches {catches} and raises {raises}.", **texts)
    stated = words.field.effect if words.leading else ""
    does = msg(stated, cases=words.cases, **texts) if stated else does
    split = msg("It acts on {acted} directly and sends {reviews} to review.", **texts)
    return joined([_of_labelled(words, does), split, required_figures(words, texts, stated)])


def band_effect(
    words: Words,
    tp: float,
    fp: float,
    positives: float,
    real: float,
    others: float,
    figures: Mapping[str, str],
) -> str:
    """`real` and `others` are the positives and the negatives between the two thresholds."""
    counts = map(show.count, (fp, tp - real + fp, real + others, others))
    texts = catches(words, tp, positives), raises(words, fp), *counts
    return _band(words, {**dict(zip(_BAND_SLOTS, texts, strict=True)), **figures})


def catches(words: Words, tp: float, positives: float) -> str:
    parts = {
        "caught": _about(words, show.count(tp)),
        "positives": words.positives,
        "per": words.per_period,
    }
    if math.isnan(positives):
        return msg("{caught} {positives}{per}", **parts)
    return msg("{caught} of {all} {positives}{per}", all=show.count(positives), **parts)


def raises(words: Words, fp: float) -> str:
    alarms = show.plural(fp, "false alarm")
    return _about(words, alarms) if fp else alarms


def _about(words: Words, count: str) -> str:
    return msg("about {count}", count=count) if words.is_projected else count


def money_templates(words: Words, goal: Goal) -> tuple[str, str]:
    """For a gain and for a loss. Each slot names a sum, so that a report can refill it."""
    if goal.costs is None:
        return "", ""
    if goal.costs.acting and words.baseline is Baseline.NOTHING:
        gain = msg(
            "Spends {spent}{per} and prevents {loss_prevented} of loss: a net saving of {change}."
        )
        loss = msg(
            "Spends {spent}{per} and prevents {loss_prevented} of loss: a net loss of {change}."
        )
    elif goal.costs.acting:
        gain = msg(
            "Spends {spent}{per} and prevents {loss_prevented} of loss: that saves {change} "
            "against {other}."
        )
        loss = msg(
            "Spends {spent}{per} and prevents {loss_prevented} of loss: that costs {change} "
            "more than {other}."
        )
    elif words.is_profit:
        gain = msg("Earns {change}{per} more than {other} (profit {cost}, not {baseline}).")
        loss = msg("Earns {change}{per} less than {other} (profit {cost}, not {baseline}).")
    elif words.is_alert_log:
        gain = msg("Saves {change}{per} against {other}.")
        loss = msg("Costs {change}{per} more than {other}.")
    else:
        gain = msg("Saves {change}{per} against {other} (cost {cost}, not {baseline}).")
        loss = msg("Costs {change}{per} more than {other} (cost {cost}, not {baseline}).")
    known = {"per": words.per_period, "other": words.baseline_name}
    return gain.format(**known), loss.format(**known)


def _how_real(tp: float, fp: float) -> str:
    if not tp + fp > 0:
        return ""
    if not fp or not tp:
        return msg("Every alert is real.") if tp else msg("No alert is real.")
    precision = tp / (tp + fp)
    if precision > 0.95:
        return msg("Nearly every alert is real.")
    if precision < 0.27:
        return msg("About 1 alert in {alerts:,} is real.", alerts=round(1 / precision))
    return msg("About {real} alerts in 10 are real.", real=min(9, round(precision * 10)))
