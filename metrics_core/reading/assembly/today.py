"""Each row's decision under today's rule: from a column, a comparison or an operating point."""

import operator
from dataclasses import dataclass

import numpy as np

from metrics_core.arrays import Bools, Ints
from metrics_core.data.class_names import opposite, polarity
from metrics_core.data.inverted import looks_inverted, suspect_half
from metrics_core.data.predictions import Predictions
from metrics_core.errors import InputError, NeedsChoice, quoted
from metrics_core.goals.quantities import parse_number
from metrics_core.goals.today import Comparison, is_point_file, parse_comparison, parse_point
from metrics_core.language import msg
from metrics_core.options.declaring import NO_COLUMN
from metrics_core.provenance.about import About, Notice
from metrics_core.provenance.options import ReadOptions
from metrics_core.reading.assembly.role_columns import Column
from metrics_core.reading.columns.classes import Classes, evident_positive, find_class, read_classes
from metrics_core.reading.columns.profiles import Profile
from metrics_core.reading.columns.table import Table
from metrics_core.reading.columns.values import read_categories
from metrics_core.reading.roles.proposing import LIKELY, rank_scores
from metrics_core.reading.roles.scores import find_score, read_scores
from metrics_core.rules.rule import Rule
from metrics_core.rules.verdicts import Verdict
from metrics_core.rules.written import rule_in

_ACTIONS = {"flag", "flagged", "alert", "block", "blocked", "review", "decline", "declined"}
_ORDERS = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt}
_NONE_FLAGGED = Notice(
    "today_flags_none",
    msg("Today's rule flags no row of this file. Check that it is on its column's scale."),
)
_ALL_FLAGGED = Notice(
    "today_flags_all",
    msg("Today's rule flags every row of this file. Check that it is on its column's scale."),
)


@dataclass(frozen=True)
class Today:
    """Today's rule, and the table's columns that it reads. A plain column has no `rule`."""

    rule: Comparison | Rule | None = None
    texts: tuple[str, ...] = ()
    numbers: tuple[str, ...] = ()


def find_today(table: Table, options: ReadOptions) -> Today:
    if (text := options.current) is None or text == NO_COLUMN:
        return Today()
    if (point := parse_point(text)) is not None:
        rule = rule_in(point)
        if not table.has(rule.score):
            raise InputError(
                f'Today\'s operating point reads the score "{rule.score}", which {table.name} '
                "lacks. Add that column, or give today's rule as a comparison on the column that "
                "holds those scores, such as 'old_model>=0.05'."
            )
        segment = (table.find(rule.segment or ""),) if rule.segments else ()
        return Today(rule, segment, (table.find(rule.score),))
    is_column = table.has(text)
    if is_column or (comparison := parse_comparison(text)) is None:
        if is_point_file(text) and not is_column:
            raise InputError(f'"{text}" is not a column. Upload the operating point itself.')
        return Today(texts=(table.find(text),))
    if comparison.operator in _ORDERS:
        return Today(comparison, numbers=(find_score(table, comparison.column)[0],))
    return Today(comparison, (table.find(comparison.column),))


def without_today(columns: list[Profile], today: Today) -> list[Profile]:
    """Today's score is not proposed as the new one, unless no other column looks like a score."""
    ranks = rank_scores(columns) if today.numbers else {}
    own = max((ranks.pop(name, 0) for name in today.numbers), default=0)
    has_other = max(ranks.values(), default=-1) >= min(own, LIKELY)
    return [c for c in columns if c.name not in today.numbers] if has_other else columns


def read_today(
    table: Table, options: ReadOptions, found: Predictions, unlabelled: Bools, rows: slice | Ints
) -> Column:
    """`rows` gives each entry of `found` its row in the table."""
    today, name = find_today(table, options), options.current or ""
    column = (*today.numbers, *today.texts)[0]
    decisions: Bools | Ints
    messages: list[str | Notice] = []
    if isinstance(today.rule, Rule):
        decisions, blank = _by_rule(table, options, today.rule, found.about)
        messages.append(_point_note(today.rule, column, found.about))
    elif today.rule is not None:
        decisions, blank = _by_comparison(table, options, today.rule)
    else:
        said, name = read_classes(table, column), column
        flag = _flag_of(said, found.about)
        decisions, blank = said.rows_of(flag), said.codes < 0
        _doubt_direction(said, flag, decisions[rows], ~blank[rows], found, unlabelled)
    message = msg(
        '"{column}" is blank in {rows:,} of the rows, which count as not flagged today. If some '
        "were flagged, fill them in.",
        column=column,
        rows=int(np.count_nonzero(blank)),
    )
    messages += [Notice("blank_decisions", message)] if blank.any() else []
    if today.rule is not None and (decisions.all() or not decisions.any()):
        messages.append(_ALL_FLAGGED if decisions.any() else _NONE_FLAGGED)
    return Column(name, decisions, messages=messages)


def _by_rule(table: Table, options: ReadOptions, rule: Rule, about: About) -> tuple[Ints, Bools]:
    saved = str((parse_point(options.current) or {}).get("positive", about.positive))
    if about.has_labels and find_class(saved, [about.positive, about.negative]) == about.negative:
        raise InputError(
            f'Today\'s operating point flags "{saved}", and the class to catch here is '
            f'"{about.positive}". Use one positive class for both.'
        )
    scores = read_scores(table, rule.score, rule.own_score[0], decimal=options.decimal)
    amounts = {name: read_scores(table, name, decimal=options.decimal) for name in rule.amounts}
    segments = read_categories(table, rule.segment or "") if rule.segments else None
    if segments is not None and rule.takes_fallback(segments).all():
        raise InputError(
            f'Today\'s rule and the file share no segment. In "{rule.segment}" the rule knows '
            f"{quoted(list(rule.segments))}. Write them as they were."
        )
    verdicts = rule.apply(scores, segments, amounts=amounts)
    return verdicts.clip(Verdict.PASS.value), verdicts == Verdict.NO_SCORE.value


def _point_note(rule: Rule, column: str, about: About) -> str:
    if column != about.score:
        return msg("Today's rule is an operating point: {rule}.", rule=rule.describe())
    return msg(
        "Today's rule is an operating point, run on the same scores as the new rule: {rule}. If "
        "they come from a retrained model, give the old model's scores a column of their own.",
        rule=rule.describe(),
    )


def _by_comparison(table: Table, options: ReadOptions, asked: Comparison) -> tuple[Bools, Bools]:
    """A blank is never flagged, whatever the operator."""
    if asked.operator in _ORDERS:
        limit = parse_number(asked.value, f'The number in today\'s rule "{asked}"')
        column, item = find_score(table, asked.column)
        values = read_scores(table, column, item, decimal=options.decimal)
        return _ORDERS[asked.operator](values, np.float64(limit)), np.isnan(values)
    said = read_classes(table, table.find(asked.column))
    is_other_side = len(said.names) == 1 and polarity(asked.value) is not None
    if find_class(asked.value, said.names) is None and not is_other_side:
        raise InputError(
            f'Column "{said.column}" never holds "{asked.value}". Compare it with one of its '
            f"values: {quoted(said.names)}."
        )
    is_same, blank = said.rows_of(asked.value), said.codes < 0
    return is_same if asked.operator == "==" else ~(is_same | blank), blank


def _flag_of(said: Classes, about: About) -> str:
    """The value that means flagged."""
    names, flag = said.names, None
    if len(names) <= 2:
        is_yes_no = all(polarity(name) is not None for name in (*names, about.positive))
        same = about.positive if about.positive in names or not is_yes_no else None
        flag = (find_class(same, names) if same else None) or evident_positive(said)
        flag = flag or next((name for name in names if name.lower() in _ACTIONS), None)
        flag = flag or (about.positive if names == (about.negative,) else None)
    if flag is None:
        raise InputError(
            f'Column "{said.column}" holds {quoted(names)}, which does not say what is flagged '
            f'today. Use 1 and 0, yes and no, or "{about.positive}" and one other value, or give '
            f"a comparison, such as '{Comparison(said.column, '==', (*names, '1')[0])}'."
        )
    return flag


def _doubt_direction(
    said: Classes, flag: str, flagged: Bools, filled: Bools, found: Predictions, unlabelled: Bools
) -> None:
    """Asks about a column that runs against the labels or, where there are none, the scores."""
    known, is_suspect, who = filled & ~unlabelled, found.is_positive, "the positives"
    if not found.about.has_labels:
        known, who = filled & ~np.isnan(found.scores), "the most suspect scores"
        is_suspect = suspect_half(found.scores, found.about.lower_is_positive)
    repeats = None if found.repeats is None else found.repeats[known]
    if looks_inverted(flagged[known], is_suspect[known], repeats):
        other = next((name for name in said.names if name != flag), opposite(flag))
        raise NeedsChoice(
            f'"{said.column}" is "{flag}" less often for {who} than for the rest, as if "{flag}" '
            "meant a pass. Which cases does today's rule flag?",
            "current",
            [str(Comparison(said.column, "==", value)) for value in (other, flag)],
        )
