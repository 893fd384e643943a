"""The one place where the application chooses a rule."""

from dashboard.analysis.analysis import Analysis
from dashboard.analysis.cache import Cache
from dashboard.analysis.source import Source, with_scores
from metrics_core import Goal, Rule
from metrics_core.data import split_holdout
from metrics_core.decisions import by_hand, propose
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
) -> Analysis:
    """Unlike `choose`, it also stands with no goal or an impossible one, and says so in `status`.

    A `saved` rule is shown in place of the recommendation, and `fitted` is as in `propose`.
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
    return Analysis(decision, settings, cache, base)
