import pytest

from dashboard.state.workspace import Workspace
from tests.outcomes import outcomes, upload


@pytest.fixture
def workspace():
    """With a file read, a goal, a threshold set by hand and a pin."""
    workspace = Workspace()
    workspace.open([upload(outcomes(), "may.csv")])
    workspace.pending.change({"label": "outcome", "positive": "bad", "score": "score_a"})
    workspace.refresh()
    for values in ({"cost_fn": "9", "cost_fp": "1"}, {"threshold": 0.4}, {"pinned": {"Ops": 0.6}}):
        workspace.job.change(values)
    workspace.refresh()
    return workspace
