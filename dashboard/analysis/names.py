"""What the score and the positives are called, from the file's own names."""

import re

from metrics_core import InputError
from metrics_core.data import polarity
from metrics_core.language import Vocabulary, joined, msg
from metrics_core.provenance import About

_PLAIN_LABEL = re.compile(
    r"(^|[\W_])(y|labels?|targets?|class|actuals?|truth|true|outcome|obs|column"
    # A file of counts has a column of positives in place of a label.
    r"|positives|n?pos|events|bads)([\W_\d]|$)|标签|正例|正样本"
)


def score_name(about: About) -> str:
    """What the threshold is compared with, which after a conversion is not the column itself."""
    if about.conversion is None or not about.conversion.changes_score:
        return about.score
    return about.conversion.name or f"P({about.positive})"


def positives_name(about: About, cases: str | None = None) -> str:
    """`cases` is the user's own word for the rows."""
    if not (name := _class_name(about)):
        return msg("positives")
    if any(letter.isalpha() for letter in name) or name != about.positive:
        return joined([name, cases]) if cases else msg("{name} cases", name=name)
    return msg("class {name} cases", name=name)


def check_class(about: About, field: Vocabulary) -> None:
    """A wording says what happens to the flagged class, and would be false of the other one."""
    if (name := _class_name(about)).lower() in field.negatives:
        raise InputError(
            f'{field.flags} Here the positive class is "{name}" ({about.label} = '
            f'"{about.positive}"). Name the other class as positive (--positive), with the '
            "score's direction to match, or use the default wording."
        )


def _class_name(about: About) -> str:
    """The positive value or, where that is only a yes, what the column's name says it is."""
    if not polarity(about.positive):
        return about.positive
    name = re.sub(r"^(is|has|was)[_ ]|^是否", "", about.label, flags=re.IGNORECASE)
    return "" if _PLAIN_LABEL.search(name.lower()) else name.replace("_", " ")
