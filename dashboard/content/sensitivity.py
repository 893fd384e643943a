"""How much the costs matter, and the charts of gains, lift and net benefit."""

import math

import numpy as np

from dashboard.analysis.analysis import Analysis
from dashboard.content.blocks import Block, Charts, Section, Text
from dashboard.content.chart import COST, MUTED, NEGATIVE, POSITIVE, PRECISION, Axis, Chart, Series
from dashboard.content.stop_charts import thinned
from metrics_core import text as show
from metrics_core.counting import net_benefit
from metrics_core.decisions import finite_threshold


def good_range_line(analysis: Analysis) -> str:
    good = analysis.good_range
    if good is None or good.loose == good.strict:
        return ""
    low, high = (show.threshold(end) for end in sorted((good.loose, good.strict)))
    over = " over flagging everything" if good.over_everything else ""
    return f"Any threshold from {low} to {high} keeps 99% of the best saving{over}."


def implied_costs(analysis: Analysis) -> str:
    """The ratio of the costs for which the threshold is best, said the other way round."""
    hull, rule = analysis.hull, analysis.decision.rule
    if hull is None:
        return ""
    low, high = (float(end) for end in hull.ratio_range(analysis.sweep.cuts_at(rule.threshold)))
    shown = show.number(low), show.number(high)
    if low == high and low in (0, math.inf):
        return "No costs make this threshold the best: an allowed one beats it whatever they are."
    if low == high:
        return (
            f"Choosing this threshold says that a miss is worth about {shown[0]} false alarms. "
            "A neighbouring threshold is cheaper at that ratio, and at any other."
        )
    if low == 0 and high == math.inf:
        return "This threshold is the best allowed, whatever the costs."
    span = f"at least {shown[0]}" if high == math.inf else f"{shown[0]} to {shown[1]}"
    span = f"at most {shown[1]}" if low == 0 else span
    text = f"Choosing this threshold says that a miss is worth {span} false alarms"
    costs = analysis.goal.costs
    if costs is None or costs.loss_per_false_alarm.fixed <= 0:
        return f"{text}: it stays the best over that whole range."
    own = costs.gain_per_catch.fixed / costs.loss_per_false_alarm.fixed
    return f"{text}: it stays the best over that whole range. Your costs say {show.number(own)}."


def ratio_chart(analysis: Analysis) -> Chart | None:
    hull, sweep, scale = analysis.hull, analysis.sweep, analysis.scale
    if hull is None or len(hull.cuts) < 2:
        return None
    inner = hull.ratios[1:-1]
    ratios = np.r_[inner[0] / 3, inner, inner[-1] * 3]
    thresholds = [finite_threshold(sweep, threshold) for threshold in hull.thresholds]
    heights = scale.position([*thresholds, thresholds[-1]])
    series = [Series("Best threshold", ratios, heights, COST, "steps")]
    costs = analysis.goal.costs
    if costs and min(costs.loss_per_false_alarm.fixed, costs.gain_per_catch.fixed) > 0:
        own = costs.gain_per_catch.fixed / costs.loss_per_false_alarm.fixed
        series.append(Series("Your costs", [own, own], [0, 1], MUTED, "dash"))
    return Chart(
        "Best threshold as the costs change",
        Axis("A miss is worth this many false alarms", kind="log"),
        Axis("Threshold", (0, 1), ticks=scale.ticks),
        series,
    )


def sensitivity_section(analysis: Analysis) -> Section:
    blocks: list[Block] = [Text(line) for line in [implied_costs(analysis)] if line]
    if chart := ratio_chart(analysis):
        blocks.append(Charts([chart]))
    if analysis.hull is None:
        blocks.append(
            Text(
                "No one ratio of costs decides this goal. That needs constant costs and a single "
                "threshold that can be met, with no guarantee and no requirement on cost.",
                "note",
            )
        )
    return Section("How much do the costs matter?", blocks)


def gains_charts(analysis: Analysis) -> Charts | Text:
    sweep, goal = analysis.sweep, analysis.goal
    if sweep.about.alert_log:
        return Text("Gains and lift need the cases that were not flagged.", "note")
    counts = goal.outcome(thinned(sweep).totals).planned.counts
    here = analysis.decision.outcome.planned.counts
    flagged = Axis("Share flagged", (0, 1), "share")

    def chart(title: str, y: Axis, name: str, colour: str, chance: list[int]) -> Chart:
        series = [
            Series("Model", counts.flag_rate, counts.metric(name), colour),
            Series("Chance", [0, 1], chance, MUTED, "dash"),
            Series("This choice", [here.flag_rate], [here.metric(name)], COST, "dots"),
        ]
        return Chart(title, flagged, y, series)

    charts = [
        chart("Gains", Axis("Share caught", (0, 1.02), "share"), "recall", POSITIVE, [0, 1]),
        chart("Lift", Axis("Times better than random"), "lift", PRECISION, [1, 1]),
    ]
    if sweep.is_probability:
        at = np.unique(analysis.scale.stops.clip(0, 0.99))
        model, everything = (
            net_benefit(goal.outcome(cuts.totals).planned.counts, at)
            for cuts in (sweep.exact_at(at).cuts_at(at), sweep.everything)
        )
        top = float(here.prevalence)
        series = [
            Series("Model", at, model, POSITIVE),
            Series("Flag everything", at, everything.clip(-top), NEGATIVE, "dash"),
            Series("Flag nothing", [0, at[-1]], [0, 0], MUTED, "dash"),
        ]
        y = Axis("Net benefit", (-0.15 * top, 1.08 * top))
        charts.append(Chart("Decision curve", Axis("Threshold"), y, series))
    return Charts(charts)
