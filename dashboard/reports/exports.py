"""Each export, by its suffix. A format's libraries load only when it is asked for."""

from collections.abc import Iterable
from pathlib import Path

from dashboard.analysis.analysis import Analysis
from metrics_core import InputError

SUFFIXES = (".json", ".csv", ".xlsx", ".html")


def check_suffix(suffix: str, allowed: tuple[str, ...] = SUFFIXES) -> None:
    if suffix.lower() not in allowed:
        kind = f'"{suffix}" file' if suffix else "file with no suffix"
        raise InputError(f"Cannot write a {kind} here. Use {', '.join(allowed)}.")


def check_outputs(paths: Iterable[Path], allowed: tuple[str, ...]) -> None:
    for path in paths:
        check_suffix(path.suffix, allowed)


def export(
    analysis: Analysis,
    suffix: str,
    *,
    step: float | None = None,
    every: bool = False,
    trust: bool = False,
) -> bytes:
    """`step` and `every` shape the table. `trust` adds the slower estimates to the JSON."""
    check_suffix(suffix)
    suffix = suffix.lower()
    if suffix == ".json":
        from dashboard.reports.point import point_text

        return point_text(analysis, trust=trust).encode()
    if suffix == ".html":
        from dashboard.reports.html_report import report

        return report(analysis, step=step, every=every).encode()
    if suffix == ".csv":
        from dashboard.reports.csv_files import table_csv

        return table_csv(analysis, analysis.tables(step=step, every=every))
    from dashboard.reports.excel.workbook import workbook

    return workbook(analysis, step=step, every=every)
