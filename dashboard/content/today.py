"""Today's rule in words, and the cases that change sides against it."""

import math

from dashboard.analysis.analysis import Analysis
from dashboard.analysis.words import Words
from dashboard.content.blocks import Column, Table, name_column, text_row
from dashboard.content.goal_phrases import limit_phrase
from metrics_core import Goal
from metrics_core import text as show
from metrics_core.decisions import Side, Swap, guarantee_scope
from metrics_core.goals import parse_comparison, parse_point
from metrics_core.language import joined, msg
from metrics_core.rules import rule_in

SIDES: dict[Side, str] = {"added": msg("Newly flagged"), "dropped": msg("No longer flagged")}


def today_label(goal: Goal) -> str:
    """Its name in a table."""
    if goal.current_threshold is not None:
        return msg("Today's rule ({rule})", rule=show.threshold(goal.current_threshold))
    if point := parse_point(goal.current):
        has_band = point["rule"].get("review")
        return msg("Today's rule, after its reviews") if has_band else msg("Today's rule")
    if comparison := parse_comparison(str(goal.current)):
        return msg("Today's rule ({rule})", rule=show.clipped(str(comparison), 40))
    return msg("Today's decisions")


def point_line(current: object) -> str:
    """Blank unless today's rule is an operating point."""
    point = parse_point(current)
    return "" if point is None else f"{rule_in(point).describe()}."


def limits_line(analysis: Analysis) -> str:
    """Which of the goal's numbers come from today's rule, and how its reviews are counted."""
    goal, words = analysis.goal, analysis.words
    scope = guarantee_scope(goal, analysis.sweep)
    plain, proved = (
        [limit_phrase(words, r) for r in limits if r.is_today]
        for limits in (scope.observed, scope.guaranteed)
    )
    lines = []
    if plain:
        lines.append(msg("Today's rule sets the limit: {limits}.", limits=show.listed(plain)))
    if proved:
        lines.append(
            msg(
                "Today's rule sets the limit, with room for chance in its own figure: {limits}.",
                limits=show.listed(proved),
            )
        )
    if (
        goal.costs
        and not goal.has_band
        and (today := analysis.base.current)
        and today.measured.reviews
    ):
        lines.append(
            msg(
                "Today's reviews are taken to decide correctly, and each costs {money}.",
                money=words.money(goal.costs.review),
            )
        )
    return joined(lines)


def swaps_line(analysis: Analysis) -> str:
    """One sentence. None where cases move only one way, since the net change then says it all."""
    if (swaps := analysis.swaps) is None:
        return ""
    if not any(swap.cases for swap in swaps):
        return msg("No case changes sides.")
    if not all(swap.cases for swap in swaps):
        return ""
    added, dropped = (_side(swap.planned, analysis.words) for swap in swaps)
    return msg(
        "Newly flagged: {added}; no longer flagged: {dropped}.", added=added, dropped=dropped
    )


def _side(swap: Swap, words: Words) -> str:
    cases = msg("{label}{per}", label=show.count(swap.cases), per=words.per_period)
    if math.isnan(swap.positives):
        return cases
    if swap.positives:
        said = msg("{cases}, {real} of them real", cases=cases, real=show.count(swap.positives))
    else:
        said = msg("{cases}, none of them real", cases=cases)
    if swap.saving is None:
        return said
    money = words.money(abs(swap.saving))
    if swap.saving < 0:
        return msg("{cases} (a loss of {money})", cases=said, money=money)
    return msg("{cases} (a gain of {money})", cases=said, money=money)


def swaps_table(analysis: Analysis) -> Table | None:
    if (swaps := analysis.swaps) is None:
        return None
    words, sides = analysis.words, [swap.planned for swap in swaps]
    columns = {
        msg("{label}{per}", label=msg("All"), per=words.per_period): [
            show.count(swap.cases) for swap in sides
        ],
    }
    if analysis.sweep.about.has_labels:
        columns[show.capital(words.positives)] = [show.count(swap.positives) for swap in sides]
        columns[msg("Others")] = [show.count(swap.negatives) for swap in sides]
    if analysis.goal.costs:
        columns[words.gain_label] = [words.money(swap.saving or 0) for swap in sides]
    rows = [text_row(*cells) for cells in zip(SIDES.values(), *columns.values(), strict=True)]
    heads = [name_column(msg("Against today")), *map(Column, columns)]
    note = analysis.reported_on.source + "."
    if any(
        of and of.measured.reviews for of in (analysis.measured.outcome, analysis.measured.baseline)
    ):
        note += " " + msg(
            "A reviewed case counts as flagged, so a move from review to action is not here."
        )
    return Table(heads, rows, note)
