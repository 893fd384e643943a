"""What a wording adds to the workbook, as numbers."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from dashboard.analysis.analysis import Analysis
from dashboard.content import field
from dashboard.content.blocks import Section, Table, Text
from dashboard.content.chart import POSITIVE
from dashboard.content.figures import DIAGNOSTIC, as_list
from dashboard.content.stop_charts import thinned
from dashboard.reports.excel.styles import Styles, write_figure
from metrics_core import METRICS
from metrics_core.language import msg

_HEADER = 4
# A label, then each figure with the name that decides its format.
_Row = tuple[str, Sequence[tuple[str, float]]]


def write_field_sheets(
    book: Any, add: Callable[[str], Any], styles: Styles, analysis: Analysis
) -> None:
    for name, section in zip(
        analysis.words.field.adds, field.field_sections(analysis), strict=False
    ):
        sheet = add(section.title)
        heads, rows = _CONTENTS[name](analysis)
        _write(sheet, styles, section, heads, rows)
        if name == "det_curve" and rows:
            sheet.insert_chart(_HEADER, 4, _det_chart(book, sheet, heads, len(rows)))


def _write(
    sheet: Any, styles: Styles, section: Section, heads: Sequence[str], rows: Sequence[_Row]
) -> None:
    sheet.set_column(0, 0, 28)
    sheet.set_column(1, len(heads), 16)
    sheet.set_row(_HEADER, 32)
    sheet.set_landscape()
    sheet.fit_to_pages(1, 0)
    sheet.write_string(0, 0, section.title, styles["heading"])
    notes = [
        block.text for block in section.blocks if isinstance(block, Text) and block.tone != "note"
    ]
    notes += [block.caption for block in section.blocks if isinstance(block, Table)]
    for row, note in enumerate(notes, 1):
        sheet.write_string(row, 0, note, styles["note"])
    for place, head in enumerate(heads):
        sheet.write_string(_HEADER, place, head, styles["header" if place else "left header"])
    for row, (label, figures) in enumerate(rows, _HEADER + 1):
        sheet.write_string(row, 0, label)
        for place, figure in enumerate(figures, 1):
            write_figure(sheet, styles, row, place, *figure)


def _score_bands(analysis: Analysis) -> tuple[list[str], list[_Row]]:
    names, bands = field.score_bands(analysis)
    figures = field.band_figures(analysis, bands)
    rows: list[_Row] = [
        (name, [(column.slot, float(values[i])) for column, values in figures.items()])
        for i, name in enumerate(names)
    ]
    return [analysis.words.score, *(column.label for column in figures)], rows


def _likelihood_ratios(analysis: Analysis) -> tuple[list[str], list[_Row]]:
    counts, rows = analysis.measured.outcome.planned.counts, list[_Row]()
    for name in DIAGNOSTIC:
        ends = analysis.intervals.get(name, (math.nan, math.nan))
        rows.append(
            (METRICS[name].label, [(name, value) for value in (counts.metric(name), *ends)])
        )
    return [msg("Measure"), msg("Estimate"), msg("95% lower limit"), msg("95% upper limit")], rows


def _det_points(analysis: Analysis) -> tuple[list[str], list[_Row]]:
    """Those that logarithmic axes can show."""
    cuts = thinned(analysis.reported_on.sweep)
    cuts = cuts[np.flatnonzero(cuts.counts.fpr * cuts.counts.fnr > 0)]
    points = zip(
        as_list(cuts.scores), as_list(cuts.counts.fpr), as_list(cuts.counts.fnr), strict=True
    )
    rows: list[_Row] = [(repr(at), [("fpr", fpr), ("fnr", fnr)]) for at, fpr, fnr in points]
    return [msg("Threshold"), METRICS["fpr"].label, METRICS["fnr"].label], rows


def _det_chart(book: Any, sheet: Any, heads: Sequence[str], size: int) -> Any:
    x, y = ([sheet.name, _HEADER + 1, place, _HEADER + size, place] for place in (1, 2))
    chart = book.add_chart({"type": "scatter", "subtype": "straight"})
    chart.add_series({"categories": x, "values": y, "line": {"color": POSITIVE, "width": 2.25}})
    chart.set_title({"name": sheet.voice(msg("DET curve")), "name_font": {"size": 13}})
    axis = {"log_base": 10, "max": 1, "num_format": "0.0###%", "label_position": "low"}
    chart.set_x_axis({"name": sheet.voice(heads[1]), **axis})
    chart.set_y_axis({"name": sheet.voice(heads[2]), **axis})
    chart.set_legend({"none": True})
    chart.set_size({"width": 560, "height": 460})
    return chart


_CONTENTS = {
    "score_bands": _score_bands,
    "likelihood_ratios": _likelihood_ratios,
    "det_curve": _det_points,
}
