"""Warnings about the data, each with its remedy."""

import numpy as np

from metrics_core.counting.sweep import Sweep
from metrics_core.decisions.sample_checks import cut_off_at
from metrics_core.language import msg, nmsg
from metrics_core.provenance.about import Notice

FEW_ROWS = 50


def one_class_warning(sweep: Sweep) -> Notice | None:
    about = sweep.about
    if sweep.absent_class is None or about.alert_log or not about.has_labels:
        return None
    return Notice(
        "one_class",
        f'{"Every" if sweep.positive_rows else "No"} row is "{about.positive}", so no '
        "threshold can be judged. Check the label column, and add cases of the other class.",
    )


def data_warnings(sweep: Sweep) -> tuple[Notice, ...]:
    about, auc = sweep.about, sweep.roc_auc
    positives, negatives = sweep.positive_rows, sweep.negative_rows
    found: dict[str, str] = {}
    if one_class := one_class_warning(sweep):
        found[one_class.code] = one_class.message
    elif about.has_labels and min(positives, negatives) < FEW_ROWS:
        count = min(positives, negatives)
        code, cases = "few_negatives", nmsg("negative case", "negative cases", count)
        if positives <= negatives:
            code, cases = "few_positives", nmsg("positive case", "positive cases", count)
        few = nmsg("There is only {n} {cases}", "There are only {n} {cases}", count, cases=cases)
        found[code] = msg(
            "{few}, so the figures will move a lot on new data. Label more cases before relying "
            "on them.",
            few=few if count else msg("There are no {cases}", cases=cases),
        )
    if auc < 0.4:
        other = msg("higher") if about.lower_is_positive else msg("lower")
        found["low_auc"] = msg(
            "AUC is {auc:.2f}, worse than chance: the scores point the other way. Check "
            'that "{positive}" is the positive class, and whether {other} scores mean '
            "positive.",
            auc=auc,
            positive=about.positive,
            other=other,
        )
    if auc >= 0.9995 and min(positives, negatives) >= 10:
        found["perfect_separation"] = msg(
            "The scores separate the classes almost perfectly. Check that the label is not "
            "the model's own prediction, and that these rows did not train the model."
        )
    if (edge := cut_off_at(sweep)) is not None:
        found["maybe_alert_log"] = msg(
            "The scores stop abruptly at {edge:.3g}. If the file holds only flagged cases, "
            "say so (on the Data page, or with --alert-log): otherwise the share caught is "
            "overstated.",
            edge=edge,
        )
    share = _largest_tie(sweep) / sweep.rows
    if share >= 0.25 and sweep.rows >= 20:
        found["heavy_ties"] = msg(
            "{share:.0%} of the rows share one score, and no threshold can part them. If "
            "the scores were rounded, export them with more digits.",
            share=share,
        )
    return (*about.warnings, *(Notice(code, message) for code, message in found.items()))


def _largest_tie(sweep: Sweep) -> int:
    """The most rows at one score, looking at each class's commonest."""
    sides = [s for s in (sweep.positive, sweep.negative) if len(s) and s.running_rows is not None]
    if not sides:
        return 1
    keys = np.array([side.keys[np.argmax(np.diff(side.rows(slice(None))))] for side in sides])
    through, before = sweep.cuts_at_keys(keys), sweep.cuts_at_keys(np.nextafter(keys, -np.inf))
    positive, negative = sweep.positive, sweep.negative
    tied = positive.rows(through.positives) - positive.rows(before.positives)
    return int(np.max(tied + negative.rows(through.negatives) - negative.rows(before.negatives)))
