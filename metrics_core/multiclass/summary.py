"""A class report as plain text."""

from metrics_core.multiclass.figures import ClassFigures
from metrics_core.multiclass.matrix import AVERAGED
from metrics_core.text.formatting import first_few
from metrics_core.text.printing import aligned, number, printable

# A wider matrix wraps in a log, and then cannot be read.
_WIDEST_MATRIX = 12


def summary_text(report: ClassFigures) -> str:
    parts = [f"{report.rows:,} rows, {len(report.classes):,} classes", _per_class(report)]
    if len(report.classes) <= _WIDEST_MATRIX:
        rows = zip(report.classes, report.matrix, strict=True)
        cells = [[name, *map(number, row)] for name, row in rows]
        parts.append(aligned([["true \\ predicted", *report.classes], *cells]))
    parts.append(_overall(report))
    notes = [f"{name} leaves out {first_few(left)}." for name, left in report.left_out.items()]
    if notes:
        parts.append("\n".join(map(printable, notes)))
    return "\n\n".join(parts)


def _per_class(report: ClassFigures) -> str:
    columns = [report.per_class.metric(m, zero_division=report.zero_division) for m in AVERAGED]
    lines = [["class", *AVERAGED, "support"]]
    for name, support, *values in zip(report.classes, report.support, *columns, strict=True):
        lines.append([name, *(number(value, 4) for value in values), number(support)])
    for average in ("macro", "weighted", "micro"):
        shown = (number(report.metrics[f"{average}_{name}"], 4) for name in AVERAGED)
        lines.append([f"{average} average", *shown, number(report.support.sum())])
    return aligned(lines)


def _overall(report: ClassFigures) -> str:
    lines = []
    for name, value in report.metrics.items():
        if name.partition("_")[2] not in AVERAGED:
            interval = report.intervals.get(name)
            span = f"({interval.low:.4f} to {interval.high:.4f})" if interval else ""
            lines.append([name, number(value, 4), span])
    return aligned(lines)
