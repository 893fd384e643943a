"""The manual's examples run, and what it lists is what the code has."""

import json
import os
import re
import shutil
import subprocess
import sys
from importlib.util import find_spec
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
        ([sys.executable, "-c"], [b for b in examples(page, "python") if "import mlflow" not in b]),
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


@pytest.mark.skipif(not find_spec("mlflow"), reason=".ci/versions runs this beside MLflow")
def test_the_mlflow_recipe_logs_a_point_that_loads(tmp_path):
    scores, _, logging = examples(ROOT / "docs" / "python.md", "python")[-3:]
    read_back = """
run = mlflow.last_active_run()
assert run.data.metrics == decision.metrics
point = mlflow.artifacts.load_dict(f"{run.info.artifact_uri}/point.json")
assert mc.load_point(point).rule == decision.rule
"""
    code = "\n".join(["import metrics_core as mc", scores, logging, read_back])
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=True)


def test_the_example_notebook_runs(tmp_path):
    own = {name: str(tmp_path) for name in ("IPYTHONDIR", "JUPYTER_DATA_DIR", "JUPYTER_CONFIG_DIR")}
    command = [Path(sys.executable).with_name("jupyter-execute"), "--inplace", "example.ipynb"]
    copy = Path(shutil.copy(ROOT / "docs" / "example.ipynb", tmp_path))
    subprocess.run(command, cwd=tmp_path, env=os.environ | own, check=True)
    shown = [
        out["data"] for c in json.loads(copy.read_text())["cells"] for out in c.get("outputs", ())
    ]
    assert all("<table>" in "".join(data["text/html"]) for data in shown[:3])
    assert "application/vnd.jupyter.widget-view+json" in shown[1]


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
