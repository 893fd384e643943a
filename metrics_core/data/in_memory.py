"""Arrays, lists and series as validated predictions."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from metrics_core.arrays import Bools, Floats
from metrics_core.combinations import Feature, refuse_conflicts
from metrics_core.counting.sweep import Sweep
from metrics_core.data.as_given import evident_labels, positive_column
from metrics_core.data.categories import Categories, is_missing_value
from metrics_core.data.directions import with_directions
from metrics_core.data.inverted import looks_inverted, suspect_half
from metrics_core.data.leaving_out import Cause, account_for
from metrics_core.data.predictions import Model, Predictions
from metrics_core.errors import InputError, NeedsChoice
from metrics_core.options.declaring import Content
from metrics_core.options.roles import ROLES
from metrics_core.provenance.about import About
from metrics_core.provenance.account import Account, Reason
from metrics_core.provenance.options import ReadOptions


def sweep(
    y_true: ArrayLike | None,
    y_score: ArrayLike,
    *,
    positive: object = None,
    weights: ArrayLike | None = None,
    lower_is_positive: bool = False,
    amounts: Mapping[str, ArrayLike] | None = None,
    alert_log: bool | None = None,
) -> Sweep:
    """Sort the scores once, for counts at any threshold, curves and areas.

    Labels that are booleans, 0/1, -1/1 or yes/no need no `positive`, and with `None` for the
    labels only the alerts are counted. The scores may be both columns of `predict_proba`.
    `amounts` holds the columns that a goal's per-row costs name.
    `alert_log` says whether these are only the flagged cases.

    >>> sweep([1, 0, 1, 0], [0.9, 0.8, 0.7, 0.1]).at(0.75)
    Counts(tp=1, fp=1, fn=1, tn=1)
    """
    return from_arrays(
        y_true,
        y_score,
        positive=positive,
        weights=weights,
        lower_is_positive=lower_is_positive,
        amounts=amounts,
        alert_log=alert_log,
    ).sweep


def from_arrays(
    y_true: ArrayLike | None,
    y_score: ArrayLike,
    *,
    positive: object = None,
    weights: ArrayLike | None = None,
    lower_is_positive: bool = False,
    amounts: Mapping[str, ArrayLike] | None = None,
    alert_log: bool | None = None,
    rivals: Mapping[str, ArrayLike] | None = None,
    segments: ArrayLike | None = None,
    groups: ArrayLike | None = None,
    times: ArrayLike | None = None,
    current: ArrayLike | None = None,
    current_flag: object = None,
    lower_for: Sequence[str] = (),
    higher_for: Sequence[str] = (),
) -> Predictions:
    """Like `sweep`, and keeping the rows, for what needs them: models, segments and months.

    `current` holds today's decisions, and `current_flag` is its value for a flagged case.
    """
    if y_true is None:
        refuse_conflicts(
            {Feature.NO_LABELS: True, Feature.MODELS: rivals, Feature.ALERT_LOG: alert_log}
        )
        is_positive = np.zeros(len(column(y_score, "scores")), np.bool_)
        positive_name, negative_name = "positive", "negative"
    else:
        is_positive, positive_name, negative_name = _labels(
            column(y_true, "labels"), positive, _name(y_true, "")
        )
    size = len(is_positive)

    def suspects() -> Bools:
        if y_true is not None:
            return is_positive
        return suspect_half(numbers(y_score, "scores", size), lower_is_positive)

    def scores(values: ArrayLike) -> ArrayLike:
        # A probability of the positive class is never one whose lower values mean positive.
        return (
            values if lower_is_positive else positive_column(values, positive_name, negative_name)
        )

    given = {
        "weights": weights,
        "segments": segments,
        "groups": groups,
        "times": times,
        "current": None if current is None else _flagged(current, current_flag, suspects()),
    }
    roles = {name: role for name, role in ROLES.items() if given.get(role.attribute) is not None}
    named: dict[str, Any] = {
        name: _name(current if name == "current" else given[role.attribute], name)
        for name, role in roles.items()
    }
    named_models: dict[str, Any] = {"lower_for": lower_for, "higher_for": higher_for}
    options = ReadOptions(
        alert_log=bool(alert_log),
        no_alert_log=alert_log is False,
        rivals=tuple(rivals or ()),
        **named_models,
        **named,
    )

    def about(score: str) -> About:
        return About(
            label="" if y_true is None else _name(y_true, "label"),
            has_labels=y_true is not None,
            positive=positive_name,
            negative=negative_name,
            score=score,
            lower_is_positive=lower_is_positive,
            reading=options.given,
            alert_log=bool(alert_log),
            no_alert_log=alert_log is False,
            account=Account(size),
            **named,
        )

    found = Predictions(
        is_positive,
        numbers(scores(y_score), "scores", size),
        about(_name(y_score, "score")),
        amounts={
            name: numbers(values, f'amounts "{name}"', size, blanks=True).astype(
                np.float64, copy=False
            )
            for name, values in (amounts or {}).items()
        },
        rivals={
            name: Model(numbers(scores(values), f'scores "{name}"', size, blanks=True), about(name))
            for name, values in (rivals or {}).items()
        },
        **{
            role.attribute: _CHECKS[role.content](given[role.attribute], size)
            for role in roles.values()
        },
    )
    found = with_directions(found, options.lower_for, options.higher_for)
    if found.weights is None or found.weights.all() or not found.weights.any():
        return found
    # The rows stay in place, so that the caller's other arrays still line up.
    zero = Cause(Reason.ZERO_WEIGHT, None, found.weights == 0)
    return replace(found, about=account_for(found.about, [zero], is_positive)[1])


def column(values: ArrayLike, what: str, size: int | None = None) -> NDArray[Any]:
    try:
        array = np.asarray(values)
    except ValueError:
        raise InputError(f"The {what} must be one column, with one value per row.") from None
    if array.ndim == 2 and array.shape[1] == 1:
        array = array[:, 0]
    if array.ndim != 1:
        raise InputError(
            f"The {what} must be one column, not of shape {array.shape}. "
            "From predict_proba, pass the positive class's column."
        )
    if np.ma.is_masked(values):
        raise InputError(f"The {what} have missing values. Leave those rows out.")
    if size is not None and len(array) != size:
        raise InputError(f"There are {size:,} labels but {len(array):,} {what}.")
    return array


def numbers(
    values: ArrayLike, what: str, size: int | None = None, *, blanks: bool = False
) -> Floats:
    """Finite numbers, or with `blanks` also NaN."""
    array = column(values, what, size)
    if array.dtype.kind in "cmM":
        raise InputError(f"The {what} must be real numbers, not {array.dtype}.")
    if array.dtype not in (np.float32, np.float64, np.float16):
        try:
            array = array.astype(np.float64)
        except (TypeError, ValueError) as error:
            raise InputError(f"The {what} must be numbers: {error}.") from None
    finite = ~np.isinf(array) if blanks else np.isfinite(array)
    if not finite.all():
        first = int(np.argmin(finite))
        raise InputError(
            f"The {what} must be finite, but {np.count_nonzero(~finite):,} of them are not "
            f"(the first is {array[first]}, at position {first}). Leave those rows out."
        )
    return array


def checked_weights(values: ArrayLike, size: int) -> Floats:
    weights = numbers(values, "weights", size)
    if size and weights.min() < 0:
        first = int(np.argmax(weights < 0))
        raise InputError(f"Weights cannot be negative: found {weights[first]} at position {first}.")
    return weights


def categories(values: ArrayLike, what: str, size: int) -> Categories:
    return Categories.of(column(values, what, size))


def _times(values: ArrayLike, size: int) -> NDArray[np.datetime64]:
    array = column(values, "times", size)
    try:
        return array.astype("datetime64[s]")
    except (TypeError, ValueError) as error:
        raise InputError(f"The times must be dates: {error}.") from None


_CHECKS: dict[Content, Callable[[Any, int], Any]] = {
    Content.WEIGHTS: checked_weights,
    Content.SEGMENTS: lambda values, size: categories(values, "segments", size),
    Content.GROUPS: lambda values, size: categories(values, "groups", size),
    Content.DATES: _times,
    Content.DECISIONS: lambda values, size: values,
}


def _flagged(decisions: ArrayLike, flag: object, is_positive: Bools) -> Bools:
    values = column(decisions, "decisions", len(is_positive))
    try:
        flagged, yes, no = _labels(values, flag)
    except InputError:
        raise InputError(
            "current= takes today's decision for every row, such as old_score >= 0.5. If its "
            "values are not yes and no, name the one that means flagged with current_flag=."
        ) from None
    if flag is None and looks_inverted(flagged, is_positive):
        question = (
            f"Today's decisions are {yes} less often for the likely positives than for the rest, "
            f"as if {yes} meant a pass. Which value means flagged?"
        )
        asked = NeedsChoice(question, "current_flag", [no, yes])
        asked.args = (f"{question} Answer with current_flag={no} or current_flag={yes}.",)
        raise asked
    return flagged


def _name(series: object, default: str) -> str:
    name = getattr(series, "name", None)
    return name if isinstance(name, str) and name else default


def _labels(labels: NDArray[Any], positive: object, name: str = "") -> tuple[Bools, str, str]:
    """Which rows are positive, and the names of the two classes."""
    if positive is None and labels.dtype.kind == "b":
        return labels, "True", "False"
    if positive is None and labels.dtype.kind in "iuf":
        is_one = labels == 1
        if np.count_nonzero(is_one) == np.count_nonzero(labels):
            return is_one, "1", "0"

    seen = distinct_labels(labels)
    shown = shown_values(seen)
    if positive is None:
        if not (set(seen) <= {0, 1} or set(seen) <= {-1, 1}):
            if evident := evident_labels(labels, seen, name):
                return evident
            raise InputError(f"The labels are {shown}. Name the positive class with positive=.")
        positive = 1
    others = [value for value in seen if value != positive]
    if len(others) == len(seen) > 1:
        raise InputError(f"The positive class {positive!r} is not among the labels: {shown}.")
    is_positive = labels == positive if len(others) < len(seen) else np.zeros(len(labels), np.bool_)
    return is_positive, str(positive), str(others[0]) if len(others) == 1 else f"not {positive}"


def shown_values(values: Sequence[object]) -> str:
    """As Python writes them, so that a message tells 1 from "1"."""
    return ", ".join(map(repr, values[:8])) + ", ..." * (len(values) > 8)


def distinct_labels(labels: NDArray[Any]) -> list[Any]:
    """The values that occur. A missing one is refused, so that it never counts as negative."""
    found = set(labels.tolist()) if labels.dtype == object else np.unique(labels).tolist()
    if any(map(is_missing_value, found)):
        raise InputError("Some labels are missing. Leave those rows out.")
    return sorted(found, key=str) if labels.dtype == object else list(found)
