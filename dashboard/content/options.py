"""The options that a report offers, each named by what it does."""

from dataclasses import dataclass, replace
from string import ascii_uppercase

from dashboard.analysis.analysis import Analysis
from metrics_core import Rule
from metrics_core import text as show
from metrics_core.decisions import Measured, is_sensible, neighbours
from metrics_core.language import msg

CARDS = 3
# For a nearer and a further option on each side of the best.
STRICTER = msg("Fewer false alarms"), msg("Still fewer false alarms")
LOOSER = msg("Fewer misses"), msg("Still fewer misses")
_FEWER_ALERTS = msg("Fewer alerts"), msg("Still fewer alerts")
_FEWER_REVIEWS = msg("Fewer reviews"), msg("Still fewer reviews")


@dataclass(frozen=True, eq=False)
class Option:
    letter: str
    name: str
    rule: Rule
    measured: Measured
    # "pin", "analyst", "best" or "other". Other costs move the best, and rename the others.
    kind: str


def options(analysis: Analysis) -> list[Option]:
    """The pins, the rule on show and the recommended one, then others until there are three."""
    about, best, shown = analysis.sweep.about, analysis.base.recommended, analysis.decision.rule
    labels = show.clipped_apart(list(analysis.settings.pinned), 40)
    found = [
        (labels[name], Rule.on(about, *(at if isinstance(at, tuple | list) else [at])), "pin")
        for name, at in analysis.settings.pinned.items()
    ]
    own = [] if best == shown else [(_own_name(analysis), shown, "analyst")]
    own += [] if best is None else [(best_name(analysis), best, "best")]
    own = [each for each in own if each[1] not in [rule for _, rule, _ in found]]
    # Pins beyond the first screen's cards must not push the rule on show off it.
    found[CARDS - len(own) : CARDS - len(own)] = own
    taken = [rule for _, rule, _ in found]
    if len(found) < CARDS:
        found += [(name, rule, "other") for name, rule in _others(analysis, taken)]
    rows = analysis.reported_on
    return [
        Option(_letter(index), name, rule, rows.measure(rule), kind)
        for index, (name, rule, kind) in enumerate(found)
    ]


def best_name(analysis: Analysis) -> str:
    objective = analysis.goal.objective
    assert objective is not None
    metric = objective.metric
    if analysis.goal.confidence:
        return msg("Guaranteed")
    if metric.unit == "money" and objective.asks_for_better:
        return msg("Highest profit") if analysis.words.is_profit else msg("Lowest cost")
    if not analysis.sweep.about.has_labels:
        return msg("Fills the capacity") if objective.maximize else msg("Fewest alerts")
    names = {"recall": msg("Most caught"), "false_alarms": msg("Fewest false alarms")}
    if metric.name in names and objective.asks_for_better:
        return names[metric.name]
    if objective.maximize:
        return msg("Highest {metric}", metric=metric.name)
    return msg("Lowest {metric}", metric=metric.name)


def _own_name(analysis: Analysis) -> str:
    if analysis.decision.choice:
        return msg("The rule that was chosen")
    return {
        "saved": msg("The saved rule"),
        "no_goal": msg("A starting point"),
        "unmet": msg("Nearest to the goal"),
    }.get(analysis.status, msg("The analyst's choice"))


def _others(analysis: Analysis, taken: list[Rule]) -> list[tuple[str, Rule]]:
    best, room = analysis.base.recommended, CARDS - len(taken)
    if best is not None and best.segments:
        return [each for each in _for_all_segments(analysis, best) if each[1] not in taken][:room]
    names = (_FEWER_REVIEWS if analysis.words.has_band else STRICTER), LOOSER
    names = names if analysis.sweep.about.has_labels else (_FEWER_ALERTS, LOOSER)
    # A name must be true against the rule on show, as well as against the recommended one.
    (stricter, looser), shown = neighbours(analysis.base), analysis.decision.rule
    sides = [
        [rule for rule in stricter if rule not in taken and _is_looser(shown, rule)],
        [rule for rule in looser if rule not in taken and _is_looser(rule, shown)],
    ]
    each = 1 if all(sides) else room
    return [
        pair
        for side, words in zip(sides, names, strict=True)
        for pair in zip(words, side[-each:], strict=False)
    ][:room]


def _is_looser(rule: Rule, other: Rule) -> bool:
    """By the loosest cut, which is the one that `neighbours` moves."""
    own, theirs = rule.cuts[-1].threshold, other.cuts[-1].threshold
    return bool(rule.looser(own, theirs) != theirs)


def _for_all_segments(analysis: Analysis, best: Rule) -> list[tuple[str, Rule]]:
    shared = best.for_segment(None)
    near = neighbours(replace(analysis.base, recommended=shared))
    found: list[tuple[str, Rule]] = [(msg("One threshold for all"), shared)]
    found += [(msg("One threshold, fewer false alarms"), rule) for rule in near.stricter[-1:]]
    found += [(msg("One threshold, fewer misses"), rule) for rule in near.looser[-1:]]
    sets = (analysis.chosen_on, analysis.reported_on)
    return [
        (name, rule)
        for name, rule in found
        if all(is_sensible(rows.measure(rule), rows.measure(best)) for rows in sets)
    ]


def _letter(index: int) -> str:
    return ascii_uppercase[index] if index < len(ascii_uppercase) else str(index + 1)
