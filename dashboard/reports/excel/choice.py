"""The "my threshold" cell, and the hidden sheet in which it looks up a row of the table."""

import math
from string import Formatter
from typing import Any

import numpy as np
from xlsxwriter.utility import xl_range_abs, xl_rowcol_to_cell

from dashboard.analysis.analysis import Analysis
from dashboard.content.editable_costs import EditableCosts
from dashboard.content.effects import money_templates
from dashboard.content.figures import effects, money_texts
from dashboard.reports.excel.live_costs import LiveFigures
from dashboard.reports.excel.sheets import SUMMARY
from dashboard.reports.excel.styles import Styles, threshold_cell, write_threshold
from metrics_core import text as show
from metrics_core.counting import finite_threshold
from metrics_core.decisions import ThresholdTable, meets_limits
from metrics_core.language import joined, msg

INPUT_ROW, INPUT_COLUMN = 2, 1
# The hidden sheet's first row holds single values, and each later one a row of the table.
_PICKED, _GAIN, _LOSS, _BEFORE, _AFTER, _SAME, _MOVED, _NEAREST, _BREAKS = range(9)
_THRESHOLD, _DISTANCE, _LABEL, _SENTENCE, _ALLOWED, _FIRST_FIGURE = range(6)


class Choice:
    """Its figures are on the rows of the headline, which with a holdout are not the table's."""

    def __init__(
        self,
        sheet: Any,
        styles: Styles,
        analysis: Analysis,
        table: ThresholdTable,
        editable: EditableCosts | None,
    ) -> None:
        self.sheet, self.styles, self.analysis, self.editable = sheet, styles, analysis, editable
        self.input = sheet.cell_of(SUMMARY, xl_rowcol_to_cell(INPUT_ROW, INPUT_COLUMN, True, True))
        rule, self.thresholds = analysis.decision.rule, table.thresholds
        own = finite_threshold(analysis.sweep, rule.threshold)
        # The analyst's row, on which the cell starts.
        self.start = int(np.flatnonzero(self.thresholds == own)[0])
        self.measured = analysis.reported_on.along(rule, self.thresholds)
        self.figures = LiveFigures(self.measured, analysis.words, editable)
        self.places = {name: place for place, name in enumerate(self.figures.values, _FIRST_FIGURE)}

    @property
    def picked(self) -> str:
        """The cell that holds the picked row's number, from 1."""
        return self._single(_PICKED)

    def write(self) -> None:
        sheet, words, rule = self.sheet, self.analysis.words, self.analysis.decision.rule
        sheet.hide()
        rules = [rule.moved_to(threshold) for threshold in self.thresholds.tolist()]
        rules[self.start] = rule
        planned = self.measured.outcome.planned
        sentences = [
            joined([words.rule(r), e], ": ")
            for r, e in zip(rules, effects(planned, words), strict=True)
        ]
        if planned.costs is not None and not self.editable:
            money = money_texts(self.measured, words)["money"]
            sentences = [joined(parts) for parts in zip(sentences, money, strict=True)]
        allowed = meets_limits(self.measured.rows.goal, planned)
        for index, threshold in enumerate(self.thresholds.tolist()):
            row, distance = index + 1, abs(threshold - self.thresholds[self.start])
            write_threshold(sheet, self.styles, row, _THRESHOLD, threshold)
            sheet.write_formula(
                row, _DISTANCE, f"=ABS({threshold!r}-N({self.input}))", None, distance
            )
            sheet.write_string(row, _LABEL, rules[index].label)
            sheet.write_string(row, _SENTENCE, sentences[index])
            sheet.write_boolean(row, _ALLOWED, bool(allowed[index]))
            for name, place in self.places.items():
                self.figures.write(sheet, self.styles, row, place, name, index)
        distances = self._column(_DISTANCE)
        nearest = (
            f"IF(ISNUMBER({self.input}),MATCH(MIN({distances}),{distances},0),{self.start + 1})"
        )
        found = f"=IFERROR(MATCH({self.input},{self._column(_THRESHOLD)},0),{nearest})"
        sheet.write_formula(0, _PICKED, found, None, self.start + 1)
        texts = (
            *money_templates(words, self.analysis.goal),
            *show.currency_affixes(words.currency),
        )
        for place, text in enumerate((*texts, *self._remarks), _GAIN):
            sheet.write_string(0, place, text)

    def write_input(self, summary: Any) -> None:
        styles, (same, _, _, breaks) = self.styles, self._remarks
        summary.write_string(INPUT_ROW, 0, msg("My threshold"), styles["bold"])
        start = threshold_cell(float(self.thresholds[self.start]))
        write = summary.write_string if isinstance(start, str) else summary.write_number
        write(INPUT_ROW, INPUT_COLUMN, start, styles["input"])
        # Any other number is taken too, and picks the nearest row.
        listed = {"validate": "list", "source": f"={self._column(_THRESHOLD)}", "show_error": False}
        summary.data_validation(INPUT_ROW, INPUT_COLUMN, INPUT_ROW, INPUT_COLUMN, listed)
        remark = "&".join(
            [
                f'IF({self.input}={self._at(_THRESHOLD)},"",{self._single(_NEAREST)})',
                f"IF({self.picked}={self.start + 1},{self._single(_SAME)},{self._single(_MOVED)})",
                f'IF({self._at(_ALLOWED)},"",{self._single(_BREAKS)})',
            ]
        )
        is_allowed = meets_limits(self.measured.rows.goal, self.analysis.measured.outcome.planned)
        shown = same + ("" if is_allowed else breaks)
        summary.write_formula(INPUT_ROW, INPUT_COLUMN + 1, f"={remark}", styles["note"], shown)

    @property
    def _remarks(self) -> tuple[str, ...]:
        label = self.analysis.decision.rule.label
        remarks = (
            msg("Pick or type another: this summary and the charts follow."),
            msg("The analyst chose {threshold}.", threshold=label),
            msg("The table's nearest row is used."),
            msg("It breaks a requirement."),
        )
        return tuple(" " + remark for remark in remarks)

    @property
    def sentence_formula(self) -> str:
        if not self.editable:
            return f"={self._at(_SENTENCE)}"
        saving = self._at(self.places["saving"])
        text = f"IF({saving}<0,{self._single(_LOSS)},{self._single(_GAIN)})"
        templates = money_templates(self.analysis.words, self.analysis.goal)
        for name in sorted(
            {part[1] for t in templates for part in Formatter().parse(t) if part[1]}
        ):
            value = f"ABS({saving})" if name == "change" else self._at(self.places[name])
            text = f'SUBSTITUTE({text},"{{{name}}}",{self._money(value)})'
        return f'={self._at(_SENTENCE)}&" "&{text}'

    def write_label(self, sheet: Any, row: int, column: int) -> None:
        rule = self.analysis.decision.rule
        sheet.write_formula(row, column, f"={self._at(_LABEL)}", self.styles["right"], rule.label)

    def write_figure(self, sheet: Any, row: int, column: int, name: str) -> None:
        value = float(self.figures.values[name][self.start])
        shown = show.UNDEFINED if math.isnan(value) else "∞" if math.isinf(value) else value
        style = self.styles.of(name, np.nan_to_num(value))
        sheet.write_formula(row, column, f"={self._at(self.places[name])}", style, shown)

    def _money(self, value: str) -> str:
        """As `show.money` writes it. FIXED follows the reader's locale, where TEXT would break."""
        places = f"IF(OR(ABS({value})>=100,ROUND({value},2)=ROUND({value},0)),0,2)"
        digits = f"{self._single(_BEFORE)}&FIXED(ABS({value}),{places})&{self._single(_AFTER)}"
        return f'IF({value}<0,"-","")&{digits}'

    def _single(self, place: int) -> str:
        return f"{self.sheet.name}!{xl_rowcol_to_cell(0, place, True, True)}"

    def _column(self, place: int) -> str:
        return f"{self.sheet.name}!{xl_range_abs(1, place, len(self.thresholds), place)}"

    def _at(self, place: int) -> str:
        return f"INDEX({self._column(place)},{self.picked})"
