"""What can be said about new data, in a line and in a short verdict."""

import math
from typing import TYPE_CHECKING

from dashboard.analysis.analysis import Analysis
from dashboard.content.goal_phrases import limit_phrase
from metrics_core import text as show
from metrics_core.decisions import guarantee_scope
from metrics_core.language import joined, msg

if TYPE_CHECKING:
    from metrics_core.uncertainty import Expectation

# A threshold right at a limit holds on unseen rows about half of the time.
_USUALLY = 0.8
# A likely range of the share caught that is wider than this is only a rough guide.
_WIDE = 0.2
TRAINED = msg(
    "These rows were used to train the model, so the figures are too good and say "
    "nothing about new data. Score rows that the model has never seen."
)
_UNTESTED = msg("The held-out rows lack one class, so they cannot test the rule.")


def training_answer(analysis: Analysis) -> str:
    if not analysis.words.has_labels:
        return ""
    return {
        "yes": msg("The model was trained on these rows."),
        "no": msg("The model was not trained on these rows."),
        None: msg("The figures assume that the model was not trained on these rows."),
    }[analysis.settings.trained_on]


def assuming(analysis: Analysis) -> str:
    return "" if analysis.settings.trained_on else msg(", if these rows did not train the model")


def expected_figures(analysis: Analysis, figures: dict[str, float]) -> dict[str, float]:
    """An expectation's figures as they are shown: the total, and the saving over the baseline."""
    baseline = analysis.chosen_on.measure_baseline().outcome.planned
    money = {
        "cost": analysis.words.total(figures["cost"]),
        "saving": figures["saving"] - baseline.saving,
    }
    hidden = ("precision",) if analysis.words.has_band else ()
    return {
        name: value
        for name, value in (figures | money).items()
        if name not in hidden and not math.isnan(value)
    }


def _outlook(analysis: Analysis, expected: "Expectation") -> str:
    words, figures = analysis.words, expected_figures(analysis, expected.corrected)
    shares = {"recall": msg("{share} caught"), "precision": msg("{share} of alerts real")}
    parts = [
        template.format(share=show.share(figures[name]))
        for name, template in shares.items()
        if name in figures
    ]
    if (gain := figures.get("saving")) is not None:
        size = msg(
            "{label}{per}",
            label=words.money(show.rounded(abs(gain))),
            per=words.per_period,
        )
        kind = (
            msg("a loss")
            if gain < 0
            else msg("an extra profit")
            if words.is_profit
            else msg("a saving")
        )
        parts.append(
            msg(
                "{kind} of {size} against {baseline_name}",
                kind=kind,
                size=size,
                baseline_name=words.baseline_name,
            )
        )
    return show.listed(parts)


def broken_line(analysis: Analysis) -> str:
    """The requirements that the rule on show breaks, and on which rows."""
    for rows in (analysis.reported_on, analysis.chosen_on):
        if unmet := rows.measure(rule := analysis.decision.rule).unmet:
            is_on_all = rows.workload_limits and rows.workload_limits.unmet(rule) == unmet
            return msg(
                "{source}, this rule breaks the requirement of {unmet}.",
                source=msg("Counting every scored row") if is_on_all else rows.source,
                unmet=joined(unmet, " and of "),
            )
    return ""


def unscored_line(analysis: Analysis) -> str:
    """Where enough positives lack a score to change the share caught, which leaves them out."""
    about, rows = analysis.decision.about, analysis.reported_on.sweep
    lacking, scored = about.account.unscored_positives, analysis.sweep.positive_rows
    if analysis.holdout is not None and rows.about.files == about.files:
        scored += rows.positive_rows
    recall = analysis.measured.outcome.planned.counts.recall
    if not lacking or not recall * lacking / (scored + lacking) >= 0.01:
        return ""
    return msg(
        "The figures, and any guarantee, leave out {positives} with no score, which no threshold "
        "can catch. With them, the share caught is about {share}.",
        positives=show.plural(lacking, "positive"),
        share=show.share(recall * scored / (scored + lacking)),
    )


def guarantee_line(analysis: Analysis) -> str:
    """What the guarantee covers, and what it does not."""
    confidence, best = analysis.goal.confidence, analysis.base.recommended
    if not confidence or best is None:
        return ""
    if unscored := unscored_line(analysis):
        return unscored
    if not analysis.is_recommended:
        return msg(
            "The guarantee covers only the recommended threshold ({label}), not this one.",
            label=best.label,
        )
    words, scope = analysis.words, guarantee_scope(analysis.goal, analysis.sweep)
    lines = [
        msg(
            "With {confidence:g}% confidence, new cases like these will give "
            "{guaranteed}{assuming}.",
            confidence=confidence * 100,
            guaranteed=show.listed(limit_phrase(words, r) for r in scope.guaranteed),
            assuming=assuming(analysis),
        )
    ]
    if any(requirement.metric.counts_alerts for requirement in scope.guaranteed):
        lines.append(msg("The limit on alerts is a long-run average: single days will exceed it."))
    if scope.observed:
        observed = show.listed(limit_phrase(words, r) for r in scope.observed)
        lines.append(msg("Not guaranteed, only seen on these rows: {observed}.", observed=observed))
    return joined(lines)


def trust_line(analysis: Analysis) -> str:
    """The one line that the Decide page and the memo carry. It is about the rule on show."""
    if not analysis.words.has_labels:
        return broken_line(analysis)
    if analysis.settings.trained_on == "yes":
        return TRAINED
    if _has_warning(analysis, "holdout_one_class"):
        return _UNTESTED
    if _has_warning(analysis, "holdout_requirement_not_met"):
        return broken_line(analysis)
    if declines := analysis.time_warnings:
        # Any estimate for new data takes them to be like the old.
        return declines[0].message
    if line := unscored_line(analysis) or guarantee_line(analysis):
        return line
    if analysis.holdout is not None and analysis.base.recommended and analysis.status != "saved":
        if not analysis.is_recommended:
            return msg(
                "A threshold tuned by hand on the held-out figures is no longer tested by them."
            )
        guide = msg("only a rough") if _is_rough(analysis) else msg("a fair")
        return msg(
            "The held-out figures are {guide} guide to new data{assuming}.",
            guide=guide,
            assuming=assuming(analysis),
        )
    expected = own_expectation(analysis)
    if expected is None or not (outlook := _outlook(analysis, expected)):
        return ""
    risk = msg(" It may well break a requirement there.") if _is_tight(expected) else ""
    return msg(
        "On new data, expect about {outlook}{assuming}.{risk}",
        outlook=outlook,
        assuming=assuming(analysis),
        risk=risk,
    )


def own_expectation(analysis: Analysis) -> "Expectation | None":
    """The estimate for new data, where it is about the rule on show."""
    if not analysis.is_recommended or isinstance(expected := analysis.expectation(), str):
        return None
    return expected


def verdict(analysis: Analysis) -> str:
    """Will it hold? The answer first, for a reader with no statistics."""
    if not analysis.words.has_labels:
        return msg(
            "With no labels, nothing says whether this rule flags the right cases. Save it as an "
            "operating point, and check that when the labels come."
        )
    if analysis.settings.trained_on == "yes":
        return TRAINED
    if _has_warning(analysis, "holdout_one_class"):
        return msg("{untested} Hold out more rows, or other ones.", untested=_UNTESTED)
    if broken := broken_line(analysis):
        return msg("It does not meet the goal. {broken}", broken=broken)
    if unscored := unscored_line(analysis):
        return msg("It may not hold. {message}", message=unscored)
    line = trust_line(analysis)
    if declines := analysis.time_warnings:
        return msg("It may not hold. {message}", message=declines[0].message)
    if analysis.goal.confidence and analysis.is_recommended:
        return line
    expected = own_expectation(analysis) if analysis.holdout is None else None
    if expected is not None and expected.requirements_hold is not None and _is_tight(expected):
        can_be_guaranteed = analysis.decision.rule.only_threshold is not None
        remedy = msg("Leave some room.")
        if can_be_guaranteed and not analysis.is_grouped:
            remedy = msg("A guarantee would leave room.")
        return msg(
            "It may not hold. It only just meets the requirements: in trials on unseen "
            "rows they held {requirements_hold:.0%} of the time. {remedy} On new data, "
            "expect about {outlook}{assuming}.",
            requirements_hold=expected.requirements_hold,
            remedy=remedy,
            outlook=_outlook(analysis, expected),
            assuming=assuming(analysis),
        )
    if doubt := _doubt_of_gain(analysis):
        return joined([doubt, line]).strip()
    return _verdict_from_range(analysis, line)


def _verdict_from_range(analysis: Analysis, line: str) -> str:
    """Where nothing casts doubt on the rule, the width of the main share's interval decides."""
    name = _main_share(analysis)
    what = msg("share caught") if name == "recall" else msg("share of alerts that are real")
    span = show.share_range(*analysis.intervals[name]) if name in analysis.intervals else ""
    if not span:
        return msg("These rows cannot tell how well it will hold. {line}", line=line).strip()
    basis = show.plural(analysis.reported_on.sweep.positive_rows, "positive case")
    likely = msg(
        "With {basis} to go on, the true {what} is likely {span}", basis=basis, what=what, span=span
    )
    if _is_rough(analysis):
        if analysis.holdout is not None and analysis.is_recommended:
            return msg("{line} {likely}.", line=line, likely=likely)
        return msg(
            "These figures are only a rough guide. {likely}. {line}", likely=likely, line=line
        ).strip()
    detail = line or msg("{likely}{assuming}.", likely=likely, assuming=assuming(analysis))
    return msg(
        "These figures should hold, within their ranges, on new cases like these. {detail}",
        detail=detail,
    )


def _doubt_of_gain(analysis: Analysis) -> str:
    """Where the headline has a saving that chance could explain."""
    ends, words = analysis.intervals.get("saving"), analysis.words
    if ends is None or not ends.low <= 0 < analysis.measured.gain:
        return ""
    return msg(
        "It may not pay: these rows cannot tell that it does better than {baseline_name}.",
        baseline_name=words.baseline_name,
    )


def _main_share(analysis: Analysis) -> str:
    return "precision" if analysis.words.is_alert_log else "recall"


def _is_rough(analysis: Analysis) -> bool:
    low, high = analysis.intervals.get(_main_share(analysis), (0, 1))
    return not high - low <= _WIDE


def _is_tight(expected: "Expectation") -> bool:
    return expected.requirements_hold is not None and expected.requirements_hold < _USUALLY


def _has_warning(analysis: Analysis, code: str) -> bool:
    return any(warning.code == code for warning in analysis.decision.warnings)
