"""A rule as JSON. It is the `rule` of an operating point."""

from typing import Annotated, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, TypeAdapter, model_validator
from pydantic_core import to_json

from metrics_core.scoring import AnyConversion

Value = float | None


class Part(BaseModel):
    # Unknown keys are kept, so that a file with more in it still opens whole.
    model_config = ConfigDict(extra="allow", strict=True, allow_inf_nan=False)


_Conversion = Annotated[AnyConversion, Field(discriminator="kind")]


def _conversion(saved: object) -> AnyConversion:
    """Through JSON, because strict mode otherwise takes only an instance of a dataclass."""
    return TypeAdapter[AnyConversion](_Conversion).validate_json(to_json(saved), strict=True)


class Cut(Part):
    """The threshold is null exactly when it flags none or all."""

    threshold: Value
    flags: Literal["some", "none", "all"]

    @model_validator(mode="after")
    def _agrees(self) -> Self:
        if (self.threshold is None) == (self.flags == "some"):
            raise ValueError('the threshold must be a number when flags is "some", else null')
        return self


class Rule(Cut):
    """In a band the threshold is where to act. Per segment, it is the fallback."""

    kind: Literal["threshold", "band", "per_segment"]
    score: str
    conversion: Annotated[_Conversion, BeforeValidator(_conversion)] | None
    operator: Literal[">=", "<="]
    review: Cut | None = None
    segment: str | None = None
    segments: dict[str, Cut] = {}

    @model_validator(mode="after")
    def _fits_its_kind(self) -> Self:
        if (self.kind == "band") != (self.review is not None):
            raise ValueError("a band, and only a band, has a review threshold")
        if (self.kind == "per_segment") != (self.segment is not None):
            raise ValueError("a per-segment rule, and only that, names a segment column")
        return self
