"""Amounts, weights, segments, dates and holdouts."""

import numpy as np
import pytest

from metrics_core.errors import InputError, NeedsChoice
from metrics_core.reading import open_table, read, read_categories


def beside(*cells, separator="\t", scores=("0.25", "0.75")):
    rows = [(str(i % 2), scores[i % 2], cell) for i, cell in enumerate(cells)]
    return "\n".join(map(separator.join, [("label", "score", "x"), *rows])).encode()


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["$1,234.50", "-$3", "(12.25)", "$-4"], [1234.5, -3, -12.25, -4]),
        (["1.234,50 €", "−3 €", "7,5-"], [1234.5, -3, -7.5]),
        (["1\u00a0234,5", "12"], [1234.5, 12]),
        (["CHF 1'234.5", "２０"], [1234.5, 20]),
        (["₹12,34,567", "₹5"], [1234567, 5]),
        (["1,234", "980"], [1234, 980]),
    ],
)
def test_amounts(cells, values):
    assert read(beside(*cells), amounts=[" X"]).amounts[" X"].tolist() == values


def test_the_scores_show_what_a_point_means():
    data = beside("1.234", "980", separator=";", scores=("0,25", "0,75"))
    assert read(data, amounts=["x"]).amounts["x"].tolist() == [1234, 980]


@pytest.mark.parametrize(("cell", "thousands"), [("1.234", ","), ("1,234", ".")])
def test_an_ambiguous_mark_is_a_question(cell, thousands):
    data = beside(cell, "980", "5", separator=";", scores=("25", "75"))
    with pytest.raises(NeedsChoice, match="--decimal"):
        read(data, amounts=["x"])
    assert read(data, amounts=["x"], decimal=thousands).amounts["x"][0] == 1234
    assert read(data, amounts=["x"], decimal=cell[1]).amounts["x"][0] == 1.234


@pytest.mark.parametrize(
    ("cells", "options", "message"),
    [
        (["3", "1", "-1"], {"weight": "x"}, 'line 4: "-1" is a negative weight'),
        (["3", "1.5"], {"count": "x"}, 'line 3: "1.5" is not a count'),
        (["1.5", "2.25", "3,5"], {"amounts": "x"}, 'line 4: "3,5"'),
        (["$1", "€2"], {"amounts": "x"}, "one currency"),
        (["2024-01-31", "2024-02-30"], {"time": "x"}, 'line 3: "2024-02-30" is not a date'),
        (["31/01/2024", "01/30/2024"], {"time": "x"}, "is not a date like the others"),
        (["a", "b"], {"current": "x"}, "does not say what is flagged"),
        (["2024-01-31", "2024-02-03"], {"time": "x", "split_date": "2025-01-01"}, "one side"),
    ],
)
def test_messages(cells, options, message):
    with pytest.raises(InputError, match=message):
        read(beside(*cells), **options)


def test_segments_and_groups():
    data = beside("NA", "", " EU", "")
    segments = read(data, segment="x").segments
    assert [segments.names[code] for code in segments.codes] == ["NA", "(blank)", "EU", "(blank)"]
    assert read_categories(open_table(data), "x").names == segments.names
    assert len(set(read(data, group="x").groups.codes)) == 4


@pytest.mark.parametrize("cells", [("yes", "no"), ("1", "0"), ("block", "allow")])
def test_todays_decisions(cells):
    assert read(beside(*cells), current="x").current.tolist() == [True, False]


@pytest.mark.parametrize(
    ("cells", "time"),
    [
        (["2024-01-31", "2024-02-03"], "00:00"),
        (["31/01/2024", "03/02/2024"], "00:00"),
        (["1/31/24 1:05 PM", "2/3/24 1:05 PM"], "13:05"),
        (["31.01.2024 13:05:00", "03.02.2024 13:05:00"], "13:05"),
        (["Jan 31, 2024", "Sat, 3 February 2024"], "00:00"),
        (["31-Jan-24", "03-Feb-24"], "00:00"),
        (["2024年1月31日", "2024/2/3"], "00:00"),
        (["2024-01-31T14:05:00+01:00", "2024-02-03T13:05:00Z"], "13:05"),
        (["31. Januar 2024", "3 févr. 2024"], "00:00"),
        (["2024-01-31 13:05:00 UTC", "2024/02/03 14:05 GMT+01:00"], "13:05"),
        (["20240131", "20240203"], "00:00"),
        (["45322.5", "45325.5"], "12:00"),
        (["1706659200", "1706918400"], "00:00"),
    ],
)
def test_dates(cells, time):
    expected = np.array([f"2024-01-31T{time}", f"2024-02-03T{time}"], "datetime64[us]")
    assert read(beside(*cells), time="x").times.tolist() == expected.tolist()


def test_day_and_month_are_never_guessed():
    data = beside("01/02/2024", "03/04/2024")
    with pytest.raises(NeedsChoice, match="--date-order"):
        read(data, time="x")
    assert read(data, time="x", date_order="dmy").times[0] == np.datetime64("2024-02-01")
    found = read(data, time="x", date_order="mdy", split_date="2024-03-04")
    assert found.held_out.tolist() == [False, True]


def test_training_rows_are_left_out():
    found = read(beside("train", "valid", "Test", "train", "test"), split="x")
    assert (found.source_rows.tolist(), found.held_out.tolist()) == ([1, 2, 4], [False, True, True])
    assert "2 rows marked for training" in found.about.account.sentence()


@pytest.mark.parametrize("cells", [("a", "b"), ("train", "test")])
def test_the_held_out_value_is_asked_for(cells):
    with pytest.raises(NeedsChoice, match="--test-value"):
        read(beside(*cells), split="x")
    assert read(beside(*cells), split="x", test_value=cells[1]).held_out.tolist() == [False, True]


@pytest.mark.parametrize(
    ("cell", "time"),
    [
        ("Apr-24", "2024-04-01"),
        ("04/2024", "2024-04-01"),
        ("2024-04", "2024-04-01"),
        ("2024Q2", "2024-04-01"),
        ("2024-W14", "2024-04-01"),
        ("01APR2024", "2024-04-01"),
        ("1 de abril de 2024", "2024-04-01"),
        ("4/13/2024 12:00:07.25 AM", "2024-04-13T00:00:07.25"),
        ("2024-04-01 23:30:59-0230", "2024-04-02T02:00:59"),
    ],
)
def test_periods_and_seconds(cell, time):
    assert read(beside(cell, cell), time="x").times[0] == np.datetime64(time)
