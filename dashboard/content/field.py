"""What a wording adds: score bands, likelihood ratios, or the DET curve."""

import math
from collections.abc import Callable
from dataclasses import replace
from statistics import NormalDist

import numpy as np

from dashboard.analysis.analysis import Analysis
from dashboard.content.blocks import (
    Block,
    Cell,
    Charts,
    Column,
    Section,
    Table,
    Text,
    name_column,
    text_row,
)
from dashboard.content.chart import COST, MUTED, NEGATIVE, POSITIVE, Axis, Chart, Series
from dashboard.content.figures import DIAGNOSTIC, as_list
from metrics_core import METRICS, Counts, Sweep
from metrics_core import text as show
from metrics_core.arrays import Floats, Numbers
from metrics_core.counting import ratio
from metrics_core.language import joined, msg

_BANDS = 10
_DET_TICKS = (*(10.0**power for power in range(-9, 0)), 0.5, 0.9)
# The share of an axis that a tick's label needs.
_TICK_ROOM = 0.14


def field_sections(analysis: Analysis, stops: Floats | None = None) -> list[Section]:
    """Nothing for the default wording, nor for data that lack some cell of the matrix.

    With the thresholds of a slider's `stops`, the figures follow that slider.
    """
    adds = analysis.words.field.adds if analysis.words.has_all_cells else ()
    return [_ADDITIONS[name](analysis, stops) for name in adds]


def separation_line(sweep: Sweep) -> str:
    return joined([_ks_and_gini(sweep), _equal_error(sweep)])


def _ks_and_gini(sweep: Sweep) -> str:
    gini = show.area(sweep.gini)
    if math.isnan(sweep.ks):
        return msg("Gini {gini}.", gini=gini)
    return msg("KS {ks}; Gini {gini}.", ks=show.area(sweep.ks), gini=gini)


def _equal_error(sweep: Sweep) -> str:
    if math.isnan(sweep.eer):
        return ""
    return msg("Equal error rate (EER) {eer}.", eer=show.share(sweep.eer))


def score_bands(analysis: Analysis) -> tuple[list[str], Counts]:
    """Tenths of the cases, strictest first. `tp` and `fp` are each band's own, not cumulative."""
    rows = analysis.reported_on
    sweep, outline = rows.sweep, rows.sweep.outline
    reach = rows.goal.outcome(outline.totals).planned.counts.flag_rate
    nearest = np.abs(reach[:, None] - np.arange(1, _BANDS) / _BANDS).argmin(axis=0)
    edges = [outline[i].threshold() for i in np.unique(nearest) if 0 < i < len(outline) - 1]
    ends = [sweep.nothing.threshold(), *edges, sweep.everything.threshold()]
    running = rows.goal.outcome(sweep.exact_at(ends).cuts_at(ends).totals).planned.counts
    names = list(map(_band_name, ends, ends[1:]))
    return names, Counts(np.diff(running.tp), np.diff(running.fp), 0, 0)


def _band_name(strict: float, loose: float) -> str:
    """A band takes in its loose end, as a threshold does."""
    within, beyond = ("≥", "<") if strict > loose else ("≤", ">")
    limits = [
        f"{sign}\N{NBSP}{show.threshold(end)}"
        for end, sign in sorted([(strict, beyond), (loose, within)])
        if math.isfinite(end)
    ]
    return joined(limits, ", ") or msg("Every score")


def band_figures(analysis: Analysis, bands: Counts) -> dict[Column, Numbers]:
    """Each column's slot is its unit."""
    words, sizes = analysis.words, bands.flagged
    cases = msg("{label}{per}", label=show.capital(words.cases), per=words.per_period)
    return {
        Column(cases, slot="count"): sizes,
        Column(msg("Share of all"), slot="share"): ratio(sizes, sizes.sum()),
        Column(msg("Goods"), slot="count"): bands.fp,
        Column(msg("Bads"), slot="count"): bands.tp,
        Column(msg("Bad rate"), slot="share"): bands.precision,
        Column(msg("Share of all bads"), slot="share"): ratio(bands.tp, bands.tp.sum()),
    }


def _score_band_section(analysis: Analysis, stops: Floats | None) -> Section:
    rows, (names, bands) = analysis.reported_on, score_bands(analysis)
    figures = band_figures(analysis, bands)
    texts = [
        map(show.share if column.slot == "share" else show.count, as_list(values))
        for column, values in figures.items()
    ]
    heads = [name_column(analysis.words.score), *(Column(column.label) for column in figures)]
    caption = msg(
        "Riskiest first. Each band stands alone: the figures are not cumulative. {source}.",
        source=rows.source,
    )
    table = Table(heads, [text_row(*row) for row in zip(names, *texts, strict=True)], caption)
    return Section(msg("By score band"), [Text(_ks_and_gini(rows.sweep)), table])


def _likelihood_section(analysis: Analysis, stops: Floats | None) -> Section:
    words, counts, rows = analysis.words, analysis.measured.outcome.planned.counts, []
    for name in DIAGNOSTIC:
        metric, (shown,) = METRICS[name], words.figures(name, [counts.metric(name)])
        span = show.metric_range(metric, *analysis.intervals.get(name, (math.nan, math.nan)))
        cells = {name: shown, f"{name}_range": span or "–"}
        figures = (Cell(text, slot="" if stops is None else slot) for slot, text in cells.items())
        rows.append(text_row(metric.label, *figures))
    heads = [
        name_column(msg("Measure")),
        Column(msg("Estimate")),
        Column(msg("95% confidence interval")),
    ]
    caption = msg(
        "{rule}. {source}. The predictive values hold at a prevalence of {prevalence}; the "
        "likelihood ratios do not depend on it.",
        rule=words.rule(analysis.decision.rule) if stops is None else msg("This choice"),
        source=analysis.reported_on.source,
        prevalence=show.share(counts.prevalence),
    )
    return Section(msg("Diagnostic accuracy"), [Table(heads, rows, caption)])


def _probit(shares: Numbers) -> Floats:
    """NaN at 0 and at 1, which normal axes cannot show."""
    deviate = NormalDist().inv_cdf
    return np.array([deviate(share) if 0 < share < 1 else np.nan for share in as_list(shares)])


def _det_ticks(low: float, high: float) -> list[tuple[float, str]]:
    """From the lowest rate up, as many as have room."""
    ticks: list[tuple[float, str]] = []
    for at, share in zip(_probit(_DET_TICKS).tolist(), _DET_TICKS, strict=True):
        if at >= (ticks[-1][0] + _TICK_ROOM * (high - low) if ticks else low):
            ticks.append((at, show.share(share)))
    return ticks


def det_chart(analysis: Analysis, stops: Floats | None) -> Chart:
    """On normal axes, where two normal classes give a straight line."""
    sweep, here = analysis.reported_on.sweep, analysis.measured.outcome.measured.counts
    counts = sweep.outline.counts

    def axis(name: str) -> Axis:
        rates = counts.metric(name)
        least = 10.0 ** math.floor(math.log10(rates[rates > 0].min(initial=0.01)))
        most = min(max(0.6, here.metric(name)), 1 - 1e-9)
        low, high = _probit([least, most]) + np.array([-0.1, 0.1])
        return Axis(
            METRICS[name].label,
            (low, high),
            ticks=_det_ticks(low, high),
            is_square=True,
            has_hover=False,
        )

    x, y = axis("fpr"), axis("fnr")

    def dot(name: str, fpr: Numbers, fnr: Numbers, colour: str) -> Series:
        # A rate of 0 is drawn at the edge.
        assert x.range and y.range
        at = [np.fmax(_probit(rate), on[0]) for rate, on in ((fpr, x.range), (fnr, y.range))]
        return Series(name, at[0], at[1], colour, "dots")

    label = analysis.decision.rule.label
    chosen = dot(msg("Threshold {threshold}", threshold=label), here.fpr, here.fnr, COST)
    if stops is not None:
        along = sweep.exact_at(stops).at(stops)
        chosen = dot(msg("This choice"), along.fpr, along.fnr, COST)
        assert x.range
        is_in_sight = (along.fpr < 1) & (along.fnr < 1) & (chosen.x <= x.range[1])
        chosen = replace(
            chosen, x=np.where(is_in_sight, chosen.x, np.nan), style="marker", has_marker=True
        )
    series = [
        chosen,
        Series("", _probit(counts.fpr), _probit(counts.fnr), POSITIVE),
        Series("", [-6, 6], [-6, 6], MUTED, "dash"),
    ]
    if not math.isnan(sweep.eer):
        series.append(dot(msg("Equal error rate"), sweep.eer, sweep.eer, NEGATIVE))
    return Chart(msg("DET curve"), x, y, series, key="" if stops is None else "det")


def _det_section(analysis: Analysis, stops: Floats | None) -> Section:
    rows = analysis.reported_on
    note = msg(
        "Both axes are on the normal scale. Lower and further left is better. Measured on {rows}.",
        rows=rows.name,
    )
    blocks: list[Block] = [Text(_equal_error(rows.sweep)), Charts([det_chart(analysis, stops)])]
    return Section(msg("Detection error trade-off"), [*blocks, Text(note, "note")])


_ADDITIONS: dict[str, Callable[[Analysis, Floats | None], Section]] = {
    "score_bands": _score_band_section,
    "likelihood_ratios": _likelihood_section,
    "det_curve": _det_section,
}
