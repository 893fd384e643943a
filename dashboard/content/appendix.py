"""What a report folds away for the analyst, each thing once."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from dashboard.analysis.analysis import Analysis
from dashboard.content import compare, decide, sensitivity, trust
from dashboard.content.blocks import Block, Cell, Charts, Section, Table, Text
from dashboard.content.figures import rule_table
from dashboard.content.ranges import Ranges
from metrics_core.decisions import Baseline
from metrics_core.language import msg


def details(analysis: Analysis) -> list[Block]:
    if not analysis.words.has_labels:
        return [
            Section(msg("Against the alternatives"), [_alternatives(analysis)]),
            *compare.compare_sections(analysis),
        ]
    has_costs = bool(analysis.goal.costs and analysis.hull)
    # The table of ranges has the picture's figures.
    evidence = [block for block in trust.trust_sections(analysis) if not isinstance(block, Ranges)]
    return [
        Section(msg("Against the alternatives"), [_alternatives(analysis)]),
        *([sensitivity.sensitivity_section(analysis)] if has_costs else []),
        Section(msg("Gains, lift and net benefit"), [sensitivity.gains_charts(analysis)]),
        *evidence,
        *compare.compare_sections(analysis),
    ]


def folded(blocks: Sequence[Block], drawn: Collection[str] = ()) -> list[Block]:
    """Each section as a fold, without the charts whose titles are already `drawn`."""
    return [
        replace(block, blocks=_without(block.blocks, drawn), is_folded=True)
        if isinstance(block, Section)
        else block
        for block in blocks
    ]


def _without(blocks: Sequence[Block], drawn: Collection[str]) -> list[Block]:
    """A chart of several models is another chart, under the same title. Its note goes with one."""
    kept: list[Block] = []
    was_dropped = False
    for block in blocks:
        is_repeat = isinstance(block, Charts) and all(
            chart.title in drawn and sum(s.style == "line" for s in chart.series) == 1
            for chart in block.charts
        )
        if not (is_repeat or (was_dropped and isinstance(block, Text) and block.tone == "note")):
            kept.append(block)
        was_dropped = is_repeat
    return kept


def _alternatives(analysis: Analysis) -> Table:
    """Once today's rule is known, nobody is weighing up flagging everything."""
    has_today = analysis.words.baseline is Baseline.TODAY
    rules = [
        (Cell(name), measured)
        for name, measured in decide.baselines(analysis).items()
        if not (
            has_today and measured.rule and measured.rule.flags(measured.rule.threshold) == "all"
        )
    ]
    return rule_table(
        msg("Rule"),
        [(Cell(msg("This choice")), analysis.measured), *rules],
        [*decide.COUNTS, *decide.MONEY],
        analysis.words,
        lists_rules=False,
    )
