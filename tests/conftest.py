import json
from pathlib import Path

import pytest
from click.testing import CliRunner

PUBLIC_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"


@pytest.fixture(scope="session")
def public_data():
    """Other people's files, which lie beside the checkout and are never copied into it."""
    if not PUBLIC_DATA.is_dir():
        pytest.skip("the public test data is not beside this checkout")
    return PUBLIC_DATA


@pytest.fixture(scope="session")
def reference(public_data):
    """What pROC, cutpointr, ROCR, yardstick and dcurves compute, by data set."""
    return json.loads((public_data / "reference" / "expected.json").read_text())["datasets"]


@pytest.fixture
def cutline(tmp_path, monkeypatch):
    """Runs the command in a scratch folder, and requires the given exit status."""
    from dashboard.cli import main

    monkeypatch.chdir(tmp_path)

    def run(*args, status=0, stdin=None):
        result = CliRunner().invoke(main, [*map(str, args)], stdin, catch_exceptions=False)
        assert status is None or result.exit_code == status, result.stderr
        return result

    return run
