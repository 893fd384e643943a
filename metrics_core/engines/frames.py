"""A DuckDB relation, a Polars frame or a PySpark frame as a sweep, counted by its own engine."""

from collections.abc import Sequence
from functools import partial
from typing import Any, Literal

from metrics_core.counting.sweep import Sweep
from metrics_core.engines.labels import classify_values, without_labels
from metrics_core.errors import InputError
from metrics_core.provenance.about import About
from metrics_core.provenance.options import ReadOptions

MAX_STEPS = 200_000


def sweep_frame(
    frame: object,
    label: str | None,
    score: str,
    *,
    positive: object = None,
    weights: str | None = None,
    amounts: Sequence[str] = (),
    lower_is_positive: bool = False,
    alert_log: Literal[False] | None = None,
    segment: str | None = None,
    time: str | None = None,
    date_order: Literal["dmy", "mdy"] | None = None,
    split: str | None = None,
    test_value: object = None,
    max_steps: int = MAX_STEPS,
) -> Sweep:
    """Like `metrics_core.sweep`, for rows that stay in an engine. Columns are given by name.

    Up to `max_steps` distinct scores give an ordinary sweep. Beyond that, each query brings back
    about that many steps, and the sweep queries the frame again whenever it needs finer ones.
    Rows with no label or a missing number are left out, and counted in `about.account`. A goal
    brings back those that lack only a cost which it does not give them. `alert_log=False` says
    that the rows are all the cases, where their scores look cut off. `segment`, `time`,
    `date_order`, `split` and `test_value` are as in `read`. A `label` of None is for scores alone.
    """
    # Imported here because they load Narwhals.
    from metrics_core.engines.engine import FEWEST_BUCKETS
    from metrics_core.engines.selected import sweep_of_engine
    from metrics_core.engines.survey import survey

    if max_steps < FEWEST_BUCKETS:
        raise InputError(f"max_steps must be at least {FEWEST_BUCKETS}, not {max_steps}.")
    given: dict[str, Any] = {"weight": weights, "segment": segment, "time": time, "split": split}
    given["no_alert_log"] = alert_log is False
    others: dict[str, Any] = {"date_order": date_order, "test_value": test_value}
    options = ReadOptions(
        amounts=(amounts,) if isinstance(amounts, str) else tuple(amounts), **given, **others
    )
    about = About(
        label=label or "",
        score=score,
        lower_is_positive=lower_is_positive,
        has_labels=label is not None,
        reading=options.given,
        **given,
    )
    classify = partial(classify_values, positive=positive) if about.has_labels else without_labels
    surveyed = partial(survey, frame, about, options, classify)
    return sweep_of_engine(surveyed(), surveyed, max_steps)
