"""The fitted chance, against scikit-learn's logistic regression."""

import numpy as np
import pytest
from scipy.special import expit, logit
from sklearn.linear_model import LogisticRegression

import metrics_core as mc
from metrics_core.choosing.chance import fit_chance
from metrics_core.scoring.value import predictor

FORMS = {
    "probability": (expit, logit),
    "backwards": (lambda z: expit(-z), logit),
    "points": (lambda z: (600 - 40 * z).round(), np.asarray),
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(("rows", "prevalence"), [(2000, None), (2000, 0.01), (60_000, None)])
def test_it_is_the_weighted_fit_at_the_stated_prevalence(form, rows, prevalence):
    rng = np.random.default_rng(rows)
    y, weights = rng.random(rows) < 0.3, rng.uniform(0.2, 3, rows)
    scores = FORMS[form][0](rng.normal(size=rows) + 1.5 * y)
    fit = fit_chance(mc.sweep(y, scores, weights=weights), mc.Goal(prevalence=prevalence))

    x = FORMS[form][1](scores)
    if prevalence:
        shares = np.where(y, prevalence / weights[y].sum(), (1 - prevalence) / weights[~y].sum())
        weights = weights * shares * rows
    x = ((x - x.mean()) / x.std())[:, None]
    model = LogisticRegression(C=1e9, tol=1e-10).fit(x, y, weights)
    found = fit.intercept + fit.slope * predictor(scores, fit.edge)
    assert found == pytest.approx(model.decision_function(x), abs=0.01)


@pytest.mark.parametrize(
    "scores",
    [
        [0, 0, 1, 1],
        [0.1, 0.2, 0.8, 0.9],
        [0, 1e-320, 0.5, 1],
        [-1e300, 0, 5, 1e300],
        [1e9, 1e9 + 1, 1e9 + 2, 1e9 + 3],
    ],
)
def test_separated_classes_and_extreme_scores_get_a_finite_fit(scores):
    fit = fit_chance(mc.sweep([0, 0, 1, 1], scores), mc.Goal())
    low, high = fit.intercept + fit.slope * predictor(scores, fit.edge)[[0, -1]]
    assert -1000 < low < 0 < high < 1000


def test_one_score_for_all_gives_the_prevalence():
    fit = fit_chance(mc.sweep([0, 0, 0, 1], [7.0] * 4), mc.Goal())
    assert (fit.slope, expit(fit.intercept)) == pytest.approx((0, 0.25), abs=1e-6)
