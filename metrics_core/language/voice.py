"""Messages in one wording and one language."""

import re
from collections.abc import Callable, Mapping
from copy import copy
from dataclasses import dataclass, fields, is_dataclass
from functools import cache, lru_cache, partial
from typing import Any, TypeVar

from metrics_core.language.catalog import translations
from metrics_core.language.messages import Message, filled
from metrics_core.language.vocabularies import vocabulary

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


def terms_key(wording: str) -> str:
    """A language has its own words to swap. Its catalog lists them as the translation of this."""
    return f"[The terms of the {wording} wording, as usual=own|usual=own]"


def _terms(voice: Voice) -> Mapping[str, str]:
    if voice.wording is None or voice.language == "en":
        return vocabulary(voice.wording).terms
    listed = _translated(voice.language, terms_key(voice.wording))
    return dict(re.findall(r"([^|=]+)=([^|=]+)", listed))


@cache
def _swapper(voice: Voice) -> Callable[[str], str]:
    """Swaps a wording's terms, outside placeholders and option names."""
    if not (terms := _terms(voice)):
        return str
    swaps = {a[0].upper() + a[1:]: b[0].upper() + b[1:] for a, b in terms.items()} | dict(terms)
    # The boundaries are those of ASCII words, which a script without spaces does not have.
    words = "|".join(
        rf"(?<![\w-]){re.escape(term)}(?!\w)" if term.isascii() else re.escape(term)
        for term in sorted(swaps, key=len, reverse=True)
    )
    pattern = re.compile(rf"\{{[^}}]*\}}|{words}", re.ASCII)
    return partial(pattern.sub, lambda found: swaps.get(found[0], found[0]))
