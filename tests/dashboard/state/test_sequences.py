"""Seeded random sequences of actions, each step held against a fresh computation."""

import random

import pytest

from dashboard.analysis.cache import Cache
from dashboard.analysis.given import is_blank
from dashboard.state import remembering
from dashboard.state.depending import called
from dashboard.state.work import compute, file_names
from dashboard.state.workspace import Workspace
from tests.outcomes import outcomes, upload
from tests.support import recount

FRAMES = {"may.csv": outcomes(), "june.csv": outcomes(1, 300)}
READING = {"label": "outcome", "positive": "bad", "score": "score_a"}
CHOICES = {
    "score": ["score_a", "score_b", "points", "region"],
    "positive": ["bad", "good", "ugly"],
    "label": ["outcome", "outcome", "date"],
    "lower_is_positive": [True, False],
    "segment": ["region", None],
    "weight": [None, "region"],
    "cost_fn": ["9", "$1,000", "1,5", "no such column", ""],
    "cost_fp": ["1", "2", "1..", ""],
    "Alert capacity": [True, False],
    "capacity": ["60", "20/day", "lots"],
    "Today's rule": [True, False],
    "current": ["0.5", "0.25"],
    "Review band": [True, False],
    "review_cost": ["0.4", ""],
    "A threshold per segment": [True, False],
    "pinned": [{"Ops": 0.3}, {"Band": (0.5, 0.5)}],
    "positives_noun": ["defaults"],
    "max_fpr": [0.2, 0.0],
}
# Written apart from the declarations: what each value was given for, as an index into `basis`.
GIVEN_FOR = {"threshold": (0, 1, 2, 3), "pinned": (0, 1, 2, 3), "current": (1, 2, 3)}
GIVEN_FOR |= {"positives_noun": (2,)}


def basis(job):
    about = job.source.data.about
    return about.file, about.score, about.positive, about.lower_is_positive


def shown(results):
    analysis = results.analysis
    return analysis.decision.rule, analysis.status, analysis.goal, analysis.settings


def open_file(workspace, name):
    workspace.open([upload(FRAMES[name], name)])
    workspace.pending.change(READING)
    workspace.refresh()
    assert workspace.pending is None


def check_results(job, fresh):
    """`fresh` keeps each computation by all that went into it, as many steps change nothing."""
    given = repr((file_names(job.work.files), job.work.form))
    if given not in fresh:
        fresh[given] = shown(compute(job.work, Cache()))
    assert shown(job.results) == fresh[given]
    decision, (file, score, positive, is_lower) = job.analysis.decision, basis(job)
    frame, rule = FRAMES[file], decision.rule
    if rule.only_threshold is not None:
        flagged = frame[score] <= rule.threshold if is_lower else frame[score] >= rule.threshold
        expected = recount((frame.outcome == positive).to_numpy(), flagged.to_numpy())
        assert {cell: getattr(decision.counts, cell) for cell in expected} == expected
    if decision.status == "by_hand" and job.work.form.get("threshold") is None:
        assert decision.goal.review_cost is None, "set by hand, and nobody set it"


@pytest.mark.parametrize("seed", range(12))
def test_random_actions(seed):
    rng, workspace, given, fresh = random.Random(seed), Workspace(), {}, {}
    open_file(workspace, "may.csv")
    for _ in range(70):
        job, roll = workspace.job, rng.random()
        before, refused, undo = job.work, dict(job.refused), job.last
        if roll < 0.04:
            open_file(workspace, rng.choice(list(FRAMES)))
            assert workspace.job.last.before is before
        elif roll < 0.08:
            workspace = workspace.copy()
            job.forget()
            assert workspace.job.work is before
        elif roll < 0.16 and undo:
            job.undo()
            workspace.refresh()
            assert job.work is undo.before
            given = {}
        else:
            name = rng.choice(list(CHOICES))
            values = {name: rng.choice(CHOICES[name])}
            if roll < 0.3 and job.analysis.has_slider:
                at = rng.choice([None, round(rng.random(), 2)])
                is_band = job.analysis.decision.rule.review_threshold is not None
                values = {"threshold": at, "review_threshold": at if is_band else None}
            job.change(values)
            workspace.refresh()
            assert {name: job.form.get(name) for name in values} == values
            asked = {*values, *(name for each in refused.values() for name in each.values)}
            if any(job.work.form.get(name) != value for name, value in values.items()):
                assert job.work is before
            for name, value in before.form.items():
                if name not in asked and not is_blank(value) and job.work.form.get(name) != value:
                    assert called(name, value) in job.last.text
                    assert job.last.before is before
            given |= {name: basis(job) for name in asked}
        job = workspace.job
        check_results(job, fresh)
        for name, places in GIVEN_FOR.items():
            if not is_blank(job.work.form.get(name)) and name in given:
                assert [given[name][i] for i in places] == [basis(job)[i] for i in places]

    again = Workspace(remembered=remembering.from_text(remembering.to_text(job)))
    again.open(job.work.files)
    again.refresh()
    assert shown(again.job.results) == shown(job.results)
