"""A chart, and its form as a Plotly figure. Building one does not import Plotly."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from html import escape
from typing import Any, Literal

import numpy as np

from metrics_core.arrays import Numbers
from metrics_core.language import styled

# Hues after Okabe and Ito's colour-blind palette, at a lightness that suits light and dark.
POSITIVE = "#2b83d6"
NEGATIVE = "#e08a00"
PRECISION = "#12a07a"
COST = "#a06cd5"
MUTED = "#8a8f98"
ALLOWED = "rgba(18,160,122,0.14)"
GOOD = "rgba(43,131,214,0.2)"
MODELS = (POSITIVE, NEGATIVE, PRECISION, "#cc79a7", "#56b4e9", "#d55e00", COST, MUTED)

# Fixed, so that the explorer can place markers without asking Plotly where things are.
MARGIN = {"l": 50, "r": 14, "t": 6, "b": 38}
_GRID = "rgba(128,128,128,0.18)"


@dataclass(frozen=True)
class Axis:
    title: str = ""
    range: tuple[float, float] | None = None
    kind: Literal["number", "share", "log", "date"] = "number"
    ticks: Sequence[tuple[float, str]] = ()
    from_zero: bool = False
    # Whether it is as long as the other axis, as an ROC curve's is.
    is_square: bool = False
    # False where the plotted values are not those that the ticks name.
    has_hover: bool = True


@dataclass(frozen=True, eq=False)
class Series:
    name: str
    x: Numbers
    y: Numbers
    colour: str
    style: Literal["line", "dash", "steps", "bars", "points", "dots", "band", "wide", "marker"] = (
        "line"
    )
    # An interval around each point; a band has only these.
    low: Numbers = None
    high: Numbers = None
    # One point per slider stop, which a marker follows.
    has_marker: bool = False


@dataclass(frozen=True)
class Mark:
    """A labelled point, which a page lays over a chart whose axes have ranges."""

    label: str
    x: float
    y: float
    is_today: bool = False


@dataclass(frozen=True, eq=False)
class Chart:
    title: str
    x: Axis
    y: Axis
    series: Sequence[Series]
    # Stretches of the x axis that the requirements allow.
    allowed: Sequence[tuple[float, float]] = ()
    # The stretch of the x axis that the data cannot tell from the best.
    good: tuple[float, float] | None = None
    # The explorer's name for it. Its x axis is the slider's where `follows_slider`.
    key: str = ""
    follows_slider: bool = False
    marks: Sequence[Mark] = ()

    @property
    def is_square(self) -> bool:
        return self.x.is_square

    def figure(self, *, standalone: bool = False) -> dict[str, Any]:
        """A page gives the title and the legend in HTML; a standalone figure has its own."""
        layout: dict[str, Any] = {
            "xaxis": _axis(self.x),
            "yaxis": _axis(self.y),
            "barmode": "overlay",
            "bargap": 0.08,
            "showlegend": standalone,
        }
        if not self.x.has_hover:
            layout["hovermode"] = False
        # On a page, the explorer shades its own charts.
        if standalone or not self.key:
            layout["shapes"] = [_shade(*ends, ALLOWED) for ends in self.allowed]
            layout["shapes"] += [_shade(*self.good, GOOD)] if self.good else []
        if standalone:
            layout |= {"title": {"text": _inert(self.title)}, "template": "plotly_white"}
            if self.is_square:
                layout["xaxis"] |= {"constrain": "domain"}
                layout["yaxis"] |= {"constrain": "domain", "scaleanchor": "x"}
        else:
            clear = "rgba(0,0,0,0)"
            layout |= {"margin": MARGIN, "paper_bgcolor": clear, "plot_bgcolor": clear}
        return {"data": [_trace(series) for series in self.series], "layout": layout}


def _inert(text: str) -> str:
    """Plotly runs links and styles in its labels."""
    return styled(text, partial(escape, quote=False))


def _values(values: Numbers) -> list[Any]:
    array = np.asarray(values)
    if array.dtype.kind in "UO":
        return [_inert(str(value)) for value in array]
    finite = array[np.isfinite(array)].astype(np.float64)
    # Seven digits of the largest value are finer than a pixel.
    size = np.abs(finite).max() if finite.size else 0
    rounded = np.round(array.astype(np.float64), 7 - int(np.clip(np.log10(size or 1), -290, 290)))
    return np.where(np.isfinite(rounded), rounded, None).tolist()  # type: ignore[call-overload,no-any-return]


def _axis(axis: Axis) -> dict[str, Any]:
    spec: dict[str, Any] = {
        "title": {"text": _inert(axis.title), "standoff": 4, "font": {"size": 12}},
        "gridcolor": _GRID,
        "zerolinecolor": _GRID,
        "fixedrange": True,
        "type": axis.kind if axis.kind in ("log", "date") else "linear",
    }
    if axis.range:
        spec["range"] = list(axis.range)
    if axis.kind == "share":
        spec |= {"tickformat": ".3~%", "hoverformat": ".1%"}
    if axis.kind == "date":
        spec |= {"nticks": 4, "tickangle": 0}
    elif axis.from_zero:
        spec["rangemode"] = "tozero"
    if axis.kind == "log":
        spec |= {"dtick": 1, "tickformat": ",~r"}
    if axis.ticks:
        spec["tickvals"] = [position for position, _ in axis.ticks]
        spec["ticktext"] = [_inert(label) for _, label in axis.ticks]
        spec["tickangle"] = 0
    return spec


def _trace(series: Series) -> dict[str, Any]:
    x, colour = _values(series.x), series.colour
    trace: dict[str, Any] = {"name": _inert(series.name), "showlegend": bool(series.name)}
    if series.style == "band":
        outline = {"x": x + x[::-1], "y": _values(series.low) + _values(series.high)[::-1]}
        fill = {"fill": "toself", "fillcolor": colour, "opacity": 0.2, "connectgaps": True}
        return trace | outline | fill | {"mode": "none", "hoverinfo": "skip"}
    trace |= {"x": x, "y": _values(series.y)}
    if series.low is not None:
        trace["error_y"] = {
            "array": _values(series.high - series.y),
            "arrayminus": _values(series.y - series.low),
            "color": colour,
            "thickness": 1,
            "width": 0,
        }
    if series.style == "marker":
        # Only the explorer's marker shows it.
        return trace | {"visible": False}
    if series.style == "bars":
        return trace | {"type": "bar", "marker": {"color": colour}, "opacity": 0.65}
    mode = {"points": "lines+markers", "dots": "markers"}.get(series.style, "lines")
    line: dict[str, Any] = {
        "dash": {"dash": "dot", "width": 1.5},
        "steps": {"shape": "hv"},
        "wide": {"width": 11, "color": "rgba(18,160,122,0.25)"},
    }.get(series.style, {})  # type: ignore[assignment]
    style = {"line": {"color": colour, "width": 2} | line, "marker": {"color": colour, "size": 7}}
    return trace | style | {"mode": mode}


def _shade(start: float, end: float, colour: str) -> dict[str, Any]:
    box = {"x0": start, "x1": end, "y0": 0, "y1": 1, "yref": "paper"}
    return {"type": "rect", "fillcolor": colour, "line": {"width": 0}, "layer": "below", **box}
