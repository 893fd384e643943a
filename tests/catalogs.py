"""Finds every marked message. Run, it brings the catalogs up to date: `make translations`."""

import ast
import json
import re
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from babel import Locale
from babel.messages import Catalog
from babel.messages.pofile import read_po, write_po
from jinja2 import Environment
from jinja2.ext import extract_from_ast

from dashboard.web.render import SCRIPT_MESSAGE
from metrics_core import METRICS
from metrics_core.language import LANGUAGES, WORDINGS, vocabulary
from metrics_core.language.catalog import CATALOGS
from metrics_core.language.voice import terms_key

ROOT = Path(__file__).parents[1]
TRANSLATED = [language for language in LANGUAGES if language != "en"]
# A template, or its singular and its plural.
Id = str | tuple[str, str]


def _in_python(text: str) -> Iterator[Id]:
    for node in ast.walk(ast.parse(text)) if re.search(r"msg\(|plural\(", text) else ():
        if not isinstance(node, ast.Call):
            continue
        name = getattr(node.func, "id", None) or getattr(node.func, "attr", None)
        match (
            name,
            [getattr(a, "value", None) if isinstance(a, ast.Constant) else None for a in node.args],
        ):
            case "msg", [str(template)]:
                yield template
            case "nmsg", [str(one), str(many), _]:
                yield one, many
            case "plural", [_, str(one), *many]:
                yield f"{{n}} {one}", f"{{n}} {many[0] if many else one + 's'}"


def _in_template(text: str) -> Iterator[Id]:
    for _, name, strings in extract_from_ast(Environment().parse(text), ("msg", "nmsg"), False):
        yield strings[:2] if name == "nmsg" else strings[0]


def _in_script(text: str) -> Iterator[Id]:
    return map(json.loads, SCRIPT_MESSAGE.findall(text))


@cache
def in_source() -> dict[str, Id]:
    """By the singular template, in the order of the files."""
    readers = {".py": _in_python, ".html": _in_template, ".js": _in_script}
    found = [
        message
        for package in ("metrics_core", "dashboard")
        for path in sorted((ROOT / package).rglob("*"))
        if path.suffix in readers
        for message in readers[path.suffix](path.read_text(encoding="utf-8"))
    ]
    for metric in METRICS.values():
        found += [metric.name, metric.label, metric.question, metric.undefined_when]
        found += [metric.formula] * bool(re.search("[a-z]", metric.formula))
    return {m if isinstance(m, str) else m[0]: m for m in found if m}


def messages() -> dict[str, Id]:
    """With what the wordings put in their place."""
    found = dict(in_source())
    for wording in WORDINGS:
        words = vocabulary(wording)
        own = [
            words.cases,
            words.positives,
            words.effect,
            words.summary,
            words.card,
            words.trade_off,
            terms_key(wording),
        ]
        found |= {text: text for text in own if text and text not in found}
        for usual in in_source().values():
            one, *many = [usual] if isinstance(usual, str) else usual
            if text := words.sentences.get(one):
                found.setdefault(text, (text, words.sentences[many[0]]) if many else text)
    return found


def read(language: str) -> dict[str, str | tuple[str, ...]]:
    with (CATALOGS / f"{language}.po").open("rb") as file:
        catalog = read_po(file)
    return {m.id[0] if m.pluralizable else m.id: m.string for m in catalog if m.id and not m.fuzzy}


def update(language: str, known: dict[str, str | tuple[str, ...]]) -> list[str]:
    """Drops what is no longer used, adds an empty entry for what is new, and returns those."""
    name = LANGUAGES.get(language) or Locale.parse(language).get_display_name()
    catalog = Catalog(language, header_comment=f"# {name}", project="Cutline", fuzzy=False)
    lacking = []
    for key, message in messages().items():
        said = known.get(key, "")
        forms = (said,) if isinstance(said, str) else said
        forms = (*forms, *[""] * catalog.num_plurals)[: catalog.num_plurals]
        catalog.add(message, forms[0] if isinstance(message, str) else forms).flags.clear()
        lacking += [key] * (not forms[0])
    with (CATALOGS / f"{language}.po").open("wb") as file:
        file.write(
            f'# {name}\nmsgid ""\nmsgstr ""\n"Language: {language}\\n"\n'
            f'"Plural-Forms: {catalog.plural_forms}\\n"\n'
            '"Content-Type: text/plain; charset=utf-8\\n"\n\n'.encode()
        )
        write_po(file, catalog, width=0, omit_header=True, sort_output=True)
    return lacking


if __name__ == "__main__":
    for code in sys.argv[1:] or TRANSLATED:
        for template in update(code, read(code) if code in LANGUAGES else {}):
            print(f"{code}.po needs a msgstr for: {template}")
