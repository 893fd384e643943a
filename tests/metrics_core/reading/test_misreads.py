"""Files that invite a confident, wrong answer: each is read rightly, asked about or refused."""

import json

import numpy as np
import pytest

from metrics_core.errors import InputError, NeedsChoice
from metrics_core.reading import open_table, read, read_scores

RNG = np.random.default_rng(1)
Y = (RNG.random(300) < 0.3) * 1
P = np.round(1 / (1 + np.exp(-RNG.normal(1.6 * Y - 1.1))), 4)
Q, SAID = np.round(1 - P, 4), (P >= 0.5) * 1
SURE = np.maximum(P, Q)


def csv(text):
    return text.replace(" / ", "\n").encode()


def lines(header, pattern, last=""):
    rows = [pattern.format(y=y, p=p, i=i) for i, (y, p) in enumerate(zip(Y, P, strict=True))]
    return "\n".join([header, *rows, last]).encode()


def records(make):
    rows = zip(Y.tolist(), Q.tolist(), P.tolist(), strict=True)
    return "\n".join(json.dumps({"y": y, **make(q, p)}) for y, q, p in rows).encode()


def asked(source, **options):
    with pytest.raises(NeedsChoice) as error:
        read(source, **options)
    return error.value.option, set(error.value.candidates)


@pytest.mark.parametrize(
    ("last", "is_data"),
    [
        ("Total Energies,0.7", True),
        ("Total Energies,0.95", True),
        ("Total Energies,", True),
        ("Sum Corp,0.35", True),
        ("Total,0.45", True),
        ("Total,0.7", False),
        ("Grand Total,0.35", False),
        ("Total,0.7 / Average,0.35", False),
        ("(2 rows affected)", False),
    ],
)
def test_a_last_row_like_the_others_is_data(last, is_data):
    table = open_table(csv(f"name,score / Shell,0.5 / BP,0.2 / {last}"))
    assert len(read_scores(table, "score")) == 2 + is_data


def stars(q, p):
    return f"0,*{q},{p}" if p < 0.5 else f"1,{q},*{p}"


SAME_SCORES = {
    "bare sums": lines("y,s", "{y},{p}", f"{Y.sum()},{P.sum()}"),
    "rounded sums": lines("id,y,s", "{i},{y},{p}", f",{Y.sum()},{P.sum():.1f}"),
    "a named total": lines("name,y,s", "n{i},{y},{p}", f"Total of May,{Y.sum()},{P.sum()}"),
    "numpy's header": lines("# made in May by me\n# y p", "{y:.18e} {p:.18e}"),
    "a dot for missing": lines("y,s", "{y},{p}", "1,."),
    "percent sign first": {"y": Y, "s": [f"%{100 * p:.2f}".replace(".", ",") for p in P]},
    "stars": csv(
        " / ".join(
            ["actual,predicted,distribution,"]
            + [f"{y},{stars(q, p)}" for y, q, p in zip(Y, Q, P, strict=True)]
        )
    ),
    "Spanish": {"y": np.where(Y, "VERDADERO", "FALSO"), "s": P},
    "Russian": {"y": np.where(Y, "ИСТИНА", "ЛОЖЬ"), "s": P},
    "caret": {"obs": np.where(Y, "X1", "X0"), "X0": Q, "X1": P},
    "a stated class": {"y": Y, "_LEVEL_": 0 * Y, "phat": Q},
    "classes beside": records(lambda q, p: {"out": {"classes": ["1", "0"], "scores": [p, q]}}),
    "score before class": records(
        lambda q, p: {"out": [{"score": p, "label": 1}, {"score": q, "label": 0}]}
    ),
    "one-hot labels beside": {
        "y": Y,
        "hot": [[1 - y, y] for y in Y],
        "probability": [[q, p] for q, p in zip(Q, P, strict=True)],
    },
    "shares of a feature": {"y": Y, "mix": ['{"cash": 0.25, "card": 0.75}'] * 300, "xgb": P},
    **{
        f"confidence at {t}": {"y": Y, "pred": (t <= P) * 1, "score": np.where(t <= P, P, Q)}
        for t in (0.1, 0.3, 0.7)
    },
    "a threshold per segment": {"y": Y, "pred": (RNG.choice([0.3, 0.6], 300) <= P) * 1, "score": P},
}


@pytest.mark.parametrize("form", SAME_SCORES)
def test_the_same_scores(form):
    found = read(SAME_SCORES[form])
    assert found.is_positive.tolist() == Y.astype(bool).tolist()
    np.testing.assert_allclose(found.scores, P)


def test_a_review_that_starts_with_total():
    assert len(read(lines("text,y,s", "t{i},{y},{p}", "total waste of time,1,0.9"))) == 301


@pytest.mark.parametrize(
    "text",
    [
        "y,s / yes,.9 / no,.2 / no,.95 / Total rows,3",
        "y,s / yes,900 / no,200 / no,950 / Total rows,3",
        "name,y,score,cost / a,1,.9,5 / b,0,.2,6 / c,0,.95,7 / Total cost,,,18",
    ],
)
def test_totals_of_several_words(text):
    assert len(open_table(csv(text)).head()) == 3


def test_a_sum_by_chance_is_data():
    assert len(read(csv("y,s / 1,0.2 / 0,0.25 / 0,0.05 / 1,0.5"))) == 4


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("label,score / 1,0,9 / 0,0,15 / 1,0,7 / 0,0,8", "mark decimals"),
        ("id,score / 1,0,9 / 2,0,15", "mark decimals"),
        ('"id","score" / "a",0,9 / "b",0,15 / "c",0,7', "mark decimals"),
        ("1,0,9 / 0,0,15 / 1,0,7 / 0,0,8", "mark decimals"),
        ("y,a,b / 1,0,9,12,5 / 0,0,15,3,25 / 1,1,7,5", "mark decimals"),
        ("y  pred error  s / 1  1        0.9 / 0  1    +   0.6 / 0  0   0.7", "which is blank"),
    ],
)
def test_cells_that_would_shift_are_refused(text, message):
    with pytest.raises(InputError, match=message):
        read(csv(text))


def test_whole_scores_sorted_by_class_are_not_split_decimals():
    rows = [f"{i},{int(i > 150)},{300 + i * 37 % 200}," for i in range(200)]
    assert len(read(csv(" / ".join(["id,y,score", *rows])))) == 200


def test_quoted_row_names_before_whole_numbers():
    assert read(csv('"y","s" / "1",1,700 / "2",0,650 / "3",1,500')).scores.tolist() == [
        700,
        650,
        500,
    ]


@pytest.mark.parametrize(
    ("source", "option", "candidates"),
    [
        ({"sentiment": Y, "label": SAID, "score": SURE}, "label", {"sentiment", "label"}),
        ({"y": Y, "pred": SAID, "score": 100 * SURE}, "predicted", {"pred", "none"}),
        ({"score": P, "is_test": Y}, "label", {"is_test", "none"}),
        ({"score": P, "member": np.arange(300) % 2}, "label", {"member", "none"}),
    ],
)
def test_questions(source, option, candidates):
    assert asked(source) == (option, candidates)


def test_more_than_two_logits():
    source = {"y": [0, 1, 2], "logits": [[2.0, -1, 0.5], [0.1, 3, -2], [1, 0.2, 4]]}
    for options in ({}, {"positive": 1}):
        with pytest.raises(InputError, match="not probabilities"):
            read(source, **options)
    assert read(source, positive=1, score="logits[1]").scores.tolist() == [-1, 3, 0.2]


def test_several_classes_in_a_stated_order():
    shares = [[0.1, 0.2, 0.7], [0.3, 0.6, 0.1], [0.5, 0.1, 0.4]]
    for cells in (
        {"probs": shares, "labels": [["2", "1", "0"]] * 3},
        {"probs": [dict(zip("210", row, strict=True)) for row in shares]},
    ):
        found = read({"y": [0, 1, 2], **cells})
        assert found.truth.tolist() == found.predicted.tolist()


def test_a_blank_date_costs_a_row_only_in_a_split_by_date():
    text = csv("y,s,day / 1,.9,2024-01-01 / 0,.95, / 0,.2,2024-02-01")
    assert np.isnat(read(text, time="day").times).tolist() == [False, True, False]
    assert read(text, time="day", split_date="2024-01-15").about.excluded.negative == 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"known_misses": 2}, "Add --alert-log"),
        ({"known_misses": 2, "alert_log": True, "split": "part"}, "cannot be shared"),
        ({"positive": 0}, "counts the positive class"),
    ],
)
def test_options_that_cannot_work(options, message):
    with pytest.raises(InputError, match=message):
        read(csv("score,positives,negatives / .9,3,1 / .2,0,5"), **options)


@pytest.mark.parametrize("option", ["alert_log", "lower_is_positive"])
def test_options_that_several_classes_cannot_use(option):
    text = csv("y,p_cat,p_dog,p_fox / cat,.7,.2,.1 / dog,.1,.3,.6")
    assert [w.code for w in read(text, **{option: True}).about.warnings] == ["columns_unused"]


def test_a_joined_score_is_found_in_its_own_file():
    scores = {"id": np.arange(300), "y": P}
    assert read([{"id": np.arange(300), "y": Y}, scores]).about.score == "y"
    with pytest.raises(InputError, match="--score"):
        read_scores(open_table(scores), "y (old)")


@pytest.mark.parametrize(
    "text",
    [
        "city,score / Paris,0.3 / Paris,0.1 / Oslo,0.2 / New York,",
        "company,note,score / Shell,a,0.7 / BP,b,0.2 / Esso,c,0.3 / Total,,0.6",
        "company,note,score / Shell,a,-2.5 / BP,b,1.2 / Esso,c,0.3 / Total,,1.4",
        "score,note / 0.3,fine / 0.1,fine / 0.2,fine / ,not scored yet",
    ],
)
def test_a_last_row_with_a_gap_is_data(text):
    assert len(open_table(csv(text)).head()) == 4
