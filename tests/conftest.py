import json
from pathlib import Path

import pytest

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
