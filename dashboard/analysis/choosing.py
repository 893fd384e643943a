"""The one place where the application chooses a rule."""

from dataclasses import replace

from dashboard.analysis.analysis import Analysis
from dashboard.analysis.cache import Cache
from dashboard.analysis.source import Source, with_scores
from metrics_core import Goal, Rule
from metrics_core.data import split_holdout
from metrics_core.decisions import Choice, by_hand, propose
from metrics_core.options import Settings
from metrics_core.scoring import Conversion


def analyse(
    source: Source,
    goal: Goal,
    settings: Settings | None = None,
    cache: Cache | None = None,
    *,
    saved: Rule | None = None,
    fitted: Conversion | None = None,
    choice: Choice | None = None,
) -> Analysis:
    """Unlike `choose`, it also stands with no goal or an impossible one, and says so in `status`.

    A `saved` rule is shown in place of the recommendation, and `fitted` is as in `propose`.
    A `choice` is recorded for as long as its rule is the one on show.
    """
    cache = cache or Cache()
    data, holdout = cache.get(
        "split", source, lambda: split_holdout(with_scores(source.data), source.holdout)
    )
    base = cache.get(
        "base",
        (source, goal.following(), fitted),
        lambda: propose(data, goal, holdout=holdout, fitted=fitted),
    )
    decision = by_hand(base, goal)
    if saved is not None and saved != decision.rule:
        decision = decision.at(saved, "saved")
    if choice is not None:
        decision = replace(decision, choice=choice)
    return Analysis(decision, settings, cache, base)


def moved(analysis: Analysis, threshold: float | None, review: float | None) -> Analysis:
    """At thresholds set by hand, or with None back at the recommendation. Nothing is chosen."""
    goal = replace(analysis.base.goal, threshold=threshold, review_threshold=review)
    return Analysis(by_hand(analysis.base, goal), analysis.settings, analysis.cache, analysis.base)
