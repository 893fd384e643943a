"""Numbers, shares and rates per period, as people type them in a goal."""

import math
import re
from dataclasses import dataclass
from decimal import Decimal

from metrics_core.errors import InputError

NUMBER = r"[+-]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]{1,3})?"
# A number such as 1.500 more likely has a thousands separator than three decimals.
THOUSANDS = re.compile(r"[1-9][0-9]{0,2}\.[0-9]{2}0")
# In threes, with one mark throughout: 1,000 or 1 000 or 1'000.
_GROUPED = "|".join(
    rf"[+-]?[1-9][0-9]{{0,2}}(?:{mark}[0-9]{{3}})+(?:\.[0-9]*)?"
    for mark in (",", r"[ \u00a0\u202f]", "['’]")
)
TYPED_NUMBER = rf"(?:{_GROUPED}|{NUMBER})"
_SIGN = "[$€£¥₹₩₽₺₪]"
MONEY = rf"(?:[+-]?{_SIGN}\s*{TYPED_NUMBER}|{TYPED_NUMBER}(?:\s*{_SIGN})?)"
DAYS = {"day": 1.0, "week": 7.0, "month": 365.25 / 12, "year": 365.25}
_PERIOD = re.compile(rf"(?:/|\bper\b|\ba\b)\s*({'|'.join(DAYS)})$", re.IGNORECASE)
# Far beyond any real figure, and far enough below float64's limit that sums stay finite.
_LARGEST = 1e100


def parse_number(given: float | str, what: str) -> float:
    """A finite number. `5%` is 0.05, and `1,000` is a thousand."""
    text = str(given).strip()
    digits = text.removesuffix("%").strip()
    if re.fullmatch(_GROUPED, text):
        digits = re.sub(r"[^0-9.+-]", "", text)
    if re.fullmatch(r"[+-]?[0-9][0-9.]*,[0-9]+", digits):
        raise InputError(
            f'{what} is "{text}", where the comma may mark decimals or thousands. Write decimals '
            "with a point, as in 1.5, and thousands in threes, as in 1,500."
        )
    if not re.fullmatch(NUMBER, digits):
        raise InputError(f'{what} must be a number such as 1,500 or 0.25, not "{text}".')
    if isinstance(given, str) and THOUSANDS.fullmatch(text):
        raise InputError(
            f'{what} is "{text}", which could be {text.replace(".", "")} or {float(text):g}. '
            "Write one of those."
        )
    number = float(Decimal(digits).scaleb(-2)) if text.endswith("%") else float(digits)
    if not math.isfinite(number) or abs(number) > _LARGEST:
        raise InputError(f"{what} is too large: {text}.")
    return number


def without_currency(text: str) -> str:
    return re.sub(rf"{_SIGN}\s*", "", text, count=1).strip()


def parse_money(given: float | str, what: str) -> float:
    """A number that may have a currency sign, such as `$300` or `1,000 €`."""
    text = str(given).strip()
    is_signed = re.search(_SIGN, text) and re.fullmatch(MONEY, text)
    return parse_number(without_currency(text) if is_signed else given, what)


def currency_sign(*amounts: float | str | None) -> str | None:
    """The one sign that any of the amounts were typed with."""
    beside_a_digit = rf"{_SIGN}(?=\s*[0-9.])|(?:(?<=[0-9])|(?<=[0-9] )){_SIGN}"
    signs = sorted({sign for each in amounts for sign in re.findall(beside_a_digit, str(each))})
    if len(signs) > 1:
        raise InputError(f"The costs are in {' and '.join(signs)}. Give them in one currency.")
    return signs[0] if signs else None


def parse_share(given: float | str, what: str, *, may_be_one: bool = False) -> float:
    share = parse_number(given, what)
    if not (0 < share < 1 or (may_be_one and share == 1)):
        raise InputError(
            f"{what} must be a share between 0 and 1, such as 0.3 or 30%, not {given}."
        )
    return share


@dataclass(frozen=True)
class Rate:
    """A number of rows, in each `period` where one was named."""

    count: float
    period: str | None = None

    def per(self, volume: "Rate | None", what: str) -> float:
        """The count for the period that production figures are given in."""
        if self.period is None:
            return self.count
        if volume is None or volume.period is None:
            raise InputError(
                f"{what} is per {self.period}, so the number of cases in a {self.period} is needed "
                f"too. Give the volume, such as 5000/{self.period}."
            )
        return self.count * (DAYS[volume.period] / DAYS[self.period])


def parse_rate(given: float | str, what: str) -> Rate:
    """`200`, `200/day` or `200 per week`."""
    text = str(given).strip()
    if period := _PERIOD.search(text):
        return Rate(parse_number(text[: period.start()], what), period[1].lower())
    if "/" in text:
        raise InputError(f'{what} must be per day, week, month or year, not "{text}".')
    return Rate(parse_number(text, what))
