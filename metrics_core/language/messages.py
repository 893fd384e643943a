"""A message is an English string that remembers its template and values.

Nothing is translated where it is made, so results can be cached and shared between readers of
different languages. A `Voice` says them at the last moment.
"""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, SupportsIndex

Style = Callable[[str], str]


class _Values(dict[str, Any]):
    """A placeholder with no value stays, for `format` or a script to fill."""

    def __missing__(self, name: str) -> str:
        return f"{{{name}}}"


def filled(template: str, values: Mapping[str, Any]) -> str:
    """In one pass, so that braces in a value are only text."""
    return template.format_map(_Values(values)) if values else template


class Message(str):
    """It survives `+`, `* flag`, `format`, `lower`, `strip` and `joined`, but not an f-string."""

    template: str
    values: Mapping[str, Any]
    # The plural template, and the number that chooses between the two.
    plural: tuple[str, float] | None = None
    styles: tuple[Style, ...] = ()

    def styled(self, style: Style) -> "Message":
        """With a change, such as a capital, that is made again after translation."""
        return _message(style(str.__str__(self)), **vars(self) | {"styles": (*self.styles, style)})

    def format(self, /, **values: Any) -> str:  # type: ignore[override]
        values = {**self.values, **values}
        template = self.plural[0] if self.plural and self.plural[1] != 1 else self.template
        return _message(
            filled(template, values), template=self.template, values=values, plural=self.plural
        )

    def lower(self) -> "Message":
        return self.styled(_lower)

    def strip(self) -> "Message":  # type: ignore[override]
        return self.styled(_strip)

    def __add__(self, other: str) -> str:
        return joined((self, other), "") if isinstance(other, str) else NotImplemented

    def __radd__(self, other: str) -> str:
        return joined((other, self), "") if isinstance(other, str) else NotImplemented

    def __mul__(self, times: SupportsIndex) -> str:
        return joined([self] * times, "")

    def __str__(self) -> str:
        # So that `str(error)` keeps the message.
        return self


def _lower(text: str) -> str:
    return text.lower()


def _strip(text: str) -> str:
    return text.strip()


def _message(text: str, /, **parts: Any) -> Message:
    message = Message(text)
    message.__dict__ = parts
    return message


def msg(template: str, /, **values: Any) -> str:
    """Marks a whole sentence or label. The template must be a literal, to be extracted.

    >>> msg("{rows:,} rows are {name}.", rows=1200, name="{odd}")
    '1,200 rows are {odd}.'
    """
    message = Message(filled(template, values))
    message.template, message.values = template, values
    return message


def nmsg(one: str, many: str, n: float, /, **values: Any) -> str:
    """The form for the number `n`, which is also the value of `{n}` unless that is given.

    >>> nmsg("{n:,} row", "{n:,} rows", 1200)
    '1,200 rows'
    """
    values = {"n": n} | values
    text = filled(one if n == 1 else many, values)
    return _message(text, template=one, values=values, plural=(many, n))


_PAIRS = {
    " ": msg("{first} {second}"),
    ", ": msg("{first}, {second}"),
    "; ": msg("{first}; {second}"),
    ": ": msg("{first}: {second}"),
    " and ": msg("{first} and {second}"),
    ", and ": msg("{first}, and {second}"),
    " or ": msg("{first} or {second}"),
    " plus ": msg("{first} plus {second}"),
    " and of ": msg("{first} and of {second}"),
    " to ": msg("{first} to {second}"),
}


def joined(parts: Iterable[str | None], separator: str = " ") -> str:
    """`str.join` for messages. It skips empty parts, and a language may change the separator.

    >>> joined(["One.", "", "Two."]), joined("abc", ", ")
    ('One. Two.', 'a, b, c')
    """
    kept = [part for part in parts if part]
    if len(kept) < 2:
        return kept[0] if kept else ""
    pair = _PAIRS.get(separator) or f"{{first}}{separator}{{second}}"
    if len(kept) > 2:
        half = len(kept) // 2
        kept = [joined(kept[:half], separator), joined(kept[half:], separator)]
    return msg(pair, first=kept[0], second=kept[1])


def listed(parts: Iterable[str]) -> str:
    """
    >>> listed(["a"]), listed(["a", "b", "c"])
    ('a', 'a, b and c')
    """
    *first, last = list(parts) or [""]
    return joined((joined(first, ", "), last), " and ")


def styled(text: str, style: Style) -> str:
    """`style(text)`, which for a message is applied again once it is translated."""
    return text.styled(style) if isinstance(text, Message) else style(text)


def capital(text: str) -> str:
    return styled(text, _capital)


def _capital(text: str) -> str:
    return text[:1].upper() + text[1:]
