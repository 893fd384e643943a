"""`.ci/installs` points CUTLINE at a copy installed from a wheel or a git URL."""

import os
import subprocess
import sys
from pathlib import Path

import pandas as pd
from playwright.sync_api import expect

from tests.driving import serving
from tests.support import FRAUD, sheet_rows

COMMAND = [
    os.environ.get("CUTLINE") or Path(sys.executable).with_name("cutline"),
    "--no-browser",
    "--port",
]


def test_the_samples_work_from_any_folder(visit, tmp_path):
    with serving(COMMAND, cwd=tmp_path) as server:
        for title, text in {
            "Card fraud": "fraud transactions",
            "Breast cancer": "malignant biopsies",
        }.items():
            user = visit(server.url)
            expect(user.page.get_by_role("img", name="An answer")).to_be_visible()
            user.click(title)
            expect(user.sentence).to_contain_text(text)
        expect(user.page.locator(".js-line").first).to_be_attached()
        assert user.counts["tp"] in [
            row["Caught"] for row in sheet_rows(user.download("Workbook", tmp_path))
        ]


def test_a_file_and_a_goal_on_the_command_line(visit, tmp_path):
    with serving(COMMAND, FRAUD, "--score=old_model", "--capacity=100", cwd=tmp_path) as server:
        user = visit(server.url)
        expect(user.sentence).to_contain_text("Flag when old_model")
        assert user.counts["tp"] + user.counts["fp"] <= 100
        assert user.counts["tp"] == pd.read_csv(FRAUD).nlargest(100, "old_model").is_fraud.sum()


def test_the_catalog_and_the_wordings_are_installed(tmp_path):
    options = ["--capacity=100", "--wording=credit", "--language=zh", "--out=report.html"]
    subprocess.run([COMMAND[0], "choose", FRAUD, *options], cwd=tmp_path, check=True)
    assert "通过者坏账率" in (tmp_path / "report.html").read_text(encoding="utf-8")
