"""What each outcome costs: a fixed sum, a multiple of a column, or both."""

import re
from dataclasses import dataclass

import numpy as np

from metrics_core.arrays import Numbers
from metrics_core.counting.cells import CELLS, Cell
from metrics_core.counting.counts import Counts
from metrics_core.counting.totals import Totals
from metrics_core.errors import InputError
from metrics_core.goals.quantities import MONEY, NUMBER, parse_money, parse_number, without_currency

# A minus needs its spaces, so that "amount-2024" stays a column's name.
_PER_ROW = (
    "(?s)"
    rf"(?:(?P<base>{MONEY})\s*\+\s*)?"
    rf"(?:(?P<times>{NUMBER}\s*%?)(?:\s*[*×]\s*|\s+(?:x|of|times)\s+))?"
    r'(?:"(?P<quoted>.+)"|(?P<column>.+?))'
    rf"(?:\s*[*×]\s*(?P<after>{NUMBER}\s*%?))?"
    rf"(?:(?:\s*\+\s*|\s+plus\s+|\s+(?P<minus>-)\s+)(?P<fixed>{MONEY}))?"
)
_NO_COLUMN = rf"{NUMBER}|[+-]?(nan|inf(inity)?)|[\W\d]*"
_LONGEST = 300


@dataclass(frozen=True)
class Cost:
    """`fixed`, plus a multiple of each column in `per`."""

    fixed: float = 0.0
    per: tuple[tuple[str, float], ...] = ()

    def __add__(self, other: "Cost") -> "Cost":
        per = dict(self.per)
        for column, times in other.per:
            per[column] = per.get(column, 0.0) + times
        return Cost(self.fixed + other.fixed, tuple(term for term in per.items() if term[1]))

    def __mul__(self, factor: float) -> "Cost":
        per = tuple((column, times * factor) for column, times in self.per if factor)
        return Cost(self.fixed * factor, per)

    def __sub__(self, other: "Cost") -> "Cost":
        return self + other * -1

    def over(self, totals: Totals, cell: Cell) -> Numbers:
        """This cost, summed over the rows in a cell. A free cell costs 0 even if it is unknown."""
        money: Numbers = self.fixed * getattr(totals.counts, cell) if self.fixed else 0.0
        for column, times in self.per:
            if column not in totals.amounts:
                raise InputError(
                    f'A cost names the column "{column}", which these data do not hold. '
                    "In Python, pass it in amounts=."
                )
            money = money + times * getattr(totals.amounts[column], cell)
        return money


def parse_cost(given: float | str | None, what: str) -> Cost:
    """A number, a column's name, or a formula such as `0.8*amount+15`.

    >>> parse_cost("80% of amount + 15", "A miss")
    Cost(fixed=15.0, per=(('amount', 0.8),))
    """
    if given is None:
        return Cost()
    if np.ndim(given):
        raise InputError(
            f'{what} is a number or a name. For a cost per row, give a name such as "amount", '
            'and pass the values as amounts={"amount": values}.'
        )
    text = str(given).strip()
    if len(text) > _LONGEST:
        raise InputError(f"{what} is longer than {_LONGEST} characters.")
    is_number = re.fullmatch(_NO_COLUMN, without_currency(text), re.IGNORECASE)
    if is_number or not (match := re.fullmatch(_PER_ROW, text)):
        return Cost(parse_money(text, what))
    times = parse_number(match["times"] or 1, what) * parse_number(match["after"] or 1, what)
    fixed = parse_money(match["fixed"] or 0, what) * (-1 if match["minus"] else 1)
    column = match["quoted"] or match["column"]
    return Cost(fixed + parse_money(match["base"] or 0, what), ((column, times),))


@dataclass(frozen=True)
class Acting:
    """Acting on an alert costs `action`, and prevents a share of the `loss` that a miss brings."""

    action: Cost
    loss: Cost
    effectiveness: float


@dataclass(frozen=True)
class Costs:
    tp: Cost
    fp: Cost
    fn: Cost
    tn: Cost
    review: float = 0.0
    acting: Acting | None = None

    @staticmethod
    def of_acting(acting: Acting, review: float = 0.0) -> "Costs":
        caught = acting.action + acting.loss * (1 - acting.effectiveness)
        return Costs(caught, acting.action, acting.loss, Cost(), review, acting)

    @property
    def gain_per_catch(self) -> Cost:
        return self.fn - self.tp

    @property
    def loss_per_false_alarm(self) -> Cost:
        return self.fp - self.tn

    @property
    def columns(self) -> tuple[str, ...]:
        cells = (self.fn, self.fp, self.tp, self.tn)
        return tuple(dict.fromkeys(column for cost in cells for column, _ in cost.per))

    def money(self, totals: Totals) -> Counts:
        """The cost of each cell."""
        return Counts(*(getattr(self, cell).over(totals, cell) for cell in CELLS))
