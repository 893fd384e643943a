"""Numbers as people write them: 0,9 and 85% and $1,234.50 and (12)."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from metrics_core.arrays import Bools, Floats
from metrics_core.reading.cells.buffers import from_numpy, matches, to_floats

# These mean "missing" among numbers and true/false values. In other text they are values.
MISSING_WORDS = ("", ".", "na", "n/a", "#n/a", "#nv", "<na>", "nan", "-nan", "null", "none", "\\n")
MISSING = f"(?i)^({'|'.join(map(re.escape, MISSING_WORDS))})$"

_CURRENCY = (
    r"(?:US|[ACRS]|HK|NZ|NT)?\p{Sc}|[元円원]|zł|Kč|kr\.?|Rs\.?|"
    r"USD|EUR|GBP|CHF|JPY|CNY|RMB|INR|CAD|AUD|BRL|MXN|SEK|NOK|DKK|PLN|RUB|KRW"
)
_REWRITES = (
    (rf"^([-+(]?)\s*(?:{_CURRENCY})\s*|\s*(?:{_CURRENCY})$", r"\1"),
    (r"^\((.*)\)$|^(\d.*)-$|^[−–](.*)$", r"-\1\2\3"),
    # Weka stars the predicted class's probability, and Turkish puts the percent sign first.
    (r"^[+'*]|\s*(%)$", r"\1"),
    (r"^(-?)%\s*(.+)$", r"\1\2%"),
)
_MAY_BE_NUMBER = r"[\d.,%]|[^ -~]|(?i:inf)"
_THOUSANDS = {".": "[, '’]", ",": "[. '’]"}


def _number(mark: str) -> str:
    # India groups by two above the thousands: 12,34,567.
    groups = rf"[1-9]\d{{0,2}}(({_THOUSANDS[mark]}\d\d)*{_THOUSANDS[mark]}\d{{3}})+"
    return rf"(?i)^-?(((\d+|{groups})([{mark}]\d*)?|[{mark}]\d+)(e[-+]?\d+|%)?|inf(inity)?)$"


@dataclass(frozen=True, eq=False)
class Numerals:
    """Cells without their signs of currency, and which of them each decimal mark can read."""

    bare: pa.Array
    missing: Bools
    with_point: Bools
    with_comma: Bools

    @property
    def numeric(self) -> Bools:
        return self.with_point | self.with_comma

    @property
    def mark(self) -> str | None:
        """The decimal mark that the cells show. 1,234 and 1.234 show none."""
        lead = int(self.with_point.sum()) - int(self.with_comma.sum())
        return None if lead == 0 else "." if lead > 0 else ","

    def part(self, start: int, end: int) -> "Numerals":
        rows = slice(start, end)
        return Numerals(
            self.bare[rows], self.missing[rows], self.with_point[rows], self.with_comma[rows]
        )

    def readable(self, mark: str) -> Bools:
        return self.with_point if mark == "." else self.with_comma

    def values(self, mark: str) -> Floats:
        """NaN where a cell is not a number with that mark."""
        text = self.bare.filter(from_numpy(self.readable(mark)))
        text = pc.replace_substring_regex(text, _THOUSANDS[mark], "")
        # Moving the exponent gives the float nearest to 0.07 for 7%, which division does not.
        text = pc.replace_substring(pc.replace_substring(text, ",", "."), "%", "e-2")
        values = np.full(len(self.bare), np.nan)
        values[self.readable(mark)] = to_floats(text.cast(pa.float64()))
        return values


def scan(text: pa.Array) -> Numerals:
    bare = pc.utf8_trim_whitespace(text)
    missing = matches(bare, MISSING)
    is_unusual = matches(bare, r"[^\d.,e-]|-$") & ~missing
    # The rewrites are slow, and make no number of a plain word.
    if is_unusual.any() and matches(bare.filter(from_numpy(is_unusual)), _MAY_BE_NUMBER).any():
        bare = pc.utf8_normalize(bare, "NFKC")
        for pattern, replacement in _REWRITES:
            bare = pc.replace_substring_regex(bare, pattern, replacement)
    return Numerals(bare, missing, matches(bare, _number(".")), matches(bare, _number(",")))


def shared_mark(columns: Iterable[Numerals]) -> str | None:
    """The decimal mark of a file, where its number columns agree on one."""
    marks = {column.mark for column in columns if column.numeric.mean() > 0.5} - {None}
    return marks.pop() if len(marks) == 1 else None


def currencies(text: pa.Array) -> list[str]:
    found = pc.extract_regex(text, r"(?P<sign>\p{Sc})").drop_null()
    return [str(sign) for sign in pc.unique(pc.struct_field(found, "sign")).to_pylist()]
