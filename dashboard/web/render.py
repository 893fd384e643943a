"""Templates and assets. User text is escaped here, once, by the template engine."""

from collections.abc import Sequence
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from dashboard.content.blocks import Block

# Joined in this order, they share one scope, and so need no build step.
EXPLORER_SCRIPTS = (
    *("pointing.js", "tables.js", "charts.js", "markers.js", "formats.js", "costs.js", "band.js"),
    *("boxes.js", "slider.js", "explorer.js", "view.js"),
)

_HERE = Path(__file__).parent
_TEMPLATES = Environment(
    loader=FileSystemLoader(_HERE / "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters["kind"] = lambda block: type(block).__name__
_TEMPLATES.policies["json.dumps_kwargs"] = {
    "separators": (",", ":"),
    "ensure_ascii": False,
    "allow_nan": False,
}


def render(template: str, **values: Any) -> str:
    return _TEMPLATES.get_template(template).render(**values)


def compile_templates() -> None:
    for name in _TEMPLATES.list_templates():
        _TEMPLATES.get_template(name)


def render_blocks(blocks: Sequence[Block]) -> str:
    return render("page.html", blocks=blocks)


@cache
def assets(*names: str) -> str:
    return "\n".join((_HERE / "static" / name).read_text(encoding="utf-8") for name in names)


def plotly_script() -> Path:
    """The library that the `plotly` package ships, so that no page needs another host."""
    spec = find_spec("plotly")
    assert spec is not None and spec.origin is not None
    return Path(spec.origin).parent / "package_data" / "plotly.min.js"
