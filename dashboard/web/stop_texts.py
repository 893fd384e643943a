"""The text of every slot that follows the slider, for each of its stops."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from dashboard.analysis.analysis import Analysis
from dashboard.analysis.intervals import allowing_for_choice, threshold_intervals
from dashboard.analysis.words import Words
from dashboard.content.effects import catches, raises
from dashboard.content.figures import Texts, as_list, count_texts, effects, money_texts
from metrics_core import Counts, Rule
from metrics_core import text as show
from metrics_core.counting import Interval, finite_threshold
from metrics_core.decisions import Baseline, Measured
from metrics_core.goals import Outcome
from metrics_core.language import joined, msg


def stop_texts(analysis: Analysis, measured: Measured, rules: Sequence[Rule]) -> Texts:
    """`measured` holds arrays, with an entry for each of the `rules`."""
    goal, rows = analysis.goal, measured.rows
    # Wording a thousand stops takes longer than all else, and other costs change only the money.
    words = replace(analysis.words, baseline=Baseline.NOTHING, is_profit=False)
    key = rows.data, words, goal.prevalence, goal.volume, goal.costs is None
    known: dict[object, dict[str, str]] = analysis.cache.get(
        "stop texts", (*key, analysis.decision.rule.review_threshold), dict
    )
    # The recommended stop has ranges of its own, which allow for its having been chosen.
    at_base = _stops_at(analysis, rules, analysis.base.rule)
    stops = {i: known.get(rule.cuts, {}) for i, rule in enumerate(rules)}
    if new := [i for i, texts in stops.items() if not texts or i in at_base]:
        part = rows.of_totals(measured.rule, measured.outcome.measured.totals[np.array(new)])
        fresh = _without_money(analysis, part, [rules[i] for i in new])
        for i, texts in zip(new, zip(*fresh.values(), strict=True), strict=True):
            stops[i] = dict(zip(fresh, texts, strict=True))
        known |= {rules[i].cuts: stops[i] for i in new if i not in at_base}
    by_slot = {slot: [texts[slot] for texts in stops.values()] for slot in stops[0]}
    return by_slot | money_texts(measured, analysis.words)


def _without_money(analysis: Analysis, measured: Measured, rules: Sequence[Rule]) -> Texts:
    words, outcome = analysis.words, measured.outcome
    at_base = _stops_at(analysis, rules, analysis.base.rule)
    texts = count_texts(outcome, words, _intervals(analysis, measured, at_base))
    texts["label"] = [show.threshold(rule.threshold) for rule in rules]
    texts["effect"] = effects(outcome.planned, words)
    steps = [words.rule_steps(rule) for rule in rules]
    texts["rule"] = [joined(both, "") for both in steps]
    if outcome.measured.totals.reviewed is not None:
        texts |= _band_texts(outcome, words) | {"acting": [acting for acting, _ in steps]}
    _name_the_ends(analysis, texts["rule"], rules)
    for stop in at_base:
        texts["rule"][stop] = words.rule(analysis.base.rule)

    counts = outcome.measured.counts
    positives = show.plural(as_list(counts.positives)[0], "positive")
    alone = (
        msg("needs the unflagged cases")
        if texts["recall"][0] == show.UNKNOWN
        else msg("of {positives}", positives=positives)
    )
    texts["recall_detail"] = [
        msg("likely {span}, from {positives}", span=span, positives=positives) if span else alone
        for span in texts["recall_range"]
    ]
    if analysis.goal.costs is None:
        negatives = show.plural(as_list(counts.negatives)[0], "negative")
        texts["fpr_detail"] = [
            msg("likely {span}, from {negatives}", span=span, negatives=negatives) if span else ""
            for span in texts["fpr_range"]
        ]
    texts["alerts_detail"] = [
        ""
        if words.is_alert_log
        else joined(
            [msg("{share} of all {cases}", share=share, cases=words.cases), _likely(span)], ", "
        )
        for share, span in zip(texts["flag_rate"], texts["flag_rate_range"], strict=True)
    ]
    texts["precision_detail"] = [
        msg("nothing is flagged")
        if not alerts
        else joined(
            [_likely(span), msg("from {alerts}", alerts=show.plural(alerts, "alert"))], ", "
        )
        for span, alerts in zip(texts["precision_range"], as_list(counts.flagged), strict=True)
    ]
    for name in words.tiles if words.has_labels else ("flag_rate",):
        spans = texts[f"{name}_range"]
        texts.setdefault(f"{name}_detail", list(map(_likely, spans)))
    return texts


def _likely(span: str) -> str:
    return span and msg("likely {span}", span=span)


def _stops_at(analysis: Analysis, rules: Sequence[Rule], wanted: Rule) -> list[int]:
    thresholds = [finite_threshold(analysis.sweep, cut.threshold) for cut in wanted.cuts]
    return [i for i, rule in enumerate(rules) if [cut.threshold for cut in rule.cuts] == thresholds]


def _intervals(analysis: Analysis, measured: Measured, at_base: list[int]) -> dict[str, Interval]:
    is_base = np.isin(np.arange(len(measured.outcome.measured.counts.tp)), at_base)
    return allowing_for_choice(analysis, threshold_intervals(analysis, measured), is_base)


def _band_texts(outcome: Outcome, words: Words) -> Texts:
    texts = {
        f"{band}_{name}": [show.count(value) for value in as_list(size)]
        for band, sizes in outcome.measured.totals.bands().items()
        for name, size in zip(("positives", "negatives"), sizes, strict=True)
    }
    counts, bands = outcome.planned.counts, outcome.planned.totals.bands()
    texts["act_detail"] = [
        ""
        if np.isnan(share)
        else msg(
            "{share} of them are {positives}", share=show.share(share), positives=words.positives
        )
        for share in as_list(Counts(*bands["act"], 0, 0).precision)
    ]
    texts["reviewed_real"] = [show.count(value) for value in as_list(bands["review"][0])]
    texts["catches"] = list(
        map(partial(catches, words), as_list(counts.tp), as_list(counts.positives))
    )
    texts["raises"] = list(map(partial(raises, words), as_list(counts.fp)))
    return texts


def _name_the_ends(analysis: Analysis, names: list[str], rules: Sequence[Rule]) -> None:
    """Flagging nothing or everything stands at a finite stop, and is still named as it is."""
    sweep, words = analysis.sweep, analysis.words
    thresholds = np.array([[cut.threshold for cut in rule.cuts] for rule in rules])
    held_out = analysis.reported_on.sweep
    for cut, same in ((sweep.nothing, held_out.nothing), (sweep.everything, held_out.everything)):
        at = cut.threshold(finite=True)
        if not words.is_alert_log and held_out.exact_at([at]).cuts_at(at).rank == same.rank:
            end = Rule.on(sweep.about, cut.threshold())
            for stop in np.flatnonzero((thresholds == at).all(axis=1)):
                when = joined([words.score, end.operator, show.threshold(at)])
                names[stop] = msg("{rule} ({when})", rule=words.rule(end), when=when)
