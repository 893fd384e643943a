"""What shapes a page or a report, and never the rule."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any, Literal


@dataclass(frozen=True)
class Settings:
    title: str | None = None
    note: str | None = None
    # The user's own words, such as "transactions" and "frauds".
    cases_noun: str | None = None
    positives_noun: str | None = None
    # Whether a band's steps are called warn and block, not review and act.
    warn_and_block: bool = False
    # Named thresholds for the shortlist.
    pinned: Mapping[str, float] = field(default_factory=dict)
    # Were these rows used to train the model? None until the user says.
    trained_on: Literal["yes", "no"] | None = None
    seed: int = 0
    period: Literal["day", "week", "month"] | None = None
    # The range of the partial AUC.
    min_fpr: float = 0.0
    max_fpr: float = 0.1

    @property
    def given(self) -> dict[str, Any]:
        defaults = Settings()
        values = {each.name: getattr(self, each.name) for each in fields(self)}
        return {name: value for name, value in values.items() if value != getattr(defaults, name)}
