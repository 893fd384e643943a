"""Files and programs that tests of the application share."""

import csv
import io
import json
import os
import shutil
import subprocess
from html.parser import HTMLParser
from pathlib import Path

import numpy as np
import openpyxl
import pyarrow.parquet as pq
import pytest
from scipy.special import expit, logit

ROOT = Path(__file__).resolve().parent.parent
SAMPLES = ROOT / "sample_data"
FRAUD = SAMPLES / "fraud.csv"
COSTS = ("--cost-fp", "1", "--cost-fn", "10")
# Markup for Markdown, HTML, Plotly, SQL, a shell, a spreadsheet and a terminal. The address is
# one that nothing answers, on this machine.
HOSTILE = (
    "=1+1 ![x](http://127.0.0.1:9/a.png) <img src=x onerror=alert(1)></script> \"'; $(id) \x1b[31m"
)


def lacking(what, remedy):
    """Skip for want of a program, except in CI, which installs them all."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is missing: {remedy}")


def program(name, package):
    return shutil.which(name) or lacking(name, f"install {package}")


def strict_json(text):
    def refuse(constant):
        raise AssertionError(f"{constant} is not JSON")

    return json.loads(text, parse_constant=refuse)


def csv_rows(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline="")))


def recount(y, flagged):
    y, flagged = np.asarray(y, bool), np.asarray(flagged, bool)
    cells = (y & flagged, ~y & flagged, y & ~flagged, ~y & ~flagged)
    return dict(zip(("tp", "fp", "fn", "tn"), (int(c.sum()) for c in cells), strict=True))


def flagged_by(rule, scores):
    """From the saved format's description alone."""
    scores = np.asarray(scores, float)
    if rule["flags"] != "some":
        return np.full(len(scores), rule["flags"] == "all")
    return scores >= rule["threshold"] if rule["operator"] == ">=" else scores <= rule["threshold"]


def expected_gains(conversion, scores, amounts):
    """A rule by value's score, from the documented keys of its JSON."""
    x, edge = np.asarray(scores, float), conversion.get("edge")
    x = x if edge is None else logit(x.clip(edge, 1 - edge))
    chance = expit(np.clip(conversion["intercept"] + conversion["slope"] * x, -30, 30))
    stake, false_alarm = (
        conversion[key]["fixed"] + conversion[key]["per"].get("amount", 0) * np.asarray(amounts)
        for key in ("stake", "false_alarm")
    )
    return chance * stake - false_alarm


def sheet_rows(path, name="Thresholds"):
    """A table sheet's stored values, by heading."""
    rows = list(openpyxl.load_workbook(path, data_only=True)[name].values)
    return [dict(zip(rows[5], row, strict=True)) for row in rows[6:]]


def recalculated(path):
    """Saving with openpyxl drops the stored values, so LibreOffice has to work them out."""
    openpyxl.load_workbook(path).save(path)
    profile = f"-env:UserInstallation={(path.parent / 'office').as_uri()}"
    office = [program("soffice", "LibreOffice"), profile, "--headless", "--convert-to", "xlsx"]
    subprocess.run(
        [*office, "--outdir", path.parent / "again", path], check=True, capture_output=True
    )
    return path.parent / "again" / path.name


class Page(HTMLParser):
    """A report as a reader with scripts off has it."""

    def __init__(self, html):
        super().__init__()
        self.tags, self.parts, self.rows, self.hidden = [], [], [], False
        self.feed(html)
        self.text = " ".join(" ".join(self.parts).split())

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self.hidden = tag in ("script", "style")
        if tag == "tr":
            self.rows.append([])

    def handle_endtag(self, tag):
        self.hidden = False

    def handle_data(self, data):
        if not self.hidden and data.strip():
            self.parts.append(data)
            if self.rows and self.tags[-1] in ("span", "td"):
                self.rows[-1].append(data.strip())


def run_python(code, rows):
    """What the exported function gives for each row."""
    scope = {}
    exec(code, scope)
    return list(map(scope.get("flagged") or scope["decision"], rows))


def write_table(table, name):
    """An Arrow table as a file of the format that the name says. Lists become JSON in a cell."""
    path, records = Path(name), table.to_pylist()
    rows = [
        [json.dumps(cell) if isinstance(cell, list | dict) else cell for cell in record.values()]
        for record in records
    ]
    if path.suffix == ".parquet":
        pq.write_table(table, path)
    elif path.suffix == ".jsonl":
        path.write_text("".join(json.dumps(record) + "\n" for record in records))
    elif path.suffix == ".xlsx":
        book = openpyxl.Workbook()
        for row in [table.column_names, *rows]:
            book.active.append(row)
        book.save(path)
    else:
        with path.open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([table.column_names, *rows])
