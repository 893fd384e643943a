"""What the columns mean."""

import numpy as np
import pyarrow as pa
import pytest

from metrics_core.errors import InputError, NeedsChoice
from metrics_core.provenance.about import Excluded
from metrics_core.reading import (
    label_values,
    open_table,
    read,
    read_scores,
    score_candidates,
)


def csv(text):
    return text.replace(" / ", "\n").encode()


def asked(text, **options):
    with pytest.raises(NeedsChoice) as error:
        read(csv(text), **options)
    return error.value.option, set(error.value.candidates)


@pytest.mark.parametrize(
    ("no", "yes"),
    [
        ("-1", "1"),
        ("0.0", "1.0"),
        ("FALSE", "TRUE"),
        ("N", "Y"),
        ("否", "是"),
        ("FALSCH", "WAHR"),
        ("not fraud", "fraud"),
        ("non-spam", "spam"),
    ],
)
def test_the_positive_class_by_its_name_and_not_by_the_scores(no, yes):
    found = read(csv(f"label,score / {yes},0.1 / {no},0.8 / {no.lower()},0.3 / {yes},0.4"))
    assert found.is_positive.tolist() == [True, False, False, True]


# Each holds the labels 1, 0, 1, 0 and the scores 0.8, 0.05, 0.4, 0.3 or 0.7 for the last.
TOOLS = {
    "h2o": "y,predict,p0,p1 / 1,1,.2,.8 / 0,0,.95,.05 / 1,0,.6,.4 / 0,1,.3,.7",
    "tidymodels": "y,.pred_No,.pred_Yes / Yes,.2,.8 / No,.95,.05 / Yes,.6,.4 / No,.3,.7",
    "numbered for words": "y,p0,p1 / yes,.2,.8 / no,.95,.05 / yes,.6,.4 / no,.3,.7",
    "bare classes": "label,0,1 / 1,.2,.8 / 0,.95,.05 / 1,.6,.4 / 0,.3,.7",
    "sas": "BAD,I_BAD,P_BAD1,P_BAD0 / 1,1,.8,.2 / 0,0,.05,.95 / 1,0,.4,.6 / 0,1,.7,.3",
    "knime": "Churn,P (Churn=False),P (Churn=True),Prediction (Churn) / True,.2,.8,True / "
    "False,.95,.05,False / True,.6,.4,False / False,.3,.7,True",
    "only the negative class": "y,p0 / 1,.2 / 0,.95 / 1,.6 / 0,.3",
    "negated": "is_fraud,p_not_fraud / 1,.2 / 0,.95 / 1,.6 / 0,.3",
    "named by the score": "status,p_fraud / fraud,.8 / ok,.05 / fraud,.4 / ok,.7",
    "pycaret": "y,predicted,score / 1,1,.8 / 0,0,.95 / 1,0,.6 / 0,1,.7",
    "old pycaret": "Purchase,Label,Score / 1,1,.8 / 0,0,.95 / 1,0,.6 / 0,1,.7",
    "weka": "inst#,actual,predicted,error,prediction / 1,2:yes,2:yes,,.8 / 2,1:no,1:no,,.95 / "
    "3,2:yes,1:no,+,.6 / 4,1:no,2:yes,+,.7",
    "hugging face": "true_label,label,score / 1,LABEL_1,.8 / 0,LABEL_0,.95 / 1,LABEL_0,.6 / "
    "0,LABEL_1,.7",
    "spark": 'label,rawPrediction,probability,prediction / 1.0,"[-1.4,1.4]","[0.2,0.8]",1.0 / '
    '0.0,"[2.9,-2.9]","[0.95,0.05]",0.0 / 1.0,"[0.4,-0.4]","[0.6,0.4]",0.0 / '
    '0.0,"[-0.8,0.8]","[0.3,0.7]",1.0',
    "numpy": "y,proba / 1,[0.2 0.8] / 0,[0.95 0.05] / 1,[0.6 0.4] / 0,[0.3 0.7]",
    "percent": "y;score / 1;80% / 0;5,0 % / 1;40% / 0;70%",
    "features": "sex,credit_score,smoker,target,prob / m,700,1,1,.8 / f,650,1,0,.05 / "
    "f,500,0,1,.4 / m,810,0,0,.7",
}


@pytest.mark.parametrize("tool", TOOLS)
def test_the_usual_tools(tool):
    options = {"label": "Purchase"} if tool == "old pycaret" else {}
    found = read(csv(TOOLS[tool]), **options)
    about = found.about
    assert found.is_positive.tolist() == [True, False, True, False]
    assert found.scores == pytest.approx([0.8, 0.05, 0.4, 0.7], abs=1e-15)
    assert about.conversion is None or about.notes
    applied = read_scores(open_table(csv(TOOLS[tool])), about.score, about.conversion)
    again = read(csv(TOOLS[tool]), label=about.label, score=about.score, positive=about.positive)
    assert applied.tolist() == found.scores.tolist() == again.scores.tolist()


def test_a_vector_in_parquet():
    vectors = [{"type": 1, "values": [0.2, 0.8]}, {"type": 1, "values": [0.9, 0.1]}, None]
    assert read(pa.table({"label": [1, 0, 1], "probability": vectors})).scores.tolist() == [
        0.8,
        0.1,
    ]


def test_high_scores_beside_their_own_cut_are_not_a_confidence():
    found = read(csv("y,pred,score / 1,1,.95 / 0,1,.9 / 1,0,.7 / 0,0,.6"))
    assert found.about.conversion is None


@pytest.mark.parametrize(
    ("text", "option", "candidates"),
    [
        ("y,s / fraud,.9 / ok,.7 / fraud,.6", "positive", {"fraud", "ok"}),
        ("y,s / 2,.9 / 1,.7 / 2,.6", "positive", {"1", "2"}),
        ("y,s / None,.9 / Severe,.7 / None,.6", "positive", {"None", "Severe"}),
        ("y,xgb,rf / 1,.9,.5 / 0,.7,.2 / 1,.6,.3", "score", {"xgb", "rf"}),
        ("a,b,s / 1,1,.9 / 0,1,.7 / 1,0,.6", "label", {"a", "b"}),
        ("label,paid,s / 1,1,.9 / 1,0,.7 / 0,1,.4 / 0,0,.2", "label", {"label", "paid"}),
        ("pred,s / 1,.9 / 0,.2", "label", {"pred", "none"}),
        (
            "label,score / POSITIVE,.9 / NEGATIVE,.8 / POSITIVE,.7 / NEGATIVE,.99",
            "label",
            {"label", "none"},
        ),
        (TOOLS["old pycaret"], "label", {"Purchase", "Label"}),
        ("is_cat,p / cat,[.9 .1] / dog,[.3 .7]", "score", {"p[0]", "p[1]"}),
    ],
)
def test_a_question_whose_every_answer_works(text, option, candidates):
    assert asked(text) == (option, candidates)
    for answer in candidates:
        more = {"predicted": "none"} if answer == "none" else {}
        assert len(read(csv(text), **{option: answer}, **more)) == text.count(" / ")


def test_a_perfect_split_is_ordinary_only_in_a_small_file():
    text = " / ".join(["y,s", *(f"{int(i >= 50)},{i / 100}" for i in range(100))])
    assert asked(text) == ("label", {"y", "none"})
    assert len(read(csv(text), label="y")) == 100
    assert len(read(csv("y,s / 0,40 / 1,42 / 0,41 / 1,43"))) == 4


def test_a_stray_label():
    text = "outcome,vip,score / " + "fraud,1,.9 / ok,0,.1 / ok,1,.95 / " * 5 + "pending,0,.5"
    with pytest.raises(NeedsChoice, match=r'"pending" \(1, first on line 17\)'):
        read(csv(text))
    assert read(csv(text), positive="FRAUD").about.negative == "not fraud"


def test_missing_values_are_counted_by_class():
    found = read(csv("y,s / 1,.9 / 1, / 0,NA / 0,n/a / ,.5 / NaN,.4 / 0,.95 / 0,null"))
    assert found.about.excluded == Excluded(positive=1, negative=3, unlabelled=2)
    assert found.source_rows.tolist() == [0, 6]
    assert [warning.code for warning in found.about.warnings] == ["rows_left_out"]


@pytest.mark.parametrize(("value", "positive"), [("0", "1"), ("1", "1"), ("no", "yes")])
def test_one_class(value, positive):
    found = read(csv(f"label,score / {value},.9 / {value},.2 / {value},.4"))
    assert found.about.positive == positive
    assert found.is_positive.tolist() == [value == positive] * 3


def test_repeated_ids_are_reported_without_the_id():
    (warning,) = read(csv("id,y,s / k7,1,.9 / k7,1,.9 / k8,0,.95")).about.warnings
    assert warning.code == "repeated_ids"
    assert "k7" not in warning.message


def test_rivals_share_their_rows():
    text = csv("y,a,b,p0 / 1,.9,.8,.25 / 0,.2,,.5 / 0,.3,.1,.75")
    found = read(text, score="a", rivals=["B ", "p0"])
    assert found.scores.tolist() == [0.9, 0.2, 0.3]
    found = found.scored_by_all()
    assert found.scores.tolist() == [0.9, 0.3]
    assert {name: m.scores.tolist() for name, m in found.rivals.items()} == {
        "b": [0.8, 0.1],
        "p0": [0.75, 0.25],
    }


def test_menus():
    table = open_table(
        csv("id,y,age,p0,p1,rf / 1,1,30,.2,.8,.7 / 2,0,41,.9,.1,.4 / 3,0,7,.5,.5,.1")
    )
    assert score_candidates(table, "y") == ["p1", "rf", "age"]
    assert label_values(table, "Y") == ["0", "1"]
    with pytest.raises(InputError, match='Did you mean "age"'):
        label_values(table, "aeg")


@pytest.mark.parametrize(
    "text",
    [
        "score,positives,negatives / .9,3,1 / .2,0,5",
        "score,n_pos,total / .9,3,4 / .2,0,5",
        "label,score,count / 1,.9,3 / 0,.9,1 / 1,.2,0 / 0,.2,5",
    ],
)
def test_files_of_counts(text):
    found = read(csv(text))
    assert found.is_positive.tolist() == [True, False, False]
    assert found.scores.tolist() == [0.9, 0.9, 0.2]
    assert found.repeats.tolist() == [3, 1, 5]
    about = found.about
    again = read(csv(text), label=about.label, score=about.score, positive=about.positive)
    assert again.repeats.tolist() == [3, 1, 5]


THREE = [[0.7, 0.2, 0.1], [0.1, 0.3, 0.6], [0.2, 0.1, 0.7]]


@pytest.mark.parametrize(
    "text",
    [
        "y,p_cat,p_dog,p_fox / cat,.7,.2,.1 / dog,.1,.3,.6 / fox,.2,.1,.7",
        "y,cat,dog,fox / 0,.7,.2,.1 / 1,.1,.3,.6 / 2,.2,.1,.7",
        "y,p1,p2,p3 / 1,.7,.2,.1 / 2,.1,.3,.6 / 3,.2,.1,.7",
        "y,probs / 0,[.7 .2 .1] / 1,[.1 .3 .6] / 2,[.2 .1 .7]",
    ],
)
def test_a_probability_per_class(text):
    found = read(csv(text))
    assert found.probabilities.tolist() == THREE
    assert (found.truth.tolist(), found.predicted.tolist()) == ([0, 1, 2], [0, 2, 2])
    one = read(csv(text), positive=found.classes[1])
    assert one.is_positive.tolist() == [False, True, False]
    assert one.scores.tolist() == [0.2, 0.3, 0.1]


def test_a_class_with_a_column_and_no_row():
    found = read(csv("y,p_cat,p_dog,p_fox / cat,.7,.2,.1 / dog,.1,.3,.6"))
    assert found.classes == ("cat", "dog", "fox")


def test_predicted_classes_only():
    pairs = zip("0122102", "0222103", strict=True)
    found = read(csv(" / ".join(["truth,pred,confidence", *(f"{a},{b},.6" for a, b in pairs)])))
    assert found.classes == ("0", "1", "2", "3")
    assert np.bincount(found.truth).tolist() == [2, 2, 3]
    assert (found.truth == found.predicted).sum() == 5


def test_a_feature_beside_hard_predictions_is_not_a_score():
    found = read(csv("tenure,y,pred / 30,yes,yes / 41,no,yes / 35,no,no / 5,yes,yes"))
    assert (found.probabilities, found.about.positive) == (None, "yes")


def test_five_thousand_columns():
    cells = np.random.default_rng(0).random((20, 5_000)).round(3)
    lines = [",".join([*map(str, row), str(i % 2), str(i / 20)]) for i, row in enumerate(cells)]
    header = ",".join([*(f"x{i}" for i in range(5_000)), "label", "score"])
    assert read("\n".join([header, *lines]).encode()).scores.tolist() == [i / 20 for i in range(20)]


def test_a_prediction_named_after_the_test_labels():
    assert asked("y_test_pred,y_test_proba / 1,.9 / 0,.2") == ("label", {"y_test_pred", "none"})


def test_classes_that_differ_by_a_sign():
    found = read(csv("y,P(<=5),P(>5) / >5,.1,.9 / <=5,.8,.2 / >5,.9,.1"), positive=">5")
    assert found.scores.tolist() == [0.9, 0.2, 0.1]


def test_an_unnamed_column_of_the_class_names_is_the_prediction():
    text = "truth,answer,score / cat,cat,.75 / dog,dog,.875 / cat,dog,.625 / dog,cat,.5"
    assert read(csv(text), positive="cat").scores.tolist() == [0.75, 0.125, 0.375, 0.5]


@pytest.mark.parametrize(
    ("text", "score"),
    [
        ("y,score_0,score_1 / 1,.9,.8 / 0,.6,.3 / 1,.55,.2", "score_0"),
        ("y,decision,score / 1,0,.9 / 0,1,.6 / 1,0,.55", None),
        ("y,sex_0,sex_1,score / 1,0,1,.9 / 0,1,0,.6 / 1,1,0,.55", None),
    ],
)
def test_a_plain_score_is_left_alone(text, score):
    assert read(csv(text), score=score).scores.tolist() == [0.9, 0.6, 0.55]


def test_a_rating_called_average_is_not_a_totals_row():
    assert len(read(csv("rating,y,s / Good,1,.9 / Poor,0,.2 / Good,1,.1 / Average,0,.3"))) == 4


@pytest.mark.parametrize(
    ("text", "options", "code"),
    [
        ("y,s,shop,count / 1,.9,a,3 / 0,.95,b,4 / 0,.1,c,4", {}, "count_unused"),
        ("y,s,shop / 1,.9,a / 0,.95,A", {"segment": "shop"}, "similar_segments"),
        ("y,pred,shop / 1,1,a / 0,1,b", {"segment": "shop"}, "columns_unused"),
    ],
)
def test_warnings(text, options, code):
    assert [warning.code for warning in read(csv(text), **options).about.warnings] == [code]
