"""What the business wants from a threshold."""

from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from functools import cached_property
from math import isfinite

import numpy as np

from metrics_core.arrays import Numbers
from metrics_core.counting.cells import ratio
from metrics_core.counting.metric_definition import Metric
from metrics_core.counting.metrics import METRICS, find_metric
from metrics_core.counting.totals import Totals
from metrics_core.errors import InputError
from metrics_core.goals.costs import Acting, Costs, parse_cost
from metrics_core.goals.outcome import Figures, Outcome
from metrics_core.goals.quantities import (
    Rate,
    currency_sign,
    parse_money,
    parse_number,
    parse_rate,
    parse_share,
)
from metrics_core.goals.requirements import Requirement, is_today, parse_requirement
from metrics_core.goals.today import as_current, is_threshold, parse_point
from metrics_core.options.declaring import Given
from metrics_core.options.goal import GoalOptions


@dataclass(frozen=True)
class Objective:
    metric: Metric
    maximize: bool

    @property
    def asks_for_better(self) -> bool:
        return self.maximize == (self.metric.best == "high")


@dataclass(frozen=True, repr=False)
class Goal(GoalOptions):
    """Costs or a metric, requirements, and the production setting, each as the user gave it.

    A cost is a number, a column, or a formula such as `"0.8*amount+15"`. Give the four cells'
    costs, or `action_cost`, `loss` and `effectiveness`. `threshold` sets the rule by hand.

    >>> Goal(cost_fp=1, cost_fn=100, require=["recall>=0.9"]).objective.metric.name
    'cost'
    """

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "current", as_current(self.current))
        for field in fields(self):
            if isinstance(value := getattr(self, field.name), np.generic):
                object.__setattr__(self, field.name, value.item())
        # Parsing each part now makes a bad goal fail where it is written.
        _ = (
            self.shown_currency,
            self.objective,
            self.production,
            self.true_prevalence,
            self.confidence,
            self.review_limit,
        )
        _ = self.current_threshold
        for threshold in (self.threshold, self.review_threshold):
            if threshold is not None and (isinstance(threshold, str) or not isfinite(threshold)):
                raise InputError(f"A threshold must be a number, and finite, not {threshold!r}.")
        if self.review_threshold is not None and self.threshold is None:
            raise InputError("A review threshold needs the threshold at which to act, too.")
        if self.costs is None and any(m.unit == "money" for m in self.metrics):
            raise InputError("A goal on cost needs the costs of a miss and of a false alarm.")

    def __repr__(self) -> str:
        return f"Goal({', '.join(f'{name}={value!r}' for name, value in self.given.items())})"

    @cached_property
    def shown_currency(self) -> str | None:
        """`currency`, or else the sign that a cost was typed with."""
        cells = (self.cost_tp, self.cost_fp, self.cost_fn, self.cost_tn)
        typed = currency_sign(*cells, self.action_cost, self.loss, self.review_cost)
        return self.currency or typed

    @cached_property
    def costs(self) -> Costs | None:
        cells = (self.cost_tp, self.cost_fp, self.cost_fn, self.cost_tn)
        has_cells = any(cell is not None for cell in cells)
        # Without a band of its own, the only reviews to price are those of today's rule.
        of_today = (parse_point(self.current) or {}).get("review_cost")
        price = self.review_cost if self.has_band else of_today
        review = parse_money(price or 0, "The cost of a review")
        if review < 0:
            raise InputError("The cost of a review cannot be negative.")
        if all(part is None for part in (self.action_cost, self.loss, self.effectiveness)):
            names = ("a catch", "a false alarm", "a miss", "a correct pass")
            parsed = [parse_cost(c, f"The cost of {n}") for c, n in zip(cells, names, strict=True)]
            return Costs(parsed[0], parsed[1], parsed[2], parsed[3], review) if has_cells else None
        if has_cells:
            raise InputError("Give the costs of mistakes or the costs of acting, not both.")
        if self.action_cost is None or self.loss is None:
            raise InputError("Give both what acting on an alert costs and what a miss loses.")
        share = 1 if self.effectiveness is None else self.effectiveness
        acting = Acting(
            parse_cost(self.action_cost, "The cost of acting"),
            parse_cost(self.loss, "The loss from a miss"),
            parse_share(share, "The share of the loss prevented", may_be_one=True),
        )
        return Costs.of_acting(acting, review)

    @cached_property
    def requirements(self) -> tuple[Requirement, ...]:
        capacity = [] if self.capacity is None else [f"flagged<={self.capacity}"]
        texts = [*self.require, *capacity]
        requirements = tuple(parse_requirement(text, self.production) for text in texts)
        if capacity and not is_today(self.capacity):
            _refuse_bare_share(self.capacity, "The capacity")
        return requirements

    @cached_property
    def objective(self) -> Objective | None:
        """What to optimise. With only requirements, the kind of error that they leave free."""
        costs, requirements = self.costs, self.requirements
        if self.maximize and self.minimize:
            raise InputError("Give one metric, to maximize or to minimize, not one of each.")
        if name := self.maximize or self.minimize:
            return Objective(find_metric(name), bool(self.maximize))
        on_misses = [r.metric.limits_misses for r in requirements]
        if costs is not None:
            # If one kind of error has no cost and no limit, the best rule is a trivial one.
            counts_misses = self.cost_fn is not None or self.cost_tp is not None or any(on_misses)
            counts_alarms = (
                self.cost_fp is not None or self.cost_tn is not None or not all(on_misses)
            )
            if costs.acting or (counts_misses and counts_alarms):
                return Objective(METRICS["cost"], maximize=False)
            if self.threshold is None:
                raise InputError(
                    "Give the cost of a miss and the cost of a false alarm: with only one, the "
                    "cheapest rule is to flag everything or nothing."
                )
        if not requirements:
            return None
        if all(on_misses):
            return Objective(METRICS["false_alarms"], maximize=False)
        return Objective(METRICS["recall"], maximize=True)

    @property
    def metrics(self) -> list[Metric]:
        """Those that the objective and the requirements name."""
        parts: list[Objective | Requirement | None] = [self.objective, *self.requirements]
        return [part.metric for part in parts if part is not None]

    @cached_property
    def true_prevalence(self) -> float | None:
        return None if self.prevalence is None else parse_share(self.prevalence, "The prevalence")

    @cached_property
    def production(self) -> Rate | None:
        if self.volume is None:
            return None
        volume = parse_rate(self.volume, "The volume")
        if volume.count <= 0 or "%" in str(self.volume):
            raise InputError(f"The volume must be a count such as 5000/day, not {self.volume}.")
        return volume

    @cached_property
    def confidence(self) -> float | None:
        return None if self.guarantee is None else parse_share(self.guarantee, "The guarantee")

    @cached_property
    def review_limit(self) -> Requirement | None:
        """The review capacity, as a limit on the count or the share that is reviewed."""
        if self.review_capacity is None:
            return None
        limit = parse_requirement(f"flagged<={self.review_capacity}", self.production)
        _refuse_bare_share(self.review_capacity, "The review capacity")
        return limit

    @property
    def has_limits(self) -> bool:
        return bool(self.requirements) or self.review_limit is not None

    @property
    def has_band(self) -> bool:
        band = (self.review_cost, self.review_capacity, self.review_threshold)
        return any(part is not None for part in band)

    @property
    def is_projected(self) -> bool:
        return self.prevalence is not None or self.volume is not None

    @property
    def columns(self) -> tuple[str, ...]:
        """The cost columns that the data must hold."""
        return self.costs.columns if self.costs else ()

    @property
    def current_column(self) -> str | None:
        """Today's rule where it is read from the rows: a column, a comparison or a saved rule."""
        return (
            None
            if self.current is None or self.current_threshold is not None
            else str(self.current)
        )

    @property
    def current_threshold(self) -> float | None:
        if self.current is None or not is_threshold(self.current):
            return None
        return parse_number(self.current, "Today's threshold")

    def with_limits(self, change: Callable[[Requirement], Requirement]) -> "Goal":
        """With each limit of `today` changed. The others stay as they were typed."""
        if not any(r.is_today for r in self.requirements):
            return self
        capacity = None if is_today(self.capacity) else self.capacity
        texts = [*self.require, *([""] if is_today(self.capacity) else [])]
        pairs = zip(texts, self.requirements, strict=False)
        require = [str(change(r)) if r.is_today else text for text, r in pairs]
        return replace(self, require=require, capacity=capacity)

    def with_plain_limits(self) -> "Goal":
        """With the number that each `today` stood for."""
        return self.with_limits(lambda r: replace(r, is_today=False))

    def as_asked(self) -> "Goal":
        """With each `today` yet to be measured."""
        return self.with_limits(lambda r: replace(r, limit=np.nan))

    def following(self) -> "Goal":
        """This goal without a threshold set by hand."""
        if self.threshold is None:
            return self
        return replace(self, threshold=None, review_threshold=None)

    def outcome(self, totals: Totals) -> Outcome:
        if not self.is_projected:
            return Outcome(Figures(totals, self.costs))
        projected = totals.scaled(*self.projection(totals.positives, totals.negatives))
        return Outcome(Figures(totals, self.costs), Figures(projected, self.costs))

    def projection(self, positives: Numbers, negatives: Numbers) -> tuple[Numbers, Numbers]:
        """How many production cases each positive and each negative in the data stands for."""
        rows = positives + negatives
        cases = rows if self.production is None else self.production.count
        share = self.true_prevalence
        if share is None:
            return ratio(cases, rows), ratio(cases, rows)
        # An absent class projects to NaN, not to an infinity that times zero would warn.
        sizes = [np.where(size > 0, size, np.nan) for size in (positives, negatives)]
        return ratio(cases * share, sizes[0]), ratio(cases * (1 - share), sizes[1])

    def allows(self, figures: Figures) -> Numbers:
        """Where every requirement is met."""
        allowed = np.ones(np.shape(figures.counts.tp), np.bool_)
        for requirement in self.requirements:
            allowed &= requirement.is_met(figures.value(requirement.metric))
        return allowed


def _refuse_bare_share(given: Given, what: str) -> None:
    count = parse_rate(str(given), what).count
    if count < 0:
        raise InputError(f"{what} cannot be negative.")
    if 0 < count < 1 and not str(given).strip().endswith("%") and "/" not in str(given):
        raise InputError(f"{what} is a count, or a share with a percent sign: {count * 100:g}%.")
