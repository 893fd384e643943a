"""Numbers and results as text."""

from metrics_core.language import capital, listed
from metrics_core.text.formatting import (
    UNDEFINED,
    UNKNOWN,
    area,
    clipped,
    clipped_apart,
    count,
    currency_affixes,
    first_few,
    in_unit,
    metric_range,
    money,
    number,
    plural,
    price,
    share,
    share_range,
    threshold,
)
from metrics_core.text.printing import printable
from metrics_core.text.sentences import UNITS, per, rounded, without_repeat

__all__ = [
    "UNDEFINED",
    "UNITS",
    "UNKNOWN",
    "area",
    "capital",
    "clipped",
    "clipped_apart",
    "count",
    "currency_affixes",
    "first_few",
    "in_unit",
    "listed",
    "metric_range",
    "money",
    "number",
    "per",
    "plural",
    "price",
    "printable",
    "rounded",
    "share",
    "share_range",
    "threshold",
    "without_repeat",
]
