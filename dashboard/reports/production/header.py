"""The names that exported code reads and adds."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from metrics_core import InputError, Rule
from metrics_core.provenance import About

_TIMESTAMP = re.compile(r"\d{4}-\d\d-\d\d[ T]\d\d:\d\d")


def refuse_timestamps(rule: Rule) -> None:
    """Each database spells a timestamp its own way, so rows would silently take the fallback."""
    if found := next(filter(_TIMESTAMP.match, rule.segments), None):
        raise InputError(
            f'The segments in "{rule.segment}" are timestamps, such as "{found}", which code '
            "cannot match reliably. Write them as dates or names, and choose again."
        )


@dataclass(frozen=True)
class Header:
    """Each column's name as written in the file, by the tidy name that Cutline shows."""

    written: Mapping[str, str]
    # The columns in which the file writes a thousand as 1.000.
    thousands_points: Collection[str] = ()

    @staticmethod
    def of(about: About) -> "Header":
        return Header(about.header, about.thousands_points)

    def has_thousands_points(self, name: str) -> bool:
        """A goal may spell a cost column in another letter case."""
        return any(each.casefold() == name.strip().casefold() for each in self.thousands_points)

    def column(self, name: str, *, ignores_case: bool = False) -> str:
        written = self.written.get(name) or name
        same = str.lower if ignores_case else str
        if sum(same(other) == same(written) for other in self.written.values()) > 1:
            raise InputError(
                f'The file has more than one column called "{written}", and the code could read '
                "the wrong one. Rename one of them."
            )
        return written

    def unused(self, name: str, added: Collection[str] = ()) -> str:
        """A name for a new column that neither hides an existing one nor is hidden by it."""
        taken = {each.lower() for each in (*self.written, *added)}
        candidate, number = name, 1
        while candidate in taken:
            number += 1
            candidate = f"{name}_{number}"
        return candidate
