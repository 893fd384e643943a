"""The score as what flagging a row is expected to gain."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from metrics_core.arrays import Floats, Numbers
from metrics_core.errors import InputError
from metrics_core.language import joined, msg
from metrics_core.parallel import piecewise
from metrics_core.scoring.conversion import PLAIN, Conversion
from metrics_core.scoring.inputs import Columns, Writer
from metrics_core.scoring.lists import ByClass, Difference, Item
from metrics_core.scoring.shares import Complement, Confidence, Percent

# The ways in which a file's own columns give a score.
FileConversion = Confidence | Item | Difference | ByClass | Complement | Percent
# Within these log-odds no database overflows in EXP, and no chance is rounded to exactly 1.
MOST_LOG_ODDS = 30.0


@dataclass(frozen=True)
class Sum:
    """A sum of money for each row: `fixed`, plus a multiple of each column in `per`."""

    fixed: float = 0.0
    per: dict[str, float] = field(default_factory=dict, hash=False)

    def of(self, amounts: Mapping[str, Numbers]) -> Numbers:
        return sum((times * amounts[name] for name, times in self.per.items()), self.fixed)

    def code(self, writer: Writer) -> str:
        """The terms in the order of `of`, so that both round alike."""
        terms = [writer.constant(self.fixed)] if self.fixed or not self.per else []
        for name, times in self.per.items():
            terms.append(f"{writer.constant(times)} * " * (times != 1) + writer.number(name))
        return terms[0] if len(terms) == 1 else f"({' + '.join(terms)})"


@dataclass(frozen=True, kw_only=True)
class ExpectedGain(Conversion):
    """`chance * stake - false_alarm`, where `chance = 1 / (1 + exp(-(intercept + slope * x)))`.

    x is the score that `inner` makes. Where `edge` is given, x is that score's logit, once it is
    brought within `edge` of 0 and 1. The log-odds are kept from -30 to 30.
    """

    kind: Literal["by_value"] = "by_value"
    inner: FileConversion | None = None
    # The direction in which the inner score was read. The fit finds its own, as the slope's sign.
    inner_lower_is_positive: bool = False
    edge: float | None = None
    intercept: float
    slope: float
    # What flagging gains on a positive, plus what it loses on a negative.
    stake: Sum
    false_alarm: Sum

    changes_score = True
    is_fitted = True
    name = msg("expected gain")

    def __post_init__(self) -> None:
        sums = (self.stake, self.false_alarm)
        numbers = [n for each in sums for n in (each.fixed, *each.per.values())]
        if not all(map(math.isfinite, (self.intercept, self.slope, *numbers))):
            raise InputError("The numbers of a rule by value must be finite.")
        if self.edge is not None and not 1e-15 <= self.edge < 0.5:
            raise InputError(f"The edge is from 1e-15 to below 0.5, not {self.edge}.")

    @property
    def amounts(self) -> tuple[str, ...]:
        return tuple({**self.stake.per, **self.false_alarm.per})

    def unwrapped(self, lower_is_positive: bool) -> tuple[Conversion | None, bool]:
        return self.inner, self.inner_lower_is_positive

    def chance(self, scores: Numbers) -> Numbers:
        with np.errstate(over="ignore"):
            log_odds = self.intercept + self.slope * predictor(scores, self.edge)
        return 1 / (1 + np.exp(-np.clip(log_odds, -MOST_LOG_ODDS, MOST_LOG_ODDS)))

    def score_at(self, chance: Numbers) -> Numbers:
        """The inner score that has this chance."""
        with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
            x = (np.log(chance / (1 - chance)) - self.intercept) / self.slope
            return x if self.edge is None else 1 / (1 + np.exp(-x))

    def finish(self, scores: Floats, amounts: Mapping[str, Floats]) -> Floats:
        for name in self.amounts:
            if name not in amounts or np.shape(amounts[name]) != np.shape(scores):
                raise InputError(
                    f'This rule weighs "{name}" too, so it needs that column for every score. '
                    "In Python, pass it in amounts=."
                )
        flat = {name: np.ravel(np.asarray(amounts[name], np.float64)) for name in self.amounts}

        def gain(piece: slice) -> Numbers:
            own = {name: values[piece] for name, values in flat.items()}
            chance = self.chance(np.ravel(scores)[piece])
            return chance * self.stake.of(own) - self.false_alarm.of(own)

        return piecewise(gain, np.size(scores), np.float64).reshape(np.shape(scores))

    def scores(self, columns: Columns, column: str) -> Floats:
        amounts = {name: columns.number(name) for name in self.amounts}
        return self.finish((self.inner or PLAIN).scores(columns, column), amounts)

    def code(self, writer: Writer, column: str) -> str:
        x = (self.inner or PLAIN).code(writer, column)
        if self.edge is not None:
            share = writer.named("share", writer.clipped(x, self.edge, 1 - self.edge))
            x = writer.call("log", f"{share} / (1 - {share})")
        line = f"{writer.constant(self.intercept)} + {writer.constant(self.slope)} * {x}"
        log_odds = writer.clipped(writer.named("log_odds", line), -MOST_LOG_ODDS, MOST_LOG_ODDS)
        chance = writer.named("chance", f"1 / (1 + {writer.call('exp', f'-{log_odds}')})")
        gain = f"{chance} * {self.stake.code(writer)} - {self.false_alarm.code(writer)}"
        return writer.named("expected_gain", gain)

    @property
    def cell_form(self) -> str:
        return (self.inner or PLAIN).cell_form

    def describe(self, column: str) -> str:
        inner = (self.inner or PLAIN).describe(column)
        return msg(
            "what flagging is expected to gain, from {inner} and {amounts}",
            inner=inner,
            amounts=joined(self.amounts, " and "),
        )

    def option(self, column: str) -> str:
        return (self.inner or PLAIN).option(column)


def predictor(scores: Numbers, edge: float | None) -> Numbers:
    """What the log-odds are a straight line in. In float64, as SQL and Python compute it."""
    scores = np.asarray(scores, np.float64)
    if edge is None:
        return scores
    shares = np.clip(scores, edge, 1 - edge)
    return np.log(shares / (1 - shares))
