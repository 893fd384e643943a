"""A limit on a metric, such as `recall>=0.9`."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from metrics_core.arrays import Numbers
from metrics_core.counting.metric_definition import Metric
from metrics_core.counting.metrics import find_metric
from metrics_core.errors import InputError
from metrics_core.goals.quantities import Rate, parse_rate, without_currency
from metrics_core.language import joined, msg
from metrics_core.text.sentences import per

# Two values this close, relative to their size, are equal: for objectives and for requirements.
TOLERANCE = 1e-12
# As a limit, what today's rule reaches. Once that is known it reads `flagged<=412 (today)`.
TODAY = "today"
_SETTLED = f" ({TODAY})"


@dataclass(frozen=True)
class Requirement:
    metric: Metric
    operator: Literal[">=", "<="]
    # NaN for a limit of `today` that has not been measured yet.
    limit: float
    is_today: bool = False
    # Of a limit on a total, where the volume is per day, week, month or year.
    period: str | None = None

    def __str__(self) -> str:
        if math.isnan(self.limit):
            return self.asked
        return f"{self.start}{self.limit:.15g}{_SETTLED * self.is_today}"

    @property
    def start(self) -> str:
        return f"{self.metric.name}{self.operator}"

    @property
    def asked(self) -> str:
        """With `today` in place of the number that it stands for."""
        return f"{self.start}{TODAY}" if self.is_today else str(self)

    @property
    def phrase(self) -> str:
        """For the middle of a sentence: `recall of at least 90%`, `at most 200 alerts a day`."""
        return self.with_period(self._bare_phrase)

    def with_period(self, phrase: str) -> str:
        return msg("{limit}{per}", limit=phrase, per=per(self.period))

    @property
    def _bare_phrase(self) -> str:
        # A limit that was scaled needs no more digits than a typed one.
        limit = float(f"{self.limit:.6g}")
        if self.metric.unit == "count":
            floor, cap = (
                msg("at least {limit:,.15g} {things}"),
                msg("at most {limit:,.15g} {things}"),
            )
            return (floor if self.operator == ">=" else cap).format(
                limit=limit, things=self.metric.label.lower()
            )
        shown = f"{limit * 100:.6g}%" if self.metric.unit == "share" else f"{limit:,.15g}"
        if self.start == "flag_rate<=":
            return msg("at most {limit} flagged", limit=shown)
        floor, cap = msg("{metric} of at least {limit}"), msg("{metric} of at most {limit}")
        return (floor if self.operator == ">=" else cap).format(
            metric=self.metric.term, limit=shown
        )

    @property
    def asks_for_better(self) -> bool:
        """Whether it is a floor on a good thing or a cap on a bad one, as nearly all are."""
        return (self.operator == ">=") == (self.metric.best == "high")

    def shortfall(self, values: Numbers) -> Numbers:
        return self.limit - values if self.operator == ">=" else values - self.limit

    def is_met(self, values: Numbers) -> Numbers:
        """An undefined value never meets a requirement."""
        return np.less_equal(self.shortfall(values), TOLERANCE * abs(self.limit))


def all_phrases(requirements: Iterable[Requirement]) -> str:
    return joined((requirement.phrase for requirement in requirements), " and ")


def is_today(limit: object) -> bool:
    return str(limit).strip().lower() == TODAY


def parse_requirement(text: str, volume: Rate | None = None) -> Requirement:
    """`recall>=0.9`, `precision >= 80%`, `flagged<=200/day` or `flagged<=today`."""
    parts = re.split(r"(>=|<=|≥|≤)", text)
    if len(parts) != 3:
        raise InputError(
            f'"{text}" is not a requirement. Write a metric, then >= or <=, then a number, '
            "such as 'recall>=0.9'. In a shell, put it in quotes."
        )
    name, sign, limit_text = parts
    metric, what = find_metric(name), f'The limit in "{text}"'
    operator: Literal[">=", "<="] = ">=" if sign in (">=", "≥") else "<="
    if is_today(limit_text):
        return Requirement(metric, operator, math.nan, is_today=True)
    if text.endswith(_SETTLED):
        return replace(parse_requirement(text.removesuffix(_SETTLED), volume), is_today=True)
    if metric.name == "flagged" and limit_text.strip().endswith("%"):
        metric = find_metric("flag_rate")
    rate = parse_rate(without_currency(limit_text) if metric.unit == "money" else limit_text, what)
    if (rate.period and not metric.is_total) or (metric.is_total and "%" in limit_text):
        raise InputError(f"{what} is in the wrong unit for {metric.name}.")
    if metric.unit == "share" and not 0 <= rate.count <= 1:
        raise InputError(f"{what} must be a share between 0 and 1, such as 0.9 or 90%.")
    period = volume.period if volume and metric.is_total else None
    return Requirement(metric, operator, rate.per(volume, what), period=period)
