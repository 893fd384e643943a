"""The result of a GROUP BY on segment or day, class and verdict, as `Predictions`."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import combinations_with_replacement
from typing import Any, TypeVar

from metrics_core.arrays import Bools, Numbers
from metrics_core.data.predictions import Predictions
from metrics_core.errors import InputError
from metrics_core.provenance.about import About

# A column of an engine's, or an array.
_Column = TypeVar("_Column", bound=Any)


def summands(weight: _Column | None, amounts: Sequence[_Column]) -> dict[str, _Column]:
    """What each group sums. The squares and products give the spread that its means would hide."""
    terms = {f"sum{place}": amount for place, amount in enumerate(amounts)}
    for a, b in combinations_with_replacement(range(len(amounts)), 2):
        terms[f"product{a}_{b}"] = amounts[a] * amounts[b]
    if weight is None:
        return terms
    return {"mass": weight, "squares": weight * weight} | {n: t * weight for n, t in terms.items()}


def as_entries(
    groups: Predictions, is_labelled: Bools, sums: Mapping[str, Numbers], amounts: Sequence[str]
) -> Predictions:
    """`groups`, with the means of each one's `summands`, and those that lack a label set apart."""
    mass = sums.get("mass", groups.repeats)
    places = combinations_with_replacement(range(len(amounts)), 2)
    groups = replace(
        groups,
        amounts={name: sums[f"sum{place}"] / mass for place, name in enumerate(amounts)},
        products={(amounts[a], amounts[b]): sums[f"product{a}_{b}"] / mass for a, b in places},
    )
    if "mass" in sums:
        groups = replace(
            groups, weights=mass / groups.repeats, typical_weights=sums["squares"] / mass
        )

    def part(wanted: Bools) -> Predictions:
        return groups.with_each_column(lambda values: values[wanted])

    return replace(part(is_labelled), unlabelled=None if is_labelled.all() else part(~is_labelled))


def too_many_groups(about: About) -> InputError:
    columns = " and ".join(f'"{name}"' for name in (about.segment, about.time) if name)
    return InputError(
        f"There are too many different values in {columns} to count apart. Use a column with "
        "fewer segments, or one that holds dates without a time of day."
    )
