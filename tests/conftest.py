import gc
import json
import os
import sys
import warnings
from pathlib import Path

import pytest
from click.testing import CliRunner

from tests.support import program

PUBLIC_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"


def pytest_configure():
    """For the workers and for every program that a test starts, which inherit the environment."""
    # Without bytecode, each of them would compile the project again.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    sys.dont_write_bytecode = False
    # The workers fill the cores already, and idle BLAS and OpenMP threads spin.
    os.environ.setdefault("OMP_NUM_THREADS", "1")


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """What is imported stays to the end, so the garbage collector need never look through it."""
    gc.disable()
    try:
        return (yield)
    finally:
        gc.freeze()
        gc.enable()


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: item.get_closest_marker("long") is None)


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


@pytest.fixture(scope="session")
def spark(tmp_path_factory):
    program("java", "default-jre-headless")
    with pytest.MonkeyPatch.context() as patch, warnings.catch_warnings():
        # PySpark warns about the version of pandas, which these queries do not use.
        warnings.simplefilter("ignore")
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        from pyspark.sql import SparkSession

        settings = {
            "spark.driver.bindAddress": "127.0.0.1",
            "spark.driver.host": "127.0.0.1",
            "spark.ui.enabled": "false",
            "spark.ui.showConsoleProgress": "false",
            "spark.sql.shuffle.partitions": "2",
            "spark.sql.warehouse.dir": str(tmp_path_factory.mktemp("warehouse")),
        }
        session = SparkSession.builder.master("local[2]").config(map=settings).getOrCreate()
    yield session
    session.stop()
