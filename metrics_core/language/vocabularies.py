"""A field's own words. Each is one file in `wordings/`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

_FOLDER = Path(__file__).parent / "wordings"
WORDINGS = tuple(sorted(path.stem for path in _FOLDER.glob("*.toml")))


@dataclass(frozen=True, eq=False)
class Vocabulary:
    # The field's sentence or label, by the template that it replaces.
    sentences: Mapping[str, str] = field(default_factory=dict)
    # Words to swap in every other template. A user's text is never in a template.
    terms: Mapping[str, str] = field(default_factory=dict)
    # What the rows and the positives are called, unless the user names them.
    cases: str = ""
    positives: str = ""
    # What a rule does, in the metrics that the field leads with.
    effect: str = ""
    metrics: Sequence[str] = ()
    # The same more briefly, for the report's headline and for an option's card.
    summary: str = ""
    card: str = ""
    # The title of the report's chart, and the metrics along and up it.
    trade_off: str = ""
    axes: Sequence[str] = ()
    # Names of the class that the field does not flag, and why that cannot be the positive one.
    negatives: Sequence[str] = ()
    flags: str = ""
    # The summaries, tables and charts that it adds.
    adds: Sequence[str] = ()


@cache
def vocabulary(wording: str | None) -> Vocabulary:
    if wording is None:
        return Vocabulary()
    import tomllib

    return Vocabulary(**tomllib.loads((_FOLDER / f"{wording}.toml").read_text(encoding="utf-8")))
