"""The gettext catalogs. A language is one `.po` file, whose first line is the language's name."""

from functools import cache
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from gettext import GNUTranslations

CATALOGS = Path(__file__).parent / "catalogs"


def _name(path: Path) -> str:
    with path.open(encoding="utf-8") as file:
        return file.readline().strip("# \n")


LANGUAGES = {"en": "English"} | {path.stem: _name(path) for path in sorted(CATALOGS.glob("*.po"))}


@cache
def translations(language: str) -> "GNUTranslations":
    """Compiled in memory, so that no build step or stale binary can come between."""
    from gettext import GNUTranslations

    from babel.messages.mofile import write_mo
    from babel.messages.pofile import read_po

    compiled = BytesIO()
    with (CATALOGS / f"{language}.po").open("rb") as file:
        write_mo(compiled, read_po(file))
    compiled.seek(0)
    return GNUTranslations(compiled)
