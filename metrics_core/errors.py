"""The one family of errors that Cutline raises. Every message is written for the user."""

from collections.abc import Sequence
from typing import Any, NamedTuple


def quoted(names: Sequence[object], most: int = 12, longest: int | None = 60) -> str:
    """Names for a message.

    >>> quoted(["a", "b", "c"], 2)
    '"a", "b", ...'
    """
    shown = ", ".join(f'"{str(name)[:longest]}"' for name in names[:most])
    return shown + ", ..." * (len(names) > most)


class CutlineError(ValueError):
    """Something that the user can put right."""

    def __reduce__(self) -> tuple[Any, ...]:
        # The default passes the message to `__init__`, where a subclass expects its parts.
        return _restored, (type(self), self.args), vars(self)


def _restored(kind: type[CutlineError], args: tuple[Any, ...]) -> CutlineError:
    return kind.__new__(kind, *args)


class InputError(CutlineError):
    """The data, an option or a saved file cannot be used as given."""


class NeedsChoice(InputError):
    """More than one reading is plausible, and one option settles it.

    A page shows `question` and offers `candidates`; the message adds the command-line option.
    `option` is the keyword of `read` that takes the answer.
    """

    def __init__(self, question: str, option: str, candidates: Sequence[str]) -> None:
        self.question = question
        self.option = option
        self.candidates = tuple(candidates)
        shown = quoted(self.candidates, longest=None)
        super().__init__(f"{question} Choose with --{option.replace('_', '-')}: {shown}.")


class NoLabels(InputError):
    """No column says what really happened."""


class LabelsInDoubt(NoLabels, NeedsChoice):
    """There seem to be no true labels, unless the user names one of the `candidates`."""


class Offer(NamedTuple):
    """A threshold that gives way on one requirement, and a sentence on what it does."""

    threshold: float
    sentence: str


class GoalNotMet(CutlineError):
    """No threshold meets the goal. `nearest` is the threshold that comes closest, if one does.

    The message is the `reason` and then the sentence of each of the `offers`.
    """

    def __init__(
        self, reason: str, nearest: float | None = None, offers: Sequence[Offer] = ()
    ) -> None:
        self.reason, self.nearest, self.offers = reason, nearest, tuple(offers)
        super().__init__(" ".join([reason, *(f"{offer.sentence}." for offer in offers)]))
