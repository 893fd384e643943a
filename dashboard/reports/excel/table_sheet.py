"""A sheet with a threshold table. Where the costs can be edited, its money is in formulas."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from xlsxwriter.utility import xl_range_abs, xl_rowcol_to_cell

from dashboard.analysis.analysis import Analysis
from dashboard.content.assumptions import reading_line
from dashboard.content.editable_costs import EditableCosts
from dashboard.content.figures import sums
from dashboard.content.threshold_table import table_columns, table_measured, table_note
from dashboard.reports.excel.choice import Choice
from dashboard.reports.excel.live_costs import cost_cells
from dashboard.reports.excel.styles import Styles, threshold_cell, write_figure, write_threshold
from metrics_core.decisions import ThresholdTable, stacked_columns
from metrics_core.language import msg

FIRST_ROW = 6
_PLACES = 8
_CELLS = {
    "caught": msg("caught"),
    "false_alarms": msg("false alarms"),
    "missed": msg("missed"),
    "cleared": msg("cleared"),
}
# The highlight and the charts' bars look for this sign.
_CHOSEN, _BEST = "◀ " + msg("chosen"), "◀ " + msg("best row")


class TableSheet:
    def __init__(
        self,
        sheet: Any,
        styles: Styles,
        analysis: Analysis,
        tables: Sequence[ThresholdTable],
        editable: EditableCosts | None,
        choice: Choice | None = None,
    ) -> None:
        self.sheet, self.styles, self.analysis = sheet, styles, analysis
        self.table = table = stacked_columns(tables)
        self.editable, self.choice = editable, choice
        self.baseline = analysis.chosen_on.measure_baseline().outcome.planned.counts
        money = [sums(table_measured(analysis, each), analysis.words) for each in tables]
        planned = "projected_" if analysis.goal.is_projected else ""
        self.labels = {c.slot: c.label for c in table_columns(analysis) if c.slot != "in_file"}
        self.labels = {
            **dict(list(self.labels.items())[: 4 + analysis.goal.has_band]),
            **({"cleared": msg("Cleared")} if analysis.words.has_labels else {}),
            **self.labels,
        }
        names = {"extra": "extra_alerts_per_catch"}
        self.values = {slot: table[planned + names.get(slot, slot)] for slot in self.labels}
        for slot in self.labels.keys() & money[0].keys():
            self.values[slot] = np.concatenate([each[slot] for each in money])
        for name in _CELLS if planned and analysis.words.has_labels else ():
            self.labels[f"measured_{name}"] = msg("In the file: {figure}", figure=_CELLS[name])
            self.values[f"measured_{name}"] = table[name]
        for name in (
            n for n in ("precision", "recall") if n in self.labels and f"{planned}{n}_low" in table
        ):
            for end, word in (
                ("low", msg("{figure}: likely from")),
                ("high", msg("{figure}: likely to")),
            ):
                self.labels[f"{name}_{end}"] = word.format(figure=self.labels[name])
                self.values[f"{name}_{end}"] = table[f"{planned}{name}_{end}"]
        self.threshold_place = int("segment" in table)
        self.places = {s: place for place, s in enumerate(self.labels, self.threshold_place + 1)}
        self.size = len(table["threshold"])
        self.last_row = FIRST_ROW + self.size - 1
        self.allowed = table.get("allowed", np.ones(self.size, bool))
        self.is_chosen = table.get("chosen", np.zeros(self.size, bool))
        if choice is not None:
            self.is_chosen = np.arange(self.size) == choice.start
        self.note = max(self.places.values()) + 1
        self.rank = self.note + 2

    @property
    def best(self) -> int:
        """The first allowed row with the greatest saving, as the sheet's formulas find it."""
        return int(np.argmax(np.where(self.allowed, self.values["saving"].round(_PLACES), -np.inf)))

    def column(self, place: int) -> str:
        return f"'{self.sheet.name}'!{xl_range_abs(FIRST_ROW, place, self.last_row, place)}"

    @property
    def best_formula(self) -> str:
        return f"MATCH(MAX({self.column(self.rank)}),{self.column(self.rank)},0)"

    def write(self) -> None:
        sheet, styles, analysis = self.sheet, self.styles, self.analysis
        sheet.set_column(0, self.note - 1, 12.5)
        sheet.set_column(self.note, self.note + 1, 17, styles["indented"])
        sheet.set_landscape()
        # The columns after the money are for the screen: on paper they would shrink the rest.
        printed = max(
            place
            for slot, place in self.places.items()
            if not slot.startswith("measured") and not slot.endswith(("_low", "_high"))
        )
        sheet.print_area(0, 0, self.last_row, printed)
        sheet.fit_to_pages(1, 0)
        sheet.repeat_rows(FIRST_ROW - 1)
        sheet.freeze_panes(FIRST_ROW, self.threshold_place + 1)
        sheet.set_row(FIRST_ROW - 1, 46)
        sheet.write_string(3, 0, table_note(analysis), styles["note"])
        sheet.write_string(4, 0, reading_line(analysis.sweep), styles["note"])
        if not self.editable:
            sheet.write_string(
                0,
                0,
                msg("The costs are fixed here.") if analysis.goal.costs else "",
                styles["bold"],
            )
            sheet.write_string(1, 0, msg("The goal and its assumptions are on the Summary sheet."))
        if self.threshold_place:
            sheet.write_string(FIRST_ROW - 1, 0, msg("Segment"), styles["left header"])
        for place, label in enumerate(
            [msg("Threshold"), *self.labels.values()], self.threshold_place
        ):
            sheet.write_string(FIRST_ROW - 1, place, label, styles["header"])
        sheet.write_string(FIRST_ROW - 1, self.note, msg("Note"), styles["indented header"])
        for index in range(self.size):
            self._write_row(index)
        marks = self.note + 1 if self.editable else self.note
        mark = xl_rowcol_to_cell(FIRST_ROW, self.note if self.choice else marks, col_abs=True)
        marked = {"criteria": f'=LEFT({mark},1)="◀"'}
        sheet.conditional_format(
            FIRST_ROW,
            0,
            self.last_row,
            marks,
            {"type": "formula", "format": styles["best"], **marked},
        )
        if self.editable:
            self._write_best()

    def _write_row(self, index: int) -> None:
        sheet, styles, row = self.sheet, self.styles, FIRST_ROW + index
        if self.threshold_place:
            sheet.write_string(row, 0, self.table["segment"][index])
        threshold = float(self.table["threshold"][index])
        write_threshold(sheet, styles, row, self.threshold_place, threshold)
        formulas = self._formulas(row) if self.editable else {}
        for slot, place in self.places.items():
            value = float(self.values[slot][index])
            if slot in formulas and not np.isnan(value):
                sheet.write_formula(row, place, f"={formulas[slot]}", styles.of(slot, value), value)
            else:
                write_figure(sheet, styles, row, place, slot, value)
        other = " " if self.allowed[index] else msg("not allowed")
        note = _CHOSEN if self.is_chosen[index] else other
        if self.choice is None:
            sheet.write_string(row, self.note, note)
        else:
            texts = ",".join(map(sheet.literal, (_CHOSEN, other)))
            formula = f"=IF({self.choice.picked}={index + 1},{texts})"
            sheet.write_formula(row, self.note, formula, None, note)

    def _formulas(self, row: int) -> dict[str, str]:
        at = {slot: xl_rowcol_to_cell(row, place) for slot, place in self.places.items()}
        costs, old = self.analysis.goal.costs, self.baseline
        first, second = cost_cells(self.sheet)
        assert costs is not None

        def more(slot: str, before: float) -> str:
            return f"({at[slot]}-{float(before)!r})" if before else at[slot]

        caught, alarms = more("caught", old.tp), more("false_alarms", old.fp)
        if costs.acting:
            prevented = f"{first}*{costs.acting.effectiveness!r}"
            return {
                "spent": f"{at['alerts']}*{second}",
                "loss_prevented": f"{at['caught']}*{prevented}",
                "saving": f"{caught}*{prevented}-{more('alerts', old.flagged)}*{second}",
            }
        cost = f"{at['missed']}*{first}+{at['false_alarms']}*{second}"
        saving = f"{caught}*{first}-{alarms}*{second}"
        if costs.tp.fixed:
            cost += f"+{at['caught']}*({costs.tp.fixed!r})"
            saving += f"-{caught}*({costs.tp.fixed!r})"
        if costs.tn.fixed:
            cost += f"+{at['cleared']}*({costs.tn.fixed!r})"
            saving += f"+{alarms}*({costs.tn.fixed!r})"
        return {"cost": f"-({cost})" if self.analysis.words.is_profit else cost, "saving": saving}

    def _write_best(self) -> None:
        """A hidden column holds the allowed savings, rounded so that near ties count as ties."""
        sheet, best = self.sheet, self.best
        sheet.set_column(self.rank, self.rank, None, None, {"hidden": True})
        sheet.write_string(
            FIRST_ROW - 1, self.note + 1, msg("For your costs"), self.styles["indented header"]
        )
        sheet.write_formula(0, self.rank, f"={self.best_formula}", None, best + 1)
        winner = xl_rowcol_to_cell(0, self.rank, row_abs=True, col_abs=True)
        for index in np.flatnonzero(self.allowed).tolist():
            row, value = FIRST_ROW + index, round(float(self.values["saving"][index]), _PLACES)
            saving = xl_rowcol_to_cell(row, self.places["saving"])
            sheet.write_formula(row, self.rank, f"=ROUND({saving},{_PLACES})", None, value)
            mark = f'=IF({winner}={index + 1},{sheet.literal(_BEST)}," ")'
            sheet.write_formula(row, self.note + 1, mark, None, _BEST if index == best else " ")

    def write_inputs(self, exact: "TableSheet") -> None:
        """The two costs, and the true best threshold for them from the sheet that has them all."""
        assert self.editable is not None
        sheet, styles = self.sheet, self.styles
        for row, (cost, floor) in enumerate(
            zip(self.editable.inputs, self.editable.floors, strict=True)
        ):
            sheet.write_string(row, 0, cost.label, styles["bold"])
            sheet.write_number(row, 2, cost.value, styles["input"])
            sheet.data_validation(
                row, 2, row, 2, {"validate": "decimal", "criteria": ">", "value": floor}
            )
        sheet.write_string(
            0,
            3,
            " " + msg("Change the yellow cells: the money and the best row follow."),
            styles["note"],
        )
        sheet.write_string(2, 0, msg("Best threshold for them"), styles["bold"])
        found = threshold_cell(float(exact.table["threshold"][exact.best]))
        sheet.write_formula(
            2,
            2,
            f"=INDEX({exact.column(exact.threshold_place)},{exact.best_formula})",
            styles["best"],
            found,
        )
        if exact is not self:
            where = " " + msg(
                'From the sheet "{name}", which has every threshold that can be best.',
                name=exact.sheet.name,
            )
            sheet.write_string(2, 3, where, styles["note"])
