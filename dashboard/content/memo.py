"""The one-page memo, its caveats and its glossary, for a reader with no statistics."""

from dashboard.analysis.analysis import Analysis
from dashboard.analysis.words import Words
from dashboard.content import decide, outlook
from dashboard.content.assumptions import goal_lines, reading_line
from dashboard.content.blocks import Block, Bullets, Section, Table, Text, name_column, text_row
from dashboard.content.goal_phrases import metric_name
from dashboard.content.sensitivity import good_range_line
from dashboard.content.threshold_table import segment_rule_table
from dashboard.content.today import limits_line, swaps_line
from dashboard.content.value import value_blocks
from metrics_core import METRICS, Rule
from metrics_core import text as show
from metrics_core.counting import CELLS
from metrics_core.language import joined, msg


def title(analysis: Analysis) -> str:
    positives = analysis.words.positives
    return analysis.settings.title or msg("A threshold for {positives}", positives=positives)


def choice_line(analysis: Analysis) -> str:
    """Who chose the rule and why, if it came from a reply."""
    if (choice := analysis.decision.choice) is None:
        return ""

    def named(rule: Rule) -> str:
        return msg("thresholds {by}", by=rule.label) if rule.segments else rule.label

    if choice.rule == choice.proposed:
        chose = msg("{name} agreed to the analyst's rule ({rule}) on {date}.")
    else:
        chose = msg("{name} chose {rule} on {date}, in place of the analyst's {proposed}.")
    who = chose.format(
        name=choice.name or msg("The report's reader"),
        rule=named(choice.rule),
        proposed=named(choice.proposed),
        date=choice.date,
    )
    costs = msg("They gave their own costs.") if choice.costs else ""
    reason = msg("Their reason: “{reason}”", reason=choice.reason) if choice.reason else ""
    return joined([who, costs, reason])


def standing(analysis: Analysis) -> str:
    """Whether the rule is a recommendation, where it is not."""
    best = analysis.base.recommended
    if analysis.status == "by_hand" and best is not None and best != analysis.decision.rule:
        return msg(
            "This threshold was set by hand. The goal alone would choose {best}.", best=best.label
        )
    return {
        "following": "",
        "by_hand": msg("This threshold was set by hand."),
        "saved": msg("This rule was saved earlier. It is measured here, and was not chosen again."),
        "no_goal": msg(
            "No goal was set, so this threshold is a starting point, not a recommendation."
        ),
        "unmet": msg(
            "No threshold meets the goal. This one comes nearest, and is not a recommendation."
        ),
    }[analysis.status]


def headline_ranges(analysis: Analysis) -> str:
    """`Share caught 83% (likely 66 to 93%, from 30 positives).`"""
    outcome, parts = analysis.measured.outcome, []
    measured = outcome.measured.counts
    bases = {
        ("tp", "fn"): show.plural(measured.positives, "positive"),
        ("fp", "tn"): show.plural(measured.negatives, "negative"),
        ("tp", "fp"): show.plural(measured.flagged, "alert"),
        ("fn", "tn"): show.plural(measured.fn + measured.tn, "unflagged case"),
        CELLS: show.plural(measured.total, "case"),
    }
    for name in analysis.words.leading[:2] or ("recall", "precision"):
        cells = METRICS[name].share_cells
        assert cells is not None
        basis, term = bases[cells[1]], _term(name, analysis.words)
        if name == "precision" and analysis.goal.has_band:
            continue
        if name in analysis.intervals and (span := show.share_range(*analysis.intervals[name])):
            value = show.share(outcome.planned.value(name))
            line = msg("{term}: {value}, likely {span}, from {basis}.")
            parts.append(line.format(term=term, value=value, span=span, basis=basis))
    if parts and analysis.holdout is not None:
        return msg("On {rows}: {ranges}", rows=analysis.reported_on.name, ranges=joined(parts))
    return joined(parts)


def _term(name: str, words: Words) -> str:
    return METRICS[name].label if words.field.metrics else metric_name(METRICS[name])


def goal_line(analysis: Analysis) -> str:
    return joined([*goal_lines(analysis.goal, analysis.words), limits_line(analysis)])


def data_lines(analysis: Analysis) -> list[str]:
    about, reading = analysis.sweep.about, reading_line(analysis.sweep)
    lines = [
        msg("From {file}: {reading}", file=about.file, reading=reading) if about.file else reading
    ]
    if analysis.holdout is not None:
        held = analysis.reported_on.sweep
        own = msg(
            "{rows:,} rows, of which {count:,} are positive.",
            rows=held.rows,
            count=held.positive_rows,
        )
        own = (
            own
            if about.has_labels
            else msg("{rows}, with no labels.", rows=show.plural(held.rows, "row"))
        )
        is_second_file = held.about.files != about.files
        lines.append(
            msg("Held out: {reading}", reading=reading_line(held) if is_second_file else own)
        )
    return lines


def assumptions(analysis: Analysis) -> list[str]:
    rows = joined([decide.which_rows(analysis), outlook.training_answer(analysis)])
    return [line for line in (goal_line(analysis), *data_lines(analysis), rows) if line]


def memo(analysis: Analysis, *, on_new_data: str | None = None) -> list[Block]:
    """`on_new_data` replaces the line on what to expect, which can be slow to estimate."""
    blocks: list[Block] = [Text(analysis.settings.note)] if analysis.settings.note else []
    blocks.append(Text(decide.sentence(analysis), "lead"))
    broken = outlook.broken_line(analysis)
    trust = outlook.trust_line(analysis) if on_new_data is None else on_new_data
    trust = "" if trust == broken else trust
    lines = [
        [choice_line(analysis)],
        [standing(analysis), broken, good_range_line(analysis)],
        [decide.change_from_today(analysis), swaps_line(analysis)],
        [headline_ranges(analysis), trust],
    ]
    blocks += [Text(text) for parts in lines if (text := joined(parts))]
    if by_value := value_blocks(analysis):
        blocks += [by_value[0], Section(msg("The rule, amount by amount"), by_value[1:])]
    if bands := decide.band_table(analysis):
        blocks.append(Section(msg("Outcomes by band"), [bands]))
    if thresholds := segment_rule_table(analysis):
        blocks.append(Section(msg("Thresholds by segment"), [thresholds]))
    blocks.append(Section(msg("Against the alternatives"), [decide.baseline_table(analysis)]))
    if options := decide.shortlist_table(analysis):
        blocks.append(Section(msg("Shortlist"), [options]))
    return [*blocks, Section(msg("Assumptions"), [Bullets(assumptions(analysis))])]


def caveats(analysis: Analysis) -> list[str]:
    return [
        *(warning.message for warning in analysis.warnings),
        *analysis.sweep.about.notes,
        msg(
            "The figures describe cases like those in this file. If the cases or the model change, "
            "measure the rule again."
        ),
    ]


def glossary(words: Words) -> Section:
    terms = {
        msg("Score"): msg(
            "The model's number for a case. It ranks cases by how likely they are positive."
        ),
        msg("Threshold"): msg("The score from which a case is flagged."),
        msg("Positive"): msg("A case of the kind that you want to catch."),
        msg("Alert"): (
            msg(
                "A flagged case. It is a catch (TP) if it is positive, and else a false alarm (FP)."
            )
        ),
        msg("Miss"): (
            msg("A positive that is not flagged (FN). An unflagged negative is cleared (TN).")
        ),
        **{
            _term(name, words): joined([METRICS[name].question, METRICS[name].formula])
            for name in words.leading or ("recall", "precision", "fdr", "fpr")
        },
        msg("Likely range"): (
            msg("Where the true figure lies, with 95% confidence. Fewer cases make it wider.")
        ),
        msg("AUC"): msg(
            "The chance that a positive outranks a negative. It is not the share correct."
        ),
        msg("Average precision"): msg(
            "The share of alerts that are real, averaged over all the catches."
        ),
    }
    rows = [text_row(term, meaning) for term, meaning in terms.items()]
    return Section(
        msg("Glossary"), [Table([name_column(msg("Word")), name_column(msg("Meaning"))], rows)]
    )
