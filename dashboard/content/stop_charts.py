"""The five charts whose markers follow the slider."""

from dataclasses import replace

import numpy as np

from dashboard.analysis.analysis import Analysis
from dashboard.analysis.words import Words
from dashboard.content.chart import COST, MUTED, NEGATIVE, POSITIVE, PRECISION, Axis, Chart, Series
from metrics_core import Counts, Sweep
from metrics_core import text as show
from metrics_core.arrays import Bools, Floats
from metrics_core.counting import Cuts, ratio
from metrics_core.decisions import Measured
from metrics_core.language import msg

_BINS, _CURVE_POINTS = 40, 600
SHARE = (-0.02, 1.04)
RECALL = Axis(msg("Share caught (recall)"), SHARE, "share")
PRECISION_AXIS = Axis(msg("Alerts that are real"), SHARE, "share")
FPR = Axis(msg("False positive rate"), SHARE, "share", is_square=True)


def threshold_title(analysis: Analysis) -> str:
    return msg("Threshold (uneven scale)") if analysis.scale.is_stretched else msg("Threshold")


def thinned(sweep: Sweep) -> Cuts:
    """Enough cuts to draw a curve that no marker follows."""
    outline = sweep.outline
    return outline[np.unique(np.linspace(0, len(outline) - 1, _CURVE_POINTS).astype(np.int64))]


def allowed_runs(allowed: Bools) -> list[list[int]]:
    """The first and last stop of each run of allowed ones."""
    runs: list[list[int]] = (
        np.flatnonzero(np.diff(allowed, prepend=False, append=False)).reshape(-1, 2) - [0, 1]
    ).tolist()
    return runs


def good_stretch(analysis: Analysis) -> tuple[float, float] | None:
    good = None if analysis.words.has_band else analysis.good_range
    if good is None or good.strict == good.loose:
        return None
    low, high = sorted(analysis.scale.position([good.strict, good.loose]).tolist())
    return low, high


def first_curves(measured: Measured, words: Words) -> dict[str, Floats]:
    """The first chart's values, by the name of the series."""
    figures = measured.outcome.planned
    if figures.costs is None:
        return {msg("Missed"): figures.counts.fn, msg("False alarms"): figures.counts.fp}
    return {"": measured.gain if words.is_alert_log else words.total(figures.cost)}


def stop_charts(
    analysis: Analysis, positions: Floats, measured: Measured, counts: Counts, allowed: Bools | None
) -> list[Chart]:
    """Each has one entry for each of the rising `positions`.

    The `measured` figures are the rule's. `counts` are the plain threshold's, so that a band
    bends no curve.
    """
    words, scale = analysis.words, analysis.scale
    along = Axis(threshold_title(analysis), (0, 1), ticks=scale.ticks)
    runs = [] if allowed is None else allowed_runs(allowed)
    stretches = [(positions[first], positions[last]) for first, last in runs]

    def against_threshold(key: str, title: str, y: Axis, *series: Series) -> Chart:
        return Chart(title, along, y, series, allowed=stretches, key=key, follows_slider=True)

    def line(name: str, values: Floats, colour: str) -> Series:
        return Series(name, positions, values, colour, has_marker=True)

    if not words.has_labels:
        alerts = Axis(msg("Alerts{per}", per=words.per_period))
        return [
            against_threshold("alerts", msg("Alerts"), alerts, line("", counts.flagged, NEGATIVE)),
            against_threshold(
                "scores",
                msg("Scores"),
                Axis(msg("Share of the rows"), kind="share"),
                *_bars(analysis),
            ),
        ]
    if analysis.goal.costs is None:
        key, title, colours = "mistakes", msg("Mistakes"), [POSITIVE, NEGATIVE]
        y = Axis(msg("{label}{per}", label=show.capital(words.cases), per=words.per_period))
    else:
        key, colours = "saving" if words.is_alert_log else "cost", [COST]
        title = words.gain_label if words.is_alert_log else words.total_label
        label = msg("{label}{per}", label=title, per=words.per_period)
        y = Axis(
            msg("{name} ({detail})", name=label, detail=words.currency) if words.currency else label
        )
    curves = zip(first_curves(measured, words).items(), colours, strict=True)
    first = against_threshold(key, title, y, *(line(*curve, colour) for curve, colour in curves))
    shares = words.leading[:2] or ("precision", "recall")
    both = msg("Rates") if words.leading else msg("Precision and recall")
    charts = [
        replace(first, good=good_stretch(analysis)),
        against_threshold(
            "shares",
            msg("{figures} of one threshold", figures=both) if words.has_band else both,
            Axis("", SHARE, "share"),
            *(
                line(words.metric_label(name), counts.metric(name), colour)
                for name, colour in zip(shares, (PRECISION, POSITIVE), strict=True)
                if name == "precision" or not np.isnan(counts.metric(name)).all()
            ),
        ),
        against_threshold(
            "scores", msg("Scores"), Axis(msg("Share of its class"), kind="share"), *_bars(analysis)
        ),
    ]

    def curve(
        key: str, title: str, axes: tuple[Axis, Axis], model: Series, chance: list[float]
    ) -> Chart:
        series = [model, Series(msg("Chance"), [0, 1], chance, MUTED, "dash")]
        if allowed is not None and not words.has_band:
            series.append(
                Series(
                    msg("Allowed"), model.x, np.where(allowed, model.y, np.nan), PRECISION, "wide"
                )
            )
        return Chart(title, *axes, series, key=key)

    if not words.is_alert_log:
        roc = Series("", counts.fpr, counts.recall, POSITIVE, has_marker=True)
        pr = Series("", counts.recall, counts.precision, PRECISION, has_marker=True)
        prevalence = float(counts.prevalence[0])
        charts += [
            curve("roc", msg("ROC curve"), (FPR, RECALL), roc, [0, 1]),
            curve(
                "pr", msg("Precision-recall curve"), (RECALL, PRECISION_AXIS), pr, [prevalence] * 2
            ),
        ]
    return charts


def _bars(analysis: Analysis) -> list[Series]:
    edges = np.linspace(0, 1, _BINS + 1)
    thresholds = analysis.scale.score(edges)
    # The outer edges are opened, so that a score on one of them is counted.
    thresholds[[0, -1]] = -np.inf, np.inf
    counts, middles = analysis.sweep.exact_at(thresholds).at(thresholds), edges[1:] - 0.5 / _BINS
    if not analysis.words.has_labels:
        return [Series("", middles, np.abs(np.diff(counts.flag_rate)), MUTED, "bars")]
    return [
        Series(name, middles, ratio(np.abs(np.diff(flagged)), flagged.max()), colour, "bars")
        for name, flagged, colour in (
            (msg("Others"), counts.fp, NEGATIVE),
            (show.capital(analysis.words.positives), counts.tp, POSITIVE),
        )
    ]
