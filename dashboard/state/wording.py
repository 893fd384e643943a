"""Messages are written with the command line's options. The page names its controls instead."""

import re

from metrics_core.options import OPTIONS

# Two options that belong to a command and have no declaration.
FORCE, HOLDOUT = "Check it anyway", "A second file"

_CONTROLS = {option.flag: option.title for option in OPTIONS.values() if option.title} | {
    "--force": FORCE,
    "--holdout": HOLDOUT,
}
_QUOTE = '(?:"|&#34;|&quot;)'
# A name in quotes is the user's own, and a sentence about a command means its options.
_PIECE = re.compile(rf"{_QUOTE}.*?{_QUOTE}|`cutline[^.]*|(?<![^\s(])(--[a-z]+(?:-[a-z]+)*)")
_PROSE = re.compile(r"<script\b.*?</script>|(<(?:p|li)\b[^>]*>)([^<]*)", re.DOTALL)


def for_page(text: str) -> str:
    """
    >>> for_page('No column "--score". Name it with --score.')
    'No column "--score". Name it with “Score”.'
    """
    return _PIECE.sub(lambda m: f"“{_CONTROLS[m[1]]}”" if m[1] in _CONTROLS else m[0], text)


def html_for_page(html: str) -> str:
    """Only paragraphs and list items hold messages. Code and table cells stay as they are."""
    return _PROSE.sub(lambda m: m[1] + for_page(m[2]) if m[1] else m[0], html)
