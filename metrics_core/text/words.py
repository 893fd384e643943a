"""Names as words, and sets of words to look for in them."""

import re
import unicodedata
from dataclasses import dataclass

Words = tuple[str, ...]


_WORD = re.compile(r"(?<![^\W_])-\d+|\d+|[<>]=?|[\u3040-\u9fff]|[^\W\d_\u3040-\u9fff]+")


def fold(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def words(name: str) -> Words:
    """`P_isFraud1` is p, is, fraud, 1. Scripts without spaces give a word per character."""
    return tuple(_WORD.findall(fold(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))))


def without(whole: Words, part: Words) -> Words | None:
    """What is left of `whole` without the last run of `part`, or None if there is no such run."""
    for start in range(len(whole) - len(part), -1, -1) if part else ():
        if whole[start : start + len(part)] == part:
            return whole[:start] + whole[start + len(part) :]
    return None


@dataclass(frozen=True)
class Vocabulary:
    single: frozenset[str]
    phrases: tuple[Words, ...]
    # Rules most names out at once, which matters in a file of thousands of columns.
    first_words: frozenset[str]

    def is_in(self, name: Words) -> bool:
        return not self.first_words.isdisjoint(name) and self.strip(name) != name

    def is_all(self, name: Words) -> bool:
        return bool(name) and not self.strip(name)

    def strip(self, name: Words) -> Words:
        for phrase in self.phrases:
            if phrase[0] in name and (rest := without(name, phrase)) is not None:
                name = rest
        return tuple(word for word in name if word not in self.single)


def vocabulary(entries: str) -> Vocabulary:
    split = [words(entry) for entry in entries.split()]
    return Vocabulary(
        frozenset(entry[0] for entry in split if len(entry) == 1),
        tuple(entry for entry in split if len(entry) > 1),
        frozenset(entry[0] for entry in split),
    )
