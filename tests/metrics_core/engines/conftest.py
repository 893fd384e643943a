import pytest

from metrics_core.engines import dataset, parquet


@pytest.fixture
def on_disk(monkeypatch):
    """A few thousand rows are then too many for memory, and make several blocks."""
    monkeypatch.setattr(parquet, "MAX_ROWS_IN_MEMORY", 100)
    monkeypatch.setattr(parquet, "MAX_STEPS", 200)
    monkeypatch.setattr(dataset, "_BATCH_ROWS", 700)
