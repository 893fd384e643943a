"""A result as compact HTML. With no script and no style sheet, it shows in any saved notebook."""

from collections.abc import Sequence
from html import escape

Rows = Sequence[Sequence[str]]
_NAME, _NUMBER = "text-align: left", "text-align: right; padding-left: 1.2em"


def as_html(lead: str, *tables: Rows, notes: Sequence[str] = ()) -> str:
    """A table's first row is its heading. Names go on the left and numbers on the right.

    >>> "<p>a &lt; b</p>" in as_html("a < b")
    True
    """
    parts = [
        f"<p>{escape(lead)}</p>",
        *(_table(*rows) for rows in tables),
        *(f"<p><small>{escape(note)}</small></p>" for note in notes if note),
    ]
    # These classes keep a notebook from setting the text between two dollar signs as a formula.
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def _table(head: Sequence[str], *body: Sequence[str]) -> str:
    rows = "".join(_row("td", cells) for cells in body)
    return f"<table><thead>{_row('th', head)}</thead><tbody>{rows}</tbody></table>"


def _row(tag: str, texts: Sequence[str]) -> str:
    cells = (
        f'<{tag} style="{_NUMBER if place else _NAME}">{escape(text)}</{tag}>'
        for place, text in enumerate(texts)
    )
    return f"<tr>{''.join(cells)}</tr>"
