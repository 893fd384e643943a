"""The manual's examples run, and what it lists is what the code has."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import metrics_core as mc
from dashboard.cli import main
from metrics_core.combinations import CONFLICTS
from tests.support import ROOT, SAMPLES

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def examples(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_run_and_the_links_lead_somewhere(page, tmp_path):
    (tmp_path / "sample_data").symlink_to(SAMPLES)
    (month := tmp_path / "scores" / "month=2026-01").mkdir(parents=True)
    pd.read_csv(SAMPLES / "fraud.csv").to_parquet(month / "part.parquet")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    commands = [
        block for block in examples(page, "sh") if re.search("^cutline ", block, re.MULTILINE)
    ]
    for program, blocks in (
        ([sys.executable, "-c"], examples(page, "python")),
        (["bash", "-ec"], commands),
    ):
        if blocks:
            done = subprocess.run(
                [*program, "\n".join(blocks)],
                cwd=tmp_path,
                env=os.environ | {"PATH": path},
                capture_output=True,
                text=True,
            )
            assert done.returncode == 0, done.stderr
    for link in re.findall(r"\]\(([^)#]+)", page.read_text()):
        assert (page.parent / link).exists(), link


def test_every_metric_is_in_the_reference():
    text = (ROOT / "docs" / "metrics.md").read_text()
    for metric in mc.METRICS.values():
        assert f"| `{metric.name}` | {metric.label} | {metric.formula} | {metric.best} |" in text


def test_every_option_is_in_the_reference():
    text = (ROOT / "docs" / "command-line.md").read_text()
    options = {
        name for command in main.commands.values() for p in command.params for name in p.opts
    }
    assert {name for name in options if name.startswith("--") and name not in text} == set()


def test_the_manual_lists_what_cannot_be_combined():
    text = (ROOT / "docs" / "metrics.md").read_text()
    for these, those, why, _ in CONFLICTS:
        sides = ("; ".join(feature.value for feature in side) for side in (these, those))
        assert f"| {' | '.join((*sides, why))} |" in text
