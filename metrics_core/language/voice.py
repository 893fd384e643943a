"""Messages in one wording and one language."""

import re
from collections.abc import Callable
from copy import copy
from dataclasses import dataclass, fields, is_dataclass
from functools import cache, lru_cache
from typing import Any, TypeVar

from metrics_core.language.catalog import translations
from metrics_core.language.messages import Message, filled
from metrics_core.language.vocabulary import vocabulary

_Content = TypeVar("_Content")


@dataclass(frozen=True)
class Voice:
    """It holds no state, so visitors on other threads cannot affect it."""

    wording: str | None = None
    language: str = "en"

    def __call__(self, content: _Content) -> _Content:
        """A copy with every message said, through lists, tuples, dicts and dataclasses."""
        said: _Content = content if self == Voice() else self._throughout(content)
        return said

    def say(self, message: Message, escape: Callable[[str], str] = str) -> str:
        """`escape` may make markup of the template, which then escapes its own values."""
        values = {
            name: self.say(value, escape) if isinstance(value, Message) else value
            for name, value in message.values.items()
        }
        text = filled(escape(_template(self, message.template, message.plural)), values)
        for style in message.styles:
            text = style(text)
        return text

    def _throughout(self, content: Any) -> Any:
        if isinstance(content, Message):
            return self.say(content)
        if type(content) in (list, tuple):
            return type(content)(map(self._throughout, content))
        if isinstance(content, dict):
            return {self._throughout(key): self._throughout(v) for key, v in content.items()}
        if is_dataclass(content) and not isinstance(content, type):
            content = copy(content)
            for each in fields(content):
                said = self._throughout(getattr(content, each.name))
                object.__setattr__(content, each.name, said)
        return content


@lru_cache(maxsize=4096)
def _template(voice: Voice, one: str, plural: tuple[str, float] | None) -> str:
    sentences = vocabulary(voice.wording).sentences
    if one in sentences:
        plural = plural and (sentences[plural[0]], plural[1])
        return _translated(voice.language, sentences[one], plural)
    return _swapper(voice)(_translated(voice.language, one, plural))


def _translated(language: str, one: str, plural: tuple[str, float] | None = None) -> str:
    if language == "en":
        return plural[0] if plural and plural[1] != 1 else one
    if plural is None:
        return translations(language).gettext(one) if one else one
    # Gettext counts in whole numbers, and a fraction takes the form for many.
    many, n = plural
    return translations(language).ngettext(one, many, int(n) if n % 1 == 0 else 2)


@cache
def _swapper(voice: Voice) -> Callable[[str], str]:
    """Swaps a wording's terms, in the voice's language, outside placeholders and option names."""
    terms: dict[str, str] = {}
    for usual, own in vocabulary(voice.wording).terms.items():
        usual, own = (_translated(voice.language, term) for term in (usual, own))
        terms = {usual[0].upper() + usual[1:]: own[0].upper() + own[1:], usual: own} | terms
    if not terms:
        return str
    longest_first = "|".join(map(re.escape, sorted(terms, key=len, reverse=True)))
    # Only a script with spaces between its words has word boundaries.
    edge = r"\b" if longest_first.isascii() else ""
    pattern = re.compile(rf"\{{[^}}]*\}}|--[\w-]+|{edge}(?:{longest_first}){edge}", re.ASCII)
    return lambda template: pattern.sub(lambda found: terms.get(found[0], found[0]), template)
