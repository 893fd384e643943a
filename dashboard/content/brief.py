"""The report's first screen: one sentence, four numbers, a chart, and what must not be missed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from dashboard.analysis.analysis import Analysis
from dashboard.analysis.words import Words
from dashboard.content import outlook
from dashboard.content.blocks import Column
from dashboard.content.chart import POSITIVE, Axis, Chart, Mark, Series
from dashboard.content.effects import required_figures
from dashboard.content.figures import all_texts, figure_columns
from dashboard.content.options import Option
from dashboard.content.stop_charts import threshold_title
from metrics_core import text as show
from metrics_core.arrays import Floats, Numbers
from metrics_core.decisions import Baseline, Measured
from metrics_core.goals import Figures
from metrics_core.language import joined, msg

_TILES = 4
_TRAINED = msg("These rows trained the model, so the figures are too good.")
# Doubts about the data that could overturn the decision. The caveats give each in full.
_DECISIVE = {
    "no_labels": msg("With no labels, it is not known whether these are the right cases."),
    "low_auc": msg("The scores seem to point the wrong way."),
    "perfect_separation": msg("The scores look too good to be true."),
    "maybe_alert_log": msg("The file may hold only flagged cases."),
    "few_positives": msg("There are few cases to go on, so the figures are rough."),
    "few_negatives": msg("There are few cases to go on, so the figures are rough."),
    "holdout_one_class": msg("The held-out rows cannot test the rule."),
}


@dataclass(frozen=True)
class Caution:
    text: str
    # Whether it is known only for the analyst's rule.
    is_analysts: bool = False


def texts_of(analysis: Analysis, measured: Measured) -> dict[str, str]:
    """One rule's figures and the analysis's nouns, by the names that the sentences use."""
    words, rule = analysis.words, measured.rule
    texts = {name: found[0] for name, found in all_texts(measured, words).items()}
    if "saving" in texts:
        texts["change"] = words.money(abs(float(measured.gain)))
    if rule is not None:
        texts |= {"rule": words.rule(rule), "label": rule.label}
    if rule is not None and rule.segments:
        # Their own table lists them.
        column = show.clipped(rule.segment or "", 24)
        texts["rule"] = msg("Use a threshold for each {column}", column=column)
    return texts | nouns(analysis)


def nouns(analysis: Analysis) -> dict[str, str]:
    words = analysis.words
    return {"positives": words.positives, "per": words.per_period, "other": words.baseline_name}


class Slots(dict[str, str]):
    """In place of a rule's texts, it leaves each slot for the report's script to fill."""

    def __missing__(self, name: str) -> str:
        return f"{{{name}}}"


def sentences(analysis: Analysis, texts: Mapping[str, str], is_loss: bool) -> dict[str, str]:
    """The `headline`, and for a card what it `does` and what it is `worth`."""
    words = analysis.words

    def of(*names: str) -> dict[str, str]:
        return {name: texts[name] for name in names}

    if not analysis.sweep.about.has_labels:
        parts = of("rule", "alerts", "per", "flag_rate")
        return {
            "headline": msg("{rule}: it raises {alerts} alerts{per}.", **parts),
            "does": msg("{alerts} alerts, {flag_rate} of all", **parts),
            "worth": "",
        }
    if words.leading:
        return _in_own_words(analysis, texts, is_loss)
    if words.is_alert_log:
        catches = msg("{caught} {positives}{per}", **of("caught", "positives", "per"))
    else:
        catches = msg("{recall} of {positives}", **of("recall", "positives"))
    reached = _reached(analysis, texts)
    caught = texts["caught" if words.is_alert_log else "recall"]
    if words.has_band:
        does = msg("{caught} caught, {reviews} reviews", caught=caught, **of("reviews"))
    else:
        does = msg("{caught} caught, {alerts} alerts", caught=caught, **of("alerts"))
    if analysis.goal.costs is None:
        headline = msg(
            "{rule}: it catches {catches}, with {false_alarms} false alarms{per}.",
            catches=catches,
            **of("rule", "false_alarms", "per"),
        )
        return {"headline": joined([headline, reached]), "does": does, "worth": ""}
    headline = {
        (False, False): msg(
            "{rule}: it catches {catches} and saves {change}{per} against {other}."
        ),
        (False, True): msg(
            "{rule}: it catches {catches} and costs {change}{per} more than {other}."
        ),
        (True, False): msg(
            "{rule}: it catches {catches} and earns {change}{per} more than {other}."
        ),
        (True, True): msg(
            "{rule}: it catches {catches} and earns {change}{per} less than {other}."
        ),
    }[words.is_profit, is_loss]
    parts = of("rule", "change", "per", "other") | {"catches": catches}
    headline = joined([headline.format(**parts), reached])
    return {"headline": headline, "does": does, "worth": _worth(words, texts, is_loss)}


def _in_own_words(analysis: Analysis, texts: Mapping[str, str], is_loss: bool) -> dict[str, str]:
    words = analysis.words
    figures = {name: texts[name] for name in words.leading}
    summary, worth = msg(words.field.summary, **figures), ""
    headline = msg("{rule}: {summary}.", rule=texts["rule"], summary=summary)
    if analysis.goal.costs is not None:
        headline = {
            (False, False): msg("{rule}: {summary}, which saves {change}{per} against {other}."),
            (False, True): msg("{rule}: {summary}, which costs {change}{per} more than {other}."),
            (True, False): msg("{rule}: {summary}, which earns {change}{per} more than {other}."),
            (True, True): msg("{rule}: {summary}, which earns {change}{per} less than {other}."),
        }[words.is_profit, is_loss]
        parts = {name: texts[name] for name in ("rule", "change", "per", "other")}
        headline, worth = headline.format(summary=summary, **parts), _worth(words, texts, is_loss)
    headline = joined([headline, _reached(analysis, texts)])
    return {"headline": headline, "does": msg(words.field.card, **figures), "worth": worth}


def _worth(words: Words, texts: Mapping[str, str], is_loss: bool) -> str:
    return {
        (False, False): msg("Saves {change}"),
        (False, True): msg("Costs {change} more"),
        (True, False): msg("Earns {change} more"),
        (True, True): msg("Earns {change} less"),
    }[words.is_profit, is_loss].format(change=texts["change"])


def _reached(analysis: Analysis, texts: Mapping[str, str]) -> str:
    """The required figures for which the large numbers have no room."""
    return required_figures(
        analysis.words, texts, "".join(f"{{{tile.slot}}}" for tile in tiles(analysis))
    )


def said(analysis: Analysis, measured: Measured) -> dict[str, str]:
    """Every text of the first screen, for one rule."""
    texts = texts_of(analysis, measured)
    return texts | sentences(analysis, texts, texts.get("saving", "").startswith("-"))


def tiles(analysis: Analysis) -> list[Column]:
    """The money, then what is required or what the wording leads with, then the usual figures."""
    words, costs = analysis.words, analysis.goal.costs
    money = [] if costs is None else ["saving" if words.is_alert_log else "cost"]
    caught = "caught" if words.is_alert_log else "recall"
    work = "reviews" if words.has_band else "alerts"
    usual = [caught, work, "false_alarms", "precision" if words.is_alert_log else "missed"]
    usual = usual if analysis.sweep.about.has_labels else ["alerts", "flag_rate"]
    required = [requirement.metric.name for requirement in words.required]
    kept = list(dict.fromkeys([*money, *required, *words.leading, *usual]))[:_TILES]
    order = [*money, *words.leading, *usual[:1], *required, *usual]
    known = {c.slot: c for c in figure_columns([*order, "alerts"], analysis.goal, words)}
    known["cost"] = Column(msg("{total}{per}", total=words.total_label, per=words.per_period))
    return [
        Column(known[name].label if name in known else words.metric_label(name), slot=name)
        for name in sorted(kept, key=order.index)
    ]


def baseline_label(analysis: Analysis, baseline: Baseline) -> str:
    everything = msg("Whole log") if analysis.words.is_alert_log else msg("Flag everything")
    labels = {Baseline.TODAY: msg("Today"), Baseline.NOTHING: msg("Flag nothing")}
    return labels.get(baseline, everything)


def standing(analysis: Analysis) -> str:
    """The few words above the headline."""
    if (choice := analysis.decision.choice) and choice.name:
        return msg("Chosen by {name}", name=show.clipped(choice.name, 40))
    if analysis.is_recommended:
        return msg("Recommended")
    return {
        "saved": msg("A saved rule: it was not chosen again"),
        "no_goal": msg("A starting point: no goal was set"),
        "unmet": msg("No threshold meets the goal: this comes nearest"),
    }.get(analysis.status, msg("Set by hand"))


def cautions(analysis: Analysis) -> list[Caution]:
    """Those that change the decision."""
    found = [Caution(_TRAINED)] * (analysis.settings.trained_on == "yes")
    if broken := outlook.broken_line(analysis):
        found.append(Caution(broken, is_analysts=True))
    if analysis.time_warnings:
        found.append(Caution(msg("Results are getting worse over time: see the assumptions.")))
    codes = [warning.code for warning in analysis.warnings]
    if "per_segment_requirement_slips" in codes:
        found.append(Caution(msg("It may well break a requirement on new data."), is_analysts=True))
    doubts = (_DECISIVE[code] for code in codes if code in _DECISIVE)
    return [*found, *map(Caution, dict.fromkeys(doubts))]


def today_threshold(analysis: Analysis) -> float | None:
    """Where today's rule is one threshold on the slider's score, and so a row of the table."""
    goal = analysis.goal
    return None if goal.by_value or goal.has_band else goal.current_threshold


def trade_off(analysis: Analysis, thresholds: Floats, options: Sequence[Option]) -> Chart:
    """Catches against alerts, with a point for each threshold.

    Unlike an axis of thresholds, it has a place for a band, for a threshold per segment and for
    today's decisions, whatever made them.
    """
    words, rows = analysis.words, analysis.reported_on
    if not analysis.sweep.about.has_labels:
        return _workload(analysis, thresholds, options)

    def point(figures: Figures) -> tuple[Numbers, Numbers]:
        counts = figures.counts
        if words.leading:
            return counts.metric(words.field.axes[0]), counts.metric(words.field.axes[1])
        return figures.workload, counts.tp if words.is_alert_log else counts.recall

    totals = rows.sweep.exact_at(thresholds).cuts_at(thresholds).totals
    x, y = point(rows.goal.outcome(totals).planned)
    marks = [Mark(each.letter, *point(each.measured.outcome.planned)) for each in options]
    if rows.baseline is Baseline.TODAY:
        marks.append(Mark(msg("Today"), *point(rows.measure_baseline().outcome.planned), True))
    right = 1.05 * min(x.max(), 1.4 * max(mark.x for mark in marks) or x.max() / 5) or 1
    top = 1.12 * float(np.nan_to_num([*y[x <= right], *(mark.y for mark in marks)]).max()) or 1
    caught = Axis(msg("Share caught"), (0, top), "share")
    if words.is_alert_log:
        caught = Axis(msg("Caught{per}", per=words.per_period), (0, top))
    title = msg("Catching more takes more alerts")
    along = Axis(msg("Alerts{per}", per=words.per_period), (0, float(right)))
    if words.leading:
        title, labels = msg(words.field.trade_off), map(words.metric_label, words.field.axes)
        along, caught = (
            Axis(label, (0, float(end)), "share")
            for label, end in zip(labels, (right, top), strict=True)
        )
    name = "" if analysis.has_slider else msg("One threshold")
    return Chart(
        title,
        along,
        caught,
        [Series(name, x, y, POSITIVE, has_marker=analysis.has_slider)],
        marks=[mark for mark in marks if np.isfinite(mark.y)],
    )


def _workload(analysis: Analysis, thresholds: Floats, options: Sequence[Option]) -> Chart:
    """Without labels nothing is known to be caught, so it shows alerts against the threshold."""
    scale, rule = analysis.scale, analysis.decision.rule

    def point(at: Numbers) -> tuple[Numbers, Numbers]:
        measured = analysis.reported_on.along(rule, at)
        return scale.position(at), measured.outcome.planned.counts.flagged

    marks = [Mark(each.letter, *point(each.rule.threshold)) for each in options]
    if (today := today_threshold(analysis)) is not None:
        marks.append(Mark(msg("Today"), *point(today), True))
    top = 2.0 * max(mark.y for mark in marks) or 1.0
    return Chart(
        msg("Alerts at each threshold"),
        Axis(threshold_title(analysis), (0, 1), ticks=scale.ticks),
        Axis(msg("Alerts{per}", per=analysis.words.per_period), (0, top)),
        [Series("", *point(thresholds), POSITIVE, has_marker=analysis.has_slider)],
        marks=marks,
    )
