"""The report's charts as Plotly figures."""

from dataclasses import replace

from plotly.graph_objects import Figure

from dashboard.analysis.analysis import Analysis
from dashboard.content.blocks import charts_in
from dashboard.content.chart import Series
from dashboard.reports.html_report import details
from dashboard.web.explorer import build_explorer, slider_threshold


def notebook_figures(analysis: Analysis) -> dict[str, Figure]:
    threshold = slider_threshold(analysis)
    explorer = build_explorer(analysis, extra=[threshold])
    stop = explorer.index(threshold)
    figures = {}
    for chart in [*explorer.charts, *charts_in(details(analysis))]:
        marks = [
            Series("", [series.x[stop]], [series.y[stop]], series.colour, "dots")
            for series in chart.series
            if series.has_marker
        ]
        if chart.title not in figures:
            marked = replace(chart, series=[*chart.series, *marks])
            figures[chart.title] = Figure(marked.figure(standalone=True))
    return figures
