"""The workbook's summary."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from rich.cells import cell_len

from dashboard.analysis.analysis import Analysis
from dashboard.content import decide, memo
from dashboard.content.blocks import Cell, Text
from dashboard.content.editable_costs import EditableCosts
from dashboard.content.figures import baseline_note, figure_columns
from dashboard.content.threshold_table import segment_options
from dashboard.reports.excel.choice import Choice
from dashboard.reports.excel.live_costs import LiveFigures
from dashboard.reports.excel.styles import Styles, write_threshold
from metrics_core.decisions import Measured
from metrics_core.language import joined, msg

_WIDTH = 9
_CHARACTERS_PER_LINE = 125
_THIS = Cell(msg("This choice"))


@dataclass
class _Writer:
    """Writes one part after another, down the sheet."""

    sheet: Any
    styles: Styles
    analysis: Analysis
    editable: EditableCosts | None
    choice: Choice | None
    row: int = 0

    def paragraph(self, text: str, style: str = "text", size: float = 1) -> None:
        self.sheet.merge_range(self.row, 0, self.row, _WIDTH, "", self.styles[style])
        self.sheet.write_string(self.row, 0, text, self.styles[style])
        widths = map(cell_len, self.sheet.voice(text).split("\n"))
        lines = sum(math.ceil(width * size / _CHARACTERS_PER_LINE) for width in widths)
        self.sheet.set_row(self.row, min(400, 15 * size * max(lines, 1) + 5))
        self.row += 1

    def heading(self, title: str) -> None:
        self.row += 1
        self.paragraph(title, "heading", 1.2)

    def options(self, title: str, rules: Sequence[tuple[Cell, Measured]]) -> None:
        self.heading(title)
        figures = [
            LiveFigures(measured, self.analysis.words, self.editable) for _, measured in rules
        ]
        names = [*decide.COUNTS, "precision", *(n for n in decide.MONEY if n in figures[0].values)]
        columns = figure_columns(names, self.analysis.goal, self.analysis.words)
        self.sheet.set_row(self.row, 32)
        self.sheet.write_string(self.row, 0, msg("Rule"), self.styles["left header"])
        for place, label in enumerate([msg("Threshold"), *(column.label for column in columns)], 1):
            self.sheet.write_string(self.row, place, label, self.styles["header"])
        for (name, measured), own in zip(rules, figures, strict=True):
            self.row += 1
            text = (
                msg("{name} ({detail})", name=name.text, detail=name.detail)
                if name.detail
                else name.text
            )
            self.sheet.write_string(self.row, 0, text, self.styles["text"])
            if self.choice is not None and name is _THIS:
                self.choice.write_label(self.sheet, self.row, 1)
                for place, column in enumerate(columns, 2):
                    self.choice.write_figure(self.sheet, self.row, place, column.slot)
                continue
            if (rule := measured.rule) is not None:
                only = rule.only_threshold
                is_number = only is not None and math.isfinite(only)
                write_threshold(
                    self.sheet,
                    self.styles,
                    self.row,
                    1,
                    rule.threshold if is_number else rule.label,
                )
            for place, column in enumerate(columns, 2):
                own.write(self.sheet, self.styles, self.row, place, column.slot)
        note = joined(
            [
                msg("{clause}.", clause=rules[0][1].rows.source),
                baseline_note(columns, self.analysis.words),
            ]
        )
        self.sheet.write_string(self.row + 1, 0, note, self.styles["note"])
        self.row += 2


def write_summary(
    sheet: Any,
    styles: Styles,
    analysis: Analysis,
    editable: EditableCosts | None,
    choice: Choice | None,
) -> None:
    sheet.hide_gridlines(2)
    sheet.set_column(0, 0, 30)
    sheet.set_column(1, _WIDTH, 13)
    sheet.set_landscape()
    sheet.fit_to_pages(1, 0)
    writer = _Writer(sheet, styles, analysis, editable, choice)

    writer.paragraph(memo.title(analysis), "title", 1.6)
    sentence = decide.sentence(analysis)
    writer.paragraph(sentence, "lead", 1.3)
    if choice is not None:
        sheet.write_formula(writer.row - 1, 0, choice.sentence_formula, styles["lead"], sentence)
        choice.write_input(sheet)
        writer.row += 1
    if by_segment := segment_options(analysis):
        writer.options(msg("Thresholds by segment"), by_segment)
    others = [(Cell(name), each) for name, each in decide.baselines(analysis).items()]
    writer.options(msg("Against the alternatives"), [(_THIS, analysis.measured), *others])
    if len(shortlist := decide.shortlist_options(analysis)) > 1:
        writer.options(msg("Shortlist"), shortlist)
    remarks = [b.text for b in memo.memo(analysis) if isinstance(b, Text) and b.tone != "lead"]
    for title, lines in (
        (msg("At the analyst's threshold and costs"), remarks),
        (msg("Assumptions"), memo.assumptions(analysis)),
        (msg("Caveats"), memo.caveats(analysis)),
    ):
        writer.heading(title)
        for line in lines:
            writer.paragraph(line)
