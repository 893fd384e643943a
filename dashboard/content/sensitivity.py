"""How much the costs matter, and the charts of gains, lift and net benefit."""

import math

import numpy as np

from dashboard.analysis.analysis import Analysis
from dashboard.content.blocks import Block, Charts, Section, Text
from dashboard.content.chart import COST, MUTED, NEGATIVE, POSITIVE, PRECISION, Axis, Chart, Series
from dashboard.content.stop_charts import thinned
from metrics_core import Goal
from metrics_core import text as show
from metrics_core.counting import finite_threshold, net_benefit
from metrics_core.language import msg


def good_range_line(analysis: Analysis) -> str:
    good = analysis.good_range
    if good is None or good.loose == good.strict:
        return ""
    low, high = (show.threshold(end) for end in sorted((good.loose, good.strict)))
    best = msg("the best that meets the goal") if analysis.goal.requirements else msg("the best")
    return msg(
        "Any threshold from {low} to {high} could be {best}: these data cannot tell which.",
        low=low,
        high=high,
        best=best,
    )


def cost_ratio(goal: Goal) -> float | None:
    """How many false alarms one catch is worth. None without two costs above zero."""
    if goal.costs is None:
        return None
    gain, loss = goal.costs.gain_per_catch.fixed, goal.costs.loss_per_false_alarm.fixed
    return gain / loss if min(gain, loss) > 0 else None


def implied_costs(analysis: Analysis) -> str:
    """For which costs the threshold on show is the cheapest, beside the costs that were given."""
    if not analysis.words.has_labels:
        return ""
    own, hull = cost_ratio(analysis.goal), analysis.hull if analysis.goal.costs else None
    if hull is None or own is None or analysis.decision.unmet:
        return ""
    cut = analysis.sweep.cuts_at(analysis.decision.threshold)
    low, high = (float(end) for end in hull.ratio_range(cut))
    allowed = msg(" allowed") if analysis.goal.requirements else ""
    if low == high and low in (0, math.inf):
        return msg(
            "Whatever the costs, another{allowed} threshold does at least as well as this one.",
            allowed=allowed,
        )
    if low == 0 and high == math.inf:
        return msg("This is the cheapest{allowed} threshold, whatever the costs.", allowed=allowed)
    span = msg("{low} to {high}", low=show.number(low), high=show.number(high))
    span = msg("at least {low}", low=show.number(low)) if high == math.inf else span
    span = msg("at most {high}", high=show.number(high)) if low == 0 else span
    span = (
        msg("about {low}", low=show.number(low)) if show.number(low) == show.number(high) else span
    )
    yours = msg("By your costs, one catch is worth {own} false alarms.", own=show.number(own))
    if low < high and low <= own <= high:
        return msg(
            "{yours} This stays the cheapest{allowed} threshold while it is worth {span}.",
            yours=yours,
            allowed=allowed,
            span=span,
        )
    return msg(
        "{yours} This threshold would suit costs by which it is worth {span}.",
        yours=yours,
        span=span,
    )


def ratio_chart(analysis: Analysis) -> Chart | None:
    hull, sweep, scale = analysis.hull, analysis.sweep, analysis.scale
    if hull is None or len(hull.cuts) < 2:
        return None
    inner = hull.ratios[1:-1]
    ratios = np.r_[inner[0] / 3, inner, inner[-1] * 3]
    thresholds = [finite_threshold(sweep, threshold) for threshold in hull.thresholds]
    heights = scale.position([*thresholds, thresholds[-1]])
    series = [Series(msg("Best threshold"), ratios, heights, COST, "steps")]
    if (own := cost_ratio(analysis.goal)) is not None:
        series.append(Series(msg("Your costs"), [own, own], [0, 1], MUTED, "dash"))
    return Chart(
        msg("Best threshold as the costs change"),
        Axis(msg("One catch is worth this many false alarms"), kind="log"),
        Axis(msg("Threshold"), (0, 1), ticks=scale.ticks),
        series,
    )


def sensitivity_section(analysis: Analysis) -> Section:
    title = msg("How much do the costs matter?")
    if analysis.goal.costs is None:
        return Section(
            title, [Text(msg("Say what mistakes cost to see how much they matter."), "note")]
        )
    if analysis.hull is None:
        why = msg(
            "This is shown only for fixed costs and one threshold, where the goal can be "
            "met and has no guarantee and no limit on cost. Try other costs to see what "
            "changes."
        )
        return Section(title, [Text(why, "note")])
    blocks: list[Block] = [Text(line) for line in [implied_costs(analysis)] if line]
    if chart := ratio_chart(analysis):
        blocks += [
            Charts([chart]),
            Text(msg("{source}.", source=analysis.chosen_on.source), "note"),
        ]
    return Section(title, blocks)


def gains_charts(analysis: Analysis) -> Block:
    sweep, goal = analysis.sweep, analysis.goal
    if sweep.about.alert_log:
        return Text(msg("Gains and lift need the cases that were not flagged."), "note")
    counts = goal.outcome(thinned(sweep).totals).planned.counts
    here = analysis.decision.outcome.planned.counts
    flagged = Axis(msg("Share flagged"), (0, 1), "share")

    def chart(title: str, y: Axis, name: str, colour: str, chance: list[int]) -> Chart:
        series = [
            Series(msg("Model"), counts.flag_rate, counts.metric(name), colour),
            Series(msg("Chance"), [0, 1], chance, MUTED, "dash"),
            Series(msg("This choice"), [here.flag_rate], [here.metric(name)], COST, "dots"),
        ]
        return Chart(title, flagged, y, series)

    charts = [
        chart(
            msg("Gains"), Axis(msg("Share caught"), (0, 1.02), "share"), "recall", POSITIVE, [0, 1]
        ),
        chart(msg("Lift"), Axis(msg("Times better than random")), "lift", PRECISION, [1, 1]),
    ]
    if sweep.is_probability:
        at = np.unique(analysis.scale.stops.clip(0, 0.99))
        model, everything = (
            net_benefit(goal.outcome(cuts.totals).planned.counts, at)
            for cuts in (sweep.exact_at(at).cuts_at(at), sweep.everything)
        )
        top = float(here.prevalence)
        series = [
            Series(msg("Model"), at, model, POSITIVE),
            Series(msg("Flag everything"), at, everything.clip(-top), NEGATIVE, "dash"),
            Series(msg("Flag nothing"), [0, at[-1]], [0, 0], MUTED, "dash"),
        ]
        y = Axis(msg("Net benefit"), (-0.15 * top, 1.08 * top))
        charts.append(Chart(msg("Decision curve"), Axis(msg("Threshold")), y, series))
    # The headline is then of other rows than these.
    has_holdout = analysis.holdout is not None
    return Section(analysis.chosen_on.source, [Charts(charts)]) if has_holdout else Charts(charts)
