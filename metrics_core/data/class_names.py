"""What the names of classes say, in a file or in an array."""

import re
from collections.abc import Sequence

from metrics_core.text.words import fold, vocabulary, without, words

NEGATION = vocabulary("no not non nicht kein 非 不 未 无")


_YES = (
    "1 true t yes y pos positive positives positiv + ja wahr waar oui vrai sí si sim "
    "verdadero verdadeiro vero prawda doğru evet да истина 是 真 阳性 正 はい 예"
)


_NO = (
    "0 -1 false f no n neg negative negatives negativ - nein nee falsch onwaar non faux não "
    "falso fałsz yanlış yanliş hayır hayir нет ложь 否 假 阴性 负 いいえ 아니오"
)


_POLARITY = dict.fromkeys(_YES.split(), True) | dict.fromkeys(_NO.split(), False)


NUMBERED = re.compile(r"-?\d+([.,]\d+)?")


def class_key(value: str) -> str:
    """One spelling for one class: `Yes` is `yes`, `1.0` is `1`, and a decimal `0E-18` is `0`."""
    key = fold(value)
    if re.fullmatch(r"[-+]?\d{1,15}([.,]0*)?(e[-+]?0+)?|0e-\d+", key):
        return str(int(re.split("[.,e]", key)[0]))
    return key


def polarity(value: str) -> bool | None:
    """Whether a class is called yes or no, in any usual way: `TRUE`, `是`, `LABEL_1`, `2:yes`."""
    wrapping = r"(?i)^(_*label_+|\d+:|x(?=[01]$))|^b?'|'$"
    return _POLARITY.get(class_key(re.sub(wrapping, "", value.strip())))


def positive_among(names: Sequence[str], column: str) -> str | None:
    """The positive class of one or two, where their names or their column's name say so."""
    sides = [polarity(name) for name in names]
    if len(names) == 1 and sides[0] is not None:
        return names[0] if sides[0] else opposite(names[0])
    if len(names) == 2:
        if set(sides) == {True, False}:
            return names[sides.index(True)]
        for name, other in (names, names[::-1]):
            rest = without(words(other), words(name))
            is_joined = class_key(other) in (f"non{class_key(name)}", f"not{class_key(name)}")
            if is_joined or (rest and NEGATION.is_all(rest)):
                return name
    return named_by(column, [n for n in names if not NUMBERED.fullmatch(n)])


def named_by(column: str, names: Sequence[str]) -> str | None:
    """The one class that a column's name mentions, as `p_fraud` and `is_spam` do."""
    rests = {name: without(words(column), words(name)) for name in names}
    found = [name for name, rest in rests.items() if rest is not None and not NEGATION.is_in(rest)]
    return found[0] if len(found) == 1 else None


def opposite(name: str) -> str:
    """A name for the class that a file with one class lacks."""
    for pair in (("0", "1"), ("-1", "1"), ("false", "true"), ("no", "yes"), ("否", "是")):
        if class_key(name) in pair:
            return pair[class_key(name) == pair[0]]
    return "yes" if polarity(name) is False else f"not {name}"
