"""A DuckDB relation, a Polars frame or a PySpark frame as a sweep, counted by its own engine."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial
from typing import Literal

from metrics_core.counting.sweep import Sweep
from metrics_core.engines.labels import Classify, classify_values
from metrics_core.errors import InputError
from metrics_core.provenance.about import About
from metrics_core.provenance.options import Needs, ReadOptions

MAX_STEPS = 200_000


def sweep_frame(
    frame: object,
    label: str,
    score: str,
    *,
    positive: object = None,
    weights: str | None = None,
    amounts: Sequence[str] = (),
    lower_is_positive: bool = False,
    alert_log: Literal[False] | None = None,
    max_steps: int = MAX_STEPS,
) -> Sweep:
    """Like `metrics_core.sweep`, for rows that stay in an engine. Columns are given by name.

    Up to `max_steps` distinct scores give an ordinary sweep. Beyond that, each query brings back
    about that many steps, and the sweep queries the frame again whenever it needs finer ones.
    Rows with no label or a missing number are left out, and counted in `about.account`. A goal
    brings back those that lack only a cost which it does not give them. `alert_log=False` says
    that the rows are all the cases, where their scores look cut off.
    """
    about = About(
        label=label,
        score=score,
        weight=weights,
        lower_is_positive=lower_is_positive,
        no_alert_log=alert_log is False,
        reading=ReadOptions(weight=weights, no_alert_log=alert_log is False).given,
    )
    columns = [amounts] if isinstance(amounts, str) else amounts
    return count_frame(
        frame, about, columns, partial(classify_values, positive=positive), max_steps
    )


def count_frame(
    frame: object,
    about: About,
    amounts: Sequence[str],
    classify: Classify,
    max_steps: int,
    needs: Needs | None = None,
) -> Sweep:
    """The sweep of the columns that `about` names."""
    # Imported here because they load Narwhals.
    from metrics_core.engines.bounded import sweep_of_steps
    from metrics_core.engines.counter import FEWEST_CELLS, StepCounter
    from metrics_core.engines.survey import survey

    if max_steps < FEWEST_CELLS:
        raise InputError(f"max_steps must be at least {FEWEST_CELLS}, not {max_steps}.")
    counter = StepCounter(survey(frame, about, amounts, classify, needs), max_steps)
    sweep = sweep_of_steps(counter.first_steps(), counter, counter.survey.about)
    if needs is not None or not any(
        part.column in amounts for part in sweep.about.account.left_out
    ):
        return sweep
    again = partial(count_frame, frame, about, amounts, classify, max_steps)
    return replace(sweep, with_costs=cache(again))
