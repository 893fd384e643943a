"""The report's charts as Plotly figures."""

from collections.abc import Iterator
from dataclasses import replace

from plotly.graph_objects import Figure

from dashboard.analysis.analysis import Analysis
from dashboard.content.appendix import details
from dashboard.content.blocks import charts_in
from dashboard.content.chart import Chart, Series
from dashboard.content.threshold_table import segment_sections
from dashboard.web.explorer import build_explorer, slider_threshold


def notebook_figures(analysis: Analysis) -> dict[str, Figure]:
    first = _marked(analysis) if analysis.has_slider else charts_in(segment_sections(analysis))
    figures: dict[str, Figure] = {}
    for chart in [*first, *charts_in(details(analysis))]:
        if chart.title not in figures:
            figures[chart.title] = Figure(
                analysis.settings.report_voice(chart.figure(standalone=True))
            )
    return figures


def _marked(analysis: Analysis) -> Iterator[Chart]:
    """The slider's charts, with a dot where the slider stands."""
    threshold = slider_threshold(analysis)
    explorer = build_explorer(analysis, extra=[threshold])
    stop = explorer.index(threshold)
    for chart in explorer.charts:
        marks = [
            Series("", [series.x[stop]], [series.y[stop]], series.colour, "dots")
            for series in chart.series
            if series.has_marker
        ]
        yield replace(chart, series=[*chart.series, *marks])
