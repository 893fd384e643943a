"""The sample files that ship with the dashboard."""

import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

_PACKAGE = Path(__file__).parent


@dataclass(frozen=True)
class Sample:
    path: Path
    title: str
    origin: str
    options: dict[str, Any]


def samples() -> list[Sample]:
    # The wheel carries the folder inside the package, and a checkout has it beside.
    folder = next(p for root in (_PACKAGE, _PACKAGE.parent) if (p := root / "sample_data").is_dir())
    listed = tomllib.loads((folder / "samples.toml").read_text(encoding="utf-8"))
    return [Sample(folder / f"{name}.csv", **sample) for name, sample in listed.items()]
