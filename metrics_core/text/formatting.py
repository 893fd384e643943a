"""Numbers as a reader sees them."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from os.path import commonprefix

from metrics_core.counting.metric_definition import Metric
from metrics_core.language import joined, msg, nmsg

UNDEFINED = msg("undefined")
UNKNOWN = msg("unknown")
_MOST_PLACES = 9


def count(value: float) -> str:
    """Whole where it is whole or large; a projected or weighted count keeps a decimal or two."""
    if math.isnan(value):
        return UNKNOWN
    if abs(value) >= 10 or abs(value - round(value)) < 1e-9:
        return f"{round(value):,}"
    return f"{value:.1f}".removesuffix(".0") if abs(value) >= 1 else f"{value:.2g}"


def share(value: float) -> str:
    """A percentage that never rounds to 0% or 100% unless it is."""
    if 0.1 <= value <= 0.97:
        return f"{value:.0%}"
    if math.isnan(value):
        return UNDEFINED
    edge = abs(value if value < 0.5 else 1 - value) or 1
    # Two digits of a small share, and one of what a large one lacks.
    places = min(_MOST_PLACES, max(1, (value < 0.1) - math.floor(math.log10(edge * 100))))
    return f"{value * 100:.{places}f}".rstrip("0").removesuffix(".") + "%"


def number(value: float, digits: int = 3) -> str:
    if not math.isfinite(value):
        return UNDEFINED
    if abs(value) >= 10 ** (digits - 1):
        return f"{value:,.0f}"
    return f"{value + 0.0:.{digits}g}"


def area(value: float) -> str:
    return UNDEFINED if math.isnan(value) else f"{value:.3f}"


def threshold(value: float) -> str:
    """In full: a rounded threshold would give other counts."""
    return repr(float(value)).removesuffix(".0")


def currency_affixes(currency: str | None) -> tuple[str, str]:
    """A sign goes before the sum, and a word after it."""
    if not currency:
        return "", ""
    return ("", f" {currency}") if currency[-1].isalpha() else (currency, "")


def money(value: float, currency: str | None = None) -> str:
    if math.isnan(value):
        return UNKNOWN
    # The nudge rounds a half up whichever way the sum was added, here and in the report's script.
    size = abs(value) * (1 + 1e-13)
    if size >= 100 or abs(size - round(size)) < 1e-9:
        digits = f"{math.floor(size + 0.5):,}"
    else:
        digits = f"{size:.2f}" if size >= 0.01 else f"{size:.2g}"
    before, after = currency_affixes(currency)
    return f"{'-' if value < 0 and digits != '0' else ''}{before}{digits}{after}"


def price(value: float, currency: str | None = None) -> str:
    """A sum that someone gave, with all of its digits."""
    whole, point, cents = f"{abs(value):,.15g}".partition(".")
    if currency and cents:
        cents = cents.ljust(2, "0")
    before, after = currency_affixes(currency)
    return f"{'-' * (value < 0)}{before}{whole}{point}{cents}{after}"


def in_unit(metric: Metric, value: float, currency: str | None = None) -> str:
    if metric.unit == "money":
        return money(value, currency)
    if value == math.inf:
        return "∞"
    return {"share": share, "count": count, "number": number}[metric.unit](value)


def share_range(low: float, high: float) -> str:
    """`66 to 93%`, or nothing where there is no interval."""
    if math.isnan(low) or math.isnan(high):
        return ""
    ends, places = (share(low), share(high)), 0
    # Ends that round alike get more digits.
    while low != high and ends[0] == ends[1] and places < _MOST_PLACES:
        places = len(ends[0].removesuffix("%").partition(".")[2]) + 1
        ends = f"{low:.{places}%}", f"{high:.{places}%}"
    return joined((ends[0].removesuffix("%"), ends[1]), " to ")


def metric_range(metric: Metric, low: float, high: float) -> str:
    """As `share_range`, for a metric of any unit but money."""
    if metric.unit == "share" or math.isnan(low + high):
        return share_range(low, high)
    return joined((in_unit(metric, low), in_unit(metric, high)), " to ")


def plural(value: float, one: str, many: str = "") -> str:
    """The nouns must be literals, which are extracted as `{n} alert` and `{n} alerts`."""
    shown = count(value)
    return nmsg(f"{{n}} {one}", f"{{n}} {many or one + 's'}", 1 if shown == "1" else 2, n=shown)


def clipped(text: str, length: int = 60) -> str:
    """For a name that stands alone. Names that are shown together need `clipped_apart`."""
    return text if len(text) <= length else text[: length - 1] + "…"


def first_few(names: Sequence[str]) -> str:
    """The first five names in quotes, and how many more there are."""
    more = msg(" and {names:,} more", names=len(names) - 5) if len(names) > 5 else ""
    return joined((f'"{clipped(name)}"' for name in names[:5]), ", ") + more


def clipped_apart(names: Iterable[str], length: int = 60) -> dict[str, str]:
    """A short label for each name, which keeps the part that tells it from the others.

    >>> names = ["Enterprise accounts, Northern Europe", "Enterprise accounts, Southern Europe"]
    >>> list(clipped_apart(names, 24).values())
    ['Enterpri…Northern Europe', 'Enterpri…Southern Europe']
    """
    labels = {name: clipped(name, length) for name in names}
    head, alike = length // 3, defaultdict(list)
    for name in labels:
        if len(name) > length:
            alike[name[: length - head]].append(name)
    for group in (group for group in alike.values() if len(group) > 1):
        shared = commonprefix(group)  # noqa: RUF071 (they are names, not paths)
        # From the start of the word in which they differ, if that is near.
        start = max(shared.rfind(" ") + 1, len(shared) - head)
        for name in group:
            labels[name] = f"{name[:head]}…{clipped(name[start:], length - head - 1)}"
    uses = Counter(labels.values())
    return {name: label if uses[label] == 1 else name for name, label in labels.items()}
