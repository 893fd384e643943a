"""Synthetic files, laid out as real tools write them, in which a column could be mistaken."""

from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import metrics_core as mc

RNG = np.random.default_rng(2)
N = 300
Y, Z = (RNG.random((2, N)) < 0.3) * 1
P, R = np.round(1 / (1 + np.exp(-RNG.normal(2 * np.array([Y, Z]) - 1.3))), 4)
SAID, SURE = (P >= 0.5) * 1, np.maximum(P, 1 - P)
PAIRS = np.column_stack([1 - P, P]).tolist()
IDS = np.array([f"c{i}" for i in range(N)])
ORDER = RNG.permutation(N)
SHARES = RNG.dirichlet([1, 1, 1], N).round(4)
KIND = np.array([RNG.choice(3, p=row / row.sum()) for row in SHARES])
PETS = np.array(["cat", "dog", "fox"])


def named(codes, no, yes):
    return np.where(codes, yes, no)


def asked(source, **options):
    with pytest.raises(mc.NeedsChoice) as error:
        mc.read(source, **options)
    return error.value.option, list(error.value.candidates)


def shuffled(**columns):
    return {name: values[ORDER] for name, values in columns.items()}


def decimals(values, scale):
    return pa.array([Decimal(int(value)) for value in values], pa.decimal128(38, scale))


ROWS = np.arange(N)
READ = {
    "a top label in words": {"y_true": Y, "label": named(SAID, "SAFE", "ATTACK"), "score": SURE},
    "words in the other order": {"gold": Y, "prediction": named(SAID, "z", "a"), "conf": SURE},
    "words for the truth": {"is_spam": named(Y, "ham", "spam"), "pred": SAID, "score": SURE},
    "numbered labels": {
        "truth": named(Y, "not toxic", "toxic"),
        "label": named(SAID, "LABEL_0", "LABEL_1"),
        "score": SURE,
    },
    "a plain score beside words": {"y": Y, "prediction": named(SAID, "ok", "bad"), "score": P},
    "labels twice": {"class": named(Y, "well", "sick"), "target": Y, "score": P},
    "Portuguese": {"Fraude_Real": Y, "Fraude_Prevista": SAID, "Probabilidade_Fraude": P},
    "Dutch": {"werkelijk": Y, "voorspeld": SAID, "kans": P},
    "a merge's suffix": {"name_x": IDS, "name_y": IDS[ROWS % 40], "same": Y, "similarity": P},
    "a body's weight": {"height": 150 + 40 * R, "weight": 60 + 30 * Y + R, "y": Y, "p": P},
    "equal weights": {"y": Y, "p": P, "sample_weight": np.ones(N)},
    **{f"decimals of scale {s}": pa.table({"y": decimals(Y, s), "p": P}) for s in (0, 2, 18)},
    **{
        f"rows numbered in {key}": [
            {key: ROWS, "customer": IDS, "label": Y},
            {key: ROWS, **shuffled(customer=IDS, score=P)},
        ]
        for key in ("index", "id", "Unnamed: 0")
    },
    "a true id beside each file's times": [
        {"id": ROWS, "at": [f"a{i}" for i in ROWS], "label": Y},
        shuffled(id=ROWS, at=np.array([f"b{i}" for i in ROWS]), score=P),
    ],
}
SPARK = {"churn": named(Y, "Yes", "No"), "probability": PAIRS, "prediction": SAID * 1.0}
READ_WITH = {
    "p_x": ({"a": Y, "b": Z, "p_a": P, "p_b": R}, {"label": "a"}),
    "x and y": ({"x": Z, "y": Y, "p_x": R, "p_y": P}, {"label": "y"}),
    "x for p_x": (
        {"toxic": Y, "insult": Z, "toxic_prob": P, "insult_prob": R},
        {"score": "toxic_prob"},
    ),
    "with predictions": (
        {
            "true_a": Y,
            "true_b": Z,
            "pred_b": (R > 0.5) * 1,
            "pred_a": SAID,
            "prob_b": R,
            "prob_a": P,
        },
        {"label": "true_a"},
    ),
    "one name in two files": (
        [{"id": IDS, "Mass": Z, "Edema": Y}, shuffled(id=IDS, Mass=R, Edema=P)],
        {"label": "edema"},
    ),
    "Spark's codes": (SPARK | {"churnIndex": Y * 1.0}, {"label": "churn", "positive": "No"}),
    "the other class's score": (
        {"outcome": named(Y, "good", "bad"), "p_bad": P, "p_good": 1 - P},
        {"score": "p_good", "positive": "bad"},
    ),
}


@pytest.mark.parametrize("form", [*READ, *READ_WITH])
def test_the_right_labels_and_scores(form):
    source, options = READ_WITH.get(form) or (READ[form], {})
    found = mc.read(source, **options)
    assert found.is_positive.tolist() == (Y == 1).tolist()
    np.testing.assert_allclose(found.scores, P)
    assert not found.about.warnings


@pytest.mark.parametrize(
    ("source", "options", "option", "answer"),
    [
        (SPARK, {"label": "churn", "positive": "No"}, "score", "probability[1]"),
        ({"y": Y, "verdict": named(SAID, "ok", "bad"), "score": SURE}, {}, "predicted", "verdict"),
        (
            {"y_true": Z, "label": named(SAID, "ok", "bad"), "score": SURE},
            {},
            "predicted",
            "label=bad",
        ),
        ({"is_good": 1 - Y, "is_bad": Y, "score": P}, {}, "label", "is_bad"),
        ({"file_y": IDS[ROWS % 40], "decision": Y, "cosine": P}, {}, "label", "decision"),
        ({"y": Y, "p": P, "sampleWeight": 1 + R}, {}, "weight", "none"),
        ({"y": Y, "p": P, "weight": 20 - 19 * Y}, {}, "weight", "weight"),
        ({"y": Y, "p": P, "weight": 70 + R}, {}, "weight", "none"),
    ],
)
def test_a_doubt_is_a_question_about_the_right_column(source, options, option, answer):
    about, candidates = asked(source, **options)
    assert (about, answer in candidates, len(candidates) <= 3) == (option, True, True)
    found = mc.read(source, **options, **{option: answer})
    np.testing.assert_allclose(found.scores, P)
    assert (found.weights is not None) == (answer == "weight")


@pytest.mark.parametrize(
    "source",
    [
        {"prediction": SAID, "score": P},
        {"label": 1 - SAID, "score": SURE},
        {"sentiment": named(SAID, "negative", "positive"), "confidence": 100 * SURE},
        {"FORESTS_LABEL": 1 - SAID, "FORESTS_PROB": SURE},
        {"label": named(SAID, "ham", "spam"), "confidence": SURE},
        {"label": named(SAID, "NEGATIVE", "POSITIVE"), "score": SURE},
        {"class": PETS[SHARES.argmax(axis=1)], "score": SHARES.max(axis=1)},
    ],
)
def test_a_file_without_labels_has_its_own_error(source):
    with pytest.raises(mc.NoLabels):
        mc.read(source)


def test_true_labels_beside_high_scores_are_not_doubted():
    assert len(mc.read({"fraud_label": Y, "fraud_score": 0.5 + P / 2})) == N


@pytest.mark.parametrize("scores", [{"prob": P}, {"probability": PAIRS}, {"p0": 1 - P, "p1": P}])
@pytest.mark.parametrize(
    "options", [{"positive": 1, "negative": 0}, {"negative": "0.0", "positive": "1"}]
)
def test_other_labels_are_left_out(scores, options):
    labels = np.where(ROWS % 5, Y, -1)
    found = mc.read({"is_fraud": labels, **scores}, **options)
    np.testing.assert_allclose(found.scores, P[labels >= 0])
    assert found.is_positive.tolist() == (Y[labels >= 0] == 1).tolist()
    assert "60" in found.about.account.sentence()


def test_two_of_several_classes():
    source = pd.DataFrame(SHARES, columns=[f"p_{pet}" for pet in PETS]).assign(y=PETS[KIND])
    found = mc.read(source, positive="dog", negative="fox")
    assert found.scores.tolist() == SHARES[KIND > 0, 1].tolist()
    assert asked(source, negative="fox") == ("positive", ["cat", "dog"])
    assert asked(source, positive="dog", negative="fix")[0] == "negative"
    with pytest.raises(mc.InputError, match="both positive and negative"):
        mc.read(source, positive="dog", negative="Dog")


def test_probabilities_under_names_of_no_one_pattern():
    columns = dict(zip(["cat_share", "p_dog_v2", "prob_fox"], SHARES.T, strict=True))
    assert mc.read({"y": PETS[KIND], **columns}).probabilities.tolist() == SHARES.tolist()


@pytest.mark.parametrize(("name", "given"), [("confidence", None), ("score", None), ("p", "p")])
def test_a_confidence_among_several_classes(name, given):
    top, sure = SHARES.argmax(axis=1), SHARES.max(axis=1)
    found = mc.read({"species": PETS[KIND], "predicted": PETS[top], name: sure}, score=given)
    point = mc.automation(found).at(0.7)
    assert point.accuracy == pytest.approx(np.mean((top == KIND)[sure >= 0.7]))


def test_each_workbook_has_its_own_sheet(tmp_path):
    files = [tmp_path / "a.xlsx", tmp_path / "b.xlsx"]
    for file, sheet, cells in zip(files, "AB", ({"label": Y}, {"score": P}), strict=True):
        with pd.ExcelWriter(file) as book:
            pd.DataFrame({"other": R}).to_excel(book, sheet_name="Other", index=False)
            pd.DataFrame({"id": IDS, **cells}).to_excel(book, sheet_name=sheet, index=False)
    found = mc.read(files, sheet="A/B")
    assert (found.scores.tolist(), found.about.reading["sheet"]) == (P.tolist(), "A/B")


@pytest.mark.parametrize("names", [("account", "account"), ("customer", "client")])
def test_row_numbers_are_not_joined_on_unasked(names):
    accounts = IDS[ROWS % 100]
    labels = {"index": ROWS, names[0]: accounts, "label": Y}
    assert asked([labels, {"index": ROWS, **shuffled(**{names[1]: accounts}, score=P)}])[0] == "id"


def test_numbered_labels_among_several_classes():
    top = SHARES.argmax(axis=1)
    found = mc.read({"y_true": KIND, "label": [f"LABEL_{i}" for i in top], "score": SHARES.max(1)})
    assert found.predicted.tolist() == top.tolist()


@pytest.mark.parametrize(
    "column",
    [{"approved": 1 - Y}, {"was_declined": Y == 1}, {"status": named(Y, "allow", "block")}],
)
def test_a_decision_is_not_taken_for_the_truth_unasked(column):
    (name,) = column
    assert asked({**column, "score": P}) == ("label", [name, "none"])
    assert mc.read({**column, "y": Y, "score": P}).about.label == "y"


@pytest.mark.parametrize("names", [("approved", "p_approved"), ("actual_approved", "score")])
def test_a_decision_that_the_model_predicts_is_the_truth(names):
    assert mc.read(dict(zip(names, (Y, P), strict=True))).about.label == names[0]
