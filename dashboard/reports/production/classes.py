"""How exported code recognises a predicted class once a database or a frame has retyped it."""

from dataclasses import dataclass

from metrics_core.reading import MISSING_WORDS, class_key, polarity
from metrics_core.rules import segment_value


@dataclass(frozen=True)
class ClassMatch:
    name: str
    # The number that also stands for the class, with yes and true as 1.
    value: float | None
    # Cells that name no class. Among words of the user's own, `NA` may be a class.
    missing: tuple[str, ...]
    # Where the class is a number or a boolean, a cell that is neither is an error.
    needs_value: bool


def class_match(name: str) -> ClassMatch:
    own, side = segment_value(class_key(name)), polarity(name)
    value = float(side) if own is None and side is not None else own
    return ClassMatch(name, value, ("",) if value is None else MISSING_WORDS, own is not None)
