"""The catalogs and the wordings are complete, and nothing escapes them."""

import io
import json
import re
from html.parser import HTMLParser

import numpy as np
import openpyxl
import pandas as pd
import pytest

import metrics_core as mc
from dashboard import reports
from dashboard.analysis.analysis import Analysis
from dashboard.reports.exports import export
from metrics_core.language import WORDINGS, vocabulary
from metrics_core.options import Settings
from tests import catalogs

PLACEHOLDER = re.compile(r"\{[^}]*\}")
# Abbreviations, formats and option names, which Chinese writes in Latin letters too.
LATIN = re.compile(
    r"%\{.*|\{[\w.]+\}|--[\w-]+|(?<![A-Za-z])"
    r"(AUC|ROC|DET|EER|KS|[TF][PN]R?|MCC|JSON|CSV|SVG|PNG|PDF|SQL|Python|DeLong|Cutline|csv|FAR|FRR|LR|PSI|label|reply\.json)"
)
COSTS = {"cost_fp": 1, "cost_fn": 6}
# What is read, and the goal.
RUNS = {
    "plain": ({}, COSTS | {"volume": "9000/month", "prevalence": 0.1, "current": 0.6}),
    "everything read": (
        {
            "segment": "地区",
            "time": "日期",
            "rivals": ["旧分数"],
            "split": "划分",
            "test_value": "测试",
        },
        {"cost_fp": 1, "cost_fn": "0.5*金额+2", "cost_tn": -3, "require": ["fpr<=0.2"]},
    ),
    "band": (
        {"weight": "倍数"},
        {"action_cost": 2, "loss": 20, "effectiveness": 0.8, "review_cost": 0.4},
    ),
    "per segment": ({"segment": "地区"}, {"maximize": "f1", "per_segment": True}),
    "guarantee": (
        {"segment": "地区"},
        {"require": ["recall>=0.8", "lr_positive>=1.1"], "guarantee": 0.9},
    ),
    "by value": ({}, {"cost_fp": 4, "cost_fn": "金额", "by_value": True}),
    "no labels": ({"label": "none"}, {"capacity": "10%", "current": 0.6}),
    "alert log": ({"alert_log": True}, COSTS | {"threshold": 0.7, "capacity": 20}),
}


@pytest.mark.parametrize("language", catalogs.TRANSLATED)
def test_every_message_is_translated_with_its_placeholders(language):
    needed, known = catalogs.messages(), catalogs.read(language)
    assert known.keys() == needed.keys(), "Run `make translations`, and fill in what it lists."
    for template, said in known.items():
        for form in [said] if isinstance(said, str) else said:
            assert form, f"{language}.po has no translation of: {template}"
            assert set(PLACEHOLDER.findall(form)) == set(PLACEHOLDER.findall(template)), template


@pytest.mark.parametrize("wording", WORDINGS)
def test_a_wording_replaces_only_sentences_that_exist(wording):
    forms = [[m] if isinstance(m, str) else m for m in catalogs.in_source().values()]
    for usual, own in vocabulary(wording).sentences.items():
        (both,) = [each for each in forms if usual in each]
        assert set(both) <= vocabulary(wording).sentences.keys()
        assert set(PLACEHOLDER.findall(own)) == set(PLACEHOLDER.findall(usual))


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    rng, size = np.random.default_rng(0), 400
    y = rng.random(size) < 0.25
    score = 1 / (1 + np.exp(-(rng.normal(size=size) + y * np.linspace(3.5, 0.5, size) - 1)))
    frame = {
        "是否流失": y.astype(int),
        "分数": np.where(np.arange(size) < 3, np.nan, score.round(2)),
        "旧分数": (score + rng.random(size)).round(2) / 2,
        "金额": rng.integers(1, 90, size),
        "倍数": rng.integers(1, 4, size) / 2,
        "地区": rng.choice(["华北", "华南"], size),
        "划分": rng.choice(["验证", "测试"], size),
        "日期": pd.date_range("2026-01-01", periods=size, freq="8h").date,
    }
    path = tmp_path_factory.mktemp("catalogs") / "客户.csv"
    pd.DataFrame(frame).to_csv(path, index=False)
    return path


def analysis_of(file, run, **settings):
    reading, options = RUNS[run]
    goal = mc.Goal(**options)
    decision = mc.choose(
        mc.read(file, **{"label": "是否流失", "score": "分数", "amounts": ["金额"]} | reading), goal
    )
    return Analysis(decision, Settings(**settings))


class Shown(HTMLParser):
    """All that a report can show, but for what it marks as English."""

    def __init__(self, page):
        super().__init__()
        self.texts, self.skipped, self.is_json = [], [], False
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        self.is_json = given.get("type") == "application/json"
        is_english = given.get("lang") == "en" and tag != "html"
        if is_english or tag in ("script", "style", *self.skipped):
            self.skipped.append(tag)
        elif not self.skipped:
            self.texts += [given.get(name) or "" for name in ("title", "aria-label", "placeholder")]

    def handle_endtag(self, tag):
        if self.skipped[-1:] == [tag]:
            self.skipped.pop()
        self.is_json = False

    def handle_data(self, text):
        if self.is_json:
            self.add(json.loads(text))
        elif not self.skipped:
            self.texts.append(text)

    def add(self, value):
        if isinstance(value, dict):
            # The operating point is for a program.
            value = [item for key, item in value.items() if key != "point"]
        if isinstance(value, list):
            for item in value:
                self.add(item)
        elif isinstance(value, str) and not re.fullmatch(r"[a-z\d_+#.,()~%-]*", value):
            self.texts.append(value)


def workbook_texts(content):
    book = openpyxl.load_workbook(io.BytesIO(content), data_only=True)
    cells = [cell for sheet in book for row in sheet.iter_rows(values_only=True) for cell in row]
    names = [sheet.title for sheet in book if sheet.sheet_state == "visible"]
    return [*names, *(cell for cell in cells if isinstance(cell, str))]


def exported_texts(analysis):
    return {
        *Shown(export(analysis, ".html").decode()).texts,
        *workbook_texts(export(analysis, ".xlsx")),
    }


def english_in(texts):
    return "\n".join(text for text in texts if re.search("[A-Za-z]{2}", LATIN.sub("", text)))


@pytest.mark.parametrize(
    ("run", "wording"),
    list(
        zip(
            RUNS, (None, "credit", None, "matching", "diagnosis", None, "credit", None), strict=True
        )
    ),
)
def test_no_english_is_left_in_a_chinese_report_or_workbook(file, run, wording):
    analysis = analysis_of(file, run, language="zh", wording=wording)
    texts = exported_texts(analysis)
    assert "阈值" in texts
    assert not english_in(texts)
    point = json.loads(export(analysis, ".json"))
    assert all(re.search("[a-z]{3} [a-z]", warning["message"]) for warning in point["warnings"])


def test_nor_in_the_report_on_several_classes():
    rng = np.random.default_rng(0)
    data = mc.classes(
        rng.choice(list("甲乙丙"), 60),
        probabilities=rng.dirichlet([1] * 3, 60),
        labels=list("甲乙丙"),
    )
    assert not english_in(Shown(reports.html(data, language="zh")).texts)


@pytest.mark.parametrize(
    ("wording", "run"), list(zip(WORDINGS, ("plain", "everything read", "band"), strict=True))
)
def test_a_wording_leaves_no_word_of_the_default(file, wording, run):
    stray = re.compile(r"(?i)\b(alerts?|flag(s|ged|ging)?|caught|catch(es)?|false alarms?)\b")
    texts = exported_texts(analysis_of(file, run, wording=wording))
    assert not "\n".join(text for text in texts if stray.search(LATIN.sub("", text)))
