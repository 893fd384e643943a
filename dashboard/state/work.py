"""All that a visitor has given for one data set, and the results that follow from it alone."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from dashboard.analysis.analysis import Analysis
from dashboard.analysis.cache import Cache
from dashboard.analysis.choosing import analyse
from dashboard.analysis.given import goal_from, reading_from, settings_from
from dashboard.analysis.source import (
    File,
    Opened,
    Progress,
    Source,
    open_files,
    read_options,
    read_source,
)
from dashboard.state.goal_form import extras_of, goal_options
from metrics_core import ClassPredictions, Goal, InputError, Rule
from metrics_core.counting import finite_threshold
from metrics_core.decisions import starting_band
from metrics_core.goals import parse_share
from metrics_core.options import NO_COLUMN, Group
from metrics_core.provenance import About
from metrics_core.scoring import Conversion

Form = Mapping[str, Any]
Files = Sequence[File] | Opened

# These act before there is a table.
OPENING = ("sheet", "id")


@dataclass(frozen=True, eq=False)
class Work:
    files: Files = ()
    # Options by name, the page's own controls, `holdout_files`, and a loaded `point` with its
    # `saved_rule` for as long as that rule is shown. A `choice` says who chose the rule.
    form: Form = field(default_factory=dict)
    # Where a sample comes from.
    origin: str = ""


@dataclass(frozen=True, eq=False)
class Results:
    opened: Opened
    holdout: Opened | None
    source: Source
    # None where there is no score to cut.
    analysis: Analysis | None

    @property
    def columns(self) -> dict[str, str]:
        """The label, the class and the score in use, whether they were chosen or proposed."""
        about = self.source.data.about
        if self.analysis is None:
            return {"label": about.label}
        if not about.has_labels:
            return {"label": NO_COLUMN, "score": about.score}
        return {"label": about.label, "positive": about.positive, "score": about.score}

    @property
    def fit(self) -> Conversion | None:
        """The fitted score that ranks the rows, if they are not ranked by the file's own."""
        if self.analysis is None or not self.analysis.goal.by_value:
            return None
        return self.analysis.decision.about.conversion


def file_names(files: Files) -> list[str]:
    if isinstance(files, Opened):
        return list(files.names)
    return [file if isinstance(file, str) else file[0] for file in files]


def open_work(work: Work, cache: Cache, progress: Progress | None = None) -> Opened:
    if isinstance(files := work.files, Opened):
        return files
    key = files, [work.form.get(name) for name in OPENING]
    return cache.get("opened", key, lambda: open_files(files, work.form, progress))


def compute(work: Work, cache: Cache, progress: Progress | None = None) -> Results:
    """Raises `InputError` if any part of the work cannot be used."""
    form = work.form
    goal, settings = goal_from(goal_options(form)), settings_from(form)
    if form.get("accuracy"):
        parse_share(form["accuracy"], "The share that must be right", may_be_one=True)
    options = read_options(reading_from(form), goal)
    opened, holdout = open_work(work, cache, progress), None
    if held := form.get("holdout_files"):
        key = held, [form.get(name) for name in OPENING]
        holdout = cache.get("holdout", key, lambda: open_files(held, form, progress))
    source = cache.get(
        "source",
        (opened, holdout, options),
        lambda: read_source(opened, holdout, options, progress),
    )
    if isinstance(source.data, ClassPredictions):
        return Results(opened, holdout, source, None)
    saved = _on_these_scores(form.get("saved_rule"), source.data.about)
    fitted, choice = _saved_fit(form, goal), form.get("choice")
    analysis = analyse(source, goal, settings, cache, saved=saved, fitted=fitted, choice=choice)
    if saved is None and Group.BAND.value in extras_of(form) and not goal.has_band:
        analysis = analyse(source, _with_starting_band(analysis), settings, cache)
    return Results(opened, holdout, source, analysis)


def _saved_fit(form: Form, goal: Goal) -> Conversion | None:
    """A loaded point keeps its fit on later data, so that the slider moves along its own score."""
    point = form.get("point")
    if (
        point is None
        or not point.goal.by_value
        or point.goal.true_prevalence != goal.true_prevalence
    ):
        return None
    fitted: Conversion | None = point.rule.conversion
    return fitted


def _on_these_scores(rule: Rule | None, about: About) -> Rule | None:
    """The column may have another name by now, but it must run the same way."""
    if rule is None:
        return None
    if rule.own_score[1] != about.lower_is_positive:
        raise InputError(
            f'The saved rule is for "{rule.score}", and "{about.score}" is read the other way. '
            "Change --lower-is-positive, or put the operating point away."
        )
    if not about.has_labels and (rule.amounts or len(rule.cuts) > 1):
        # A band and a ranking by value come with costs, which need labels. The check has the rule.
        return None
    return replace(rule, score=about.score)


def _with_starting_band(analysis: Analysis) -> Goal:
    """With no price on a review there is no best band, so there is only a place to start."""
    band = starting_band(analysis.sweep, analysis.decision.threshold)
    act, review = (finite_threshold(analysis.sweep, cut.threshold) for cut in band.cuts)
    return replace(analysis.goal, threshold=act, review_threshold=review)
