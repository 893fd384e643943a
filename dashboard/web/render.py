"""Templates and assets. User text is escaped here, once, by the template engine."""

import gzip
import json
import re
from collections.abc import Sequence
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import escape

from dashboard.content.blocks import Block
from metrics_core.language import Message, Voice, joined, msg, nmsg
from metrics_core.text import capital

# Joined in this order, they share one scope, and so need no build step.
EXPLORER_SCRIPTS = (
    "messages.js",
    *("pointing.js", "tables.js", "charts.js", "markers.js", "formats.js", "costs.js", "band.js"),
    *("downloads.js", "boxes.js", "slider.js", "explorer.js", "view.js"),
)

_HERE = Path(__file__).parent
_PLAIN = Voice()
SCRIPT_MESSAGE = re.compile(r'(?<=\bmsg\()\s*"(?:[^"\\]|\\.)*"')


@cache
def _templates(voice: Voice) -> Environment:
    """One for each voice, which says every message that is printed or written as JSON."""
    templates = Environment(
        loader=FileSystemLoader(_HERE / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: voice.say(value, escape) if isinstance(value, Message) else value,
    )
    templates.globals |= {"msg": msg, "nmsg": nmsg, "joined": joined, "language": voice.language}
    templates.filters |= {"kind": lambda block: type(block).__name__, "capital": capital}
    templates.policies["json.dumps_function"] = lambda data, **how: json.dumps(voice(data), **how)
    templates.policies["json.dumps_kwargs"] = {
        "separators": (",", ":"),
        "ensure_ascii": False,
        "allow_nan": False,
    }
    return templates


def render(template: str, voice: Voice = _PLAIN, /, **values: Any) -> str:
    return _templates(voice).get_template(template).render(**values)


def compile_templates() -> None:
    for name in _templates(_PLAIN).list_templates():
        _templates(_PLAIN).get_template(name)


def render_blocks(blocks: Sequence[Block], voice: Voice = _PLAIN) -> str:
    return render("page.html", voice, blocks=blocks)


def scripts(voice: Voice, *names: str) -> str:
    """With the template of each `msg("...")` in this voice."""
    return SCRIPT_MESSAGE.sub(
        lambda found: json.dumps(voice(msg(json.loads(found[0]))), ensure_ascii=False),
        assets(*names),
    )


@cache
def assets(*names: str) -> str:
    return "\n".join((_HERE / "static" / name).read_text(encoding="utf-8") for name in names)


def plotly_script() -> Path:
    """The library that the `plotly` package ships, so that no page needs another host."""
    spec = find_spec("plotly")
    assert spec is not None and spec.origin is not None
    return Path(spec.origin).parent / "package_data" / "plotly.min.js"


@cache
def packed_plotly() -> bytes:
    return gzip.compress(plotly_script().read_bytes(), 4, mtime=0)
