"""Which way each model's scores point."""

from collections.abc import Collection
from dataclasses import replace

from metrics_core.data.predictions import Predictions
from metrics_core.errors import InputError
from metrics_core.provenance.about import About


def main_name(about: About) -> str:
    """The main model, as `--score` names it."""
    return about.conversion.option(about.score) if about.conversion else about.score


def with_directions(
    rows: Predictions, lower_for: Collection[str], higher_for: Collection[str]
) -> Predictions:
    """Each named model in its own direction. The others follow `lower_is_positive`."""
    if not lower_for and not higher_for:
        return rows
    main, default = main_name(rows.about), rows.about.lower_is_positive
    models = list(dict.fromkeys([main, *rows.rivals]))
    if unknown := [name for name in (*lower_for, *higher_for) if name not in models]:
        raise InputError(
            f'A direction is given for "{unknown[0]}", which is not among the models: '
            f"{', '.join(models)}. Name one of those, or add it with --score."
        )
    lower = {name: name in lower_for or (default and name not in higher_for) for name in models}
    if both := [name for name in higher_for if name in lower_for or (default and name == main)]:
        raise InputError(f'"{both[0]}" is given both directions. Keep one of them.')
    # A saved point makes the main model's direction the default, so any other must be on record.
    stated = [n for n in models if n in (*lower_for, *higher_for) or lower[n] != lower[main]]
    reading = dict(rows.about.reading)
    for key, way in (("lower_for", True), ("higher_for", False)):
        if names := tuple(name for name in stated if lower[name] == way):
            reading[key] = names

    def directed(about: About, name: str) -> About:
        return replace(about, lower_is_positive=lower[name], reading=reading)

    rivals = {n: replace(model, about=directed(model.about, n)) for n, model in rows.rivals.items()}
    return replace(rows, about=directed(rows.about, main), rivals=rivals)


def is_stated(about: About, name: str) -> bool:
    """Whether someone gave this model's own direction."""
    return any(name in about.reading.get(key, ()) for key in ("lower_for", "higher_for"))
