"""The keywords of `read`, spelled out for editors. A test holds them to the declared options."""

from collections.abc import Sequence
from typing import Literal, TypedDict

from metrics_core.provenance.options import Needs
from metrics_core.scoring.conversion import Conversion


class ReadKeywords(TypedDict, total=False):
    label: str | None
    score: str | None
    positive: object
    negative: object
    lower_is_positive: bool
    predicted: str | None
    rivals: Sequence[str]
    lower_for: Sequence[str]
    higher_for: Sequence[str]
    weight: str | None
    count: str | None
    segment: str | None
    split: str | None
    time: str | None
    group: str | None
    current: str | None
    amounts: Sequence[str]
    date_order: Literal["dmy", "mdy"] | None
    test_value: object
    split_date: object
    decimal: Literal[".", ","] | None
    alert_log: bool
    no_alert_log: bool
    known_misses: int | None
    conversion: Conversion | None
    labels_may_be_late: bool
    saved_group: str | None
    needs: Needs
    id: str | None
    sheet: str | None
