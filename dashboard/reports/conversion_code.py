"""How a score is made from its cell, in SQL and in Python. A cell of another form is an error."""

import inspect
from collections.abc import Mapping

from metrics_core.provenance import Conversion
from metrics_core.reading import MISSING_WORDS, by_class, class_key, parsed, polarity

_FORMS = {
    "confidence": "the confidence in the predicted class, from 0 to {whole}",
    "complement": "the probability of the other class, from 0 to {whole}",
    "percent": "a percentage, such as 85% or 85,5 %",
    "vector": "a list of numbers, such as [0.2, 0.8]",
    "difference": "a list of two logits, such as [-1.2, 0.7]",
    "by_class": "each class's probability, as {{class: 0.8}} or [{{label: class, score: 0.8}}]",
    "beside": "a list of numbers, in the order of the list of classes beside it",
}
_DIGITS = "0123456789.e+-"
_TEXT, _ITEMS, _NUMBER = "cutline_text", "cutline_items", "cutline_number"
# Both DuckDB and SQLite stop at malformed JSON, where SQLite would cast any text to 0.
_STOP = f"CAST(JSON('Unexpected score cell: ' || {_TEXT}) AS DOUBLE PRECISION)"


def expected_form(how: Conversion) -> str:
    """For a comment, so it holds none of the user's text."""
    form = _FORMS["beside" if how.classes else how.kind].format(whole=how.out_of or 1)
    return f"Each score cell must hold {form}."


def _spellings(name: str) -> tuple[str, ...]:
    """How a class may be written once a column has been through a database or a frame."""
    key = class_key(name)
    same = [key, f"{key}.0"] if key.lstrip("-").isdigit() else []
    sides = {True: ["true", "1", "1.0"], False: ["false", "0", "0.0"], None: []}
    return tuple(dict.fromkeys([name, *same, *sides[polarity(name)]]))


def _unsaid(positive: str) -> tuple[str, ...]:
    """Among words of the user's own, `NA` may be a class."""
    return ("", "nan") if polarity(positive) is None else MISSING_WORDS


def sql_name(column: str) -> str:
    return '"' + column.replace('"', '""') + '"'


def sql_text(value: str) -> str:
    return "'" + value.replace("'", "''") + "'"


def sql_double(value: str) -> str:
    return f"CAST({value} AS DOUBLE PRECISION)"


def _column(name: str) -> str:
    """Qualified, because SQLite takes a bare name that it does not know for text."""
    return f"scores.{sql_name(name)}"


def _replaced(text: str, replacements: Mapping[str, str]) -> str:
    for old, new in replacements.items():
        text = f"REPLACE({text}, {sql_text(old)}, {sql_text(new)})"
    return text


def _as_text(column: str) -> str:
    """A list, a struct or text alike, with every digit of its numbers and no quotes."""
    text = f"CAST(JSON_QUOTE({_column(column)}) AS VARCHAR)"
    return f"LOWER(TRIM({_replaced(text, dict.fromkeys([chr(92), chr(34), chr(39)], ''))}))"


def _number(*branches: tuple[str, str], otherwise: str) -> str:
    missing = ", ".join(map(sql_text, MISSING_WORDS))
    cases = [(f"COALESCE({_TEXT}, '') IN ({missing})", "NULL"), *branches]
    lines = "".join(f"\n    WHEN {condition} THEN {value}" for condition, value in cases)
    return f"CASE{lines}\n    ELSE {otherwise}\n  END"


def _scalar_steps(column: str, how: Conversion) -> dict[str, str]:
    written = f"CAST({_column(column)} AS VARCHAR)"
    bare = _replaced(written, {",": ".", " ": "", "\xa0": "", "\u202f": ""})
    percent = sql_double(f"REPLACE({_TEXT}, '%', '') || 'e-2'")
    return {
        _TEXT: f"LOWER({bare})",
        _NUMBER: _number(
            (f"TRIM({_TEXT}, '{_DIGITS}%') <> '' OR {_TEXT} LIKE '%.%.%'", _STOP),
            (f"INSTR({_TEXT}, '%') > 0", _STOP if how.out_of else percent),
            (f"{sql_double(_TEXT)} NOT BETWEEN 0 AND {how.out_of or 1}", _STOP),
            (f"{_TEXT} <> LOWER({written})", sql_double(_TEXT)),
            otherwise=sql_double(_column(column)),
        ),
    }


def _commas(text: str) -> str:
    return f"LENGTH({text}) - LENGTH(REPLACE({text}, ',', ''))"


def _list_steps(column: str, how: Conversion) -> dict[str, str]:
    # What follows the last bracket, with one comma for each run of separators.
    last = f"SUBSTR({_TEXT}, LENGTH(RTRIM({_TEXT}, REPLACE({_TEXT}, '[', ''))) + 1)"
    items = _replaced(
        f"TRIM({last}, ' ])}}')", {",": " ", ";": " ", " ": "<>", "><": "", "<>": ","}
    )
    steps = {_TEXT: _as_text(column), _ITEMS: items}
    index = str(how.index)
    wrong = f"{_commas(_ITEMS)} " + ("<> 1" if how.kind == "difference" else f"< {index}")
    if how.classes is not None:
        names = _replaced(_as_text(how.classes), {" ": "", "[": ",", "]": ","})
        key = sql_text(f",{(how.positive or '').replace(' ', '')},")
        steps["cutline_classes"] = names
        steps["cutline_before"] = (
            f"SUBSTR(cutline_classes, 1, INSTR(cutline_classes, LOWER({key})))"
        )
        index = f"({_commas('cutline_before')} - 1)"
        wrong = (
            "COALESCE(cutline_before, '') = '' "
            f"OR {_commas('cutline_classes')} - 2 <> {_commas(_ITEMS)}"
        )

    def item(place: str) -> str:
        return sql_double(f"""('["' || REPLACE({_ITEMS}, ',', '","') || '"]') ->> {place}""")

    other = f" - {item(str(1 - (how.index or 0)))}" if how.kind == "difference" else ""
    malformed = f"INSTR({_TEXT}, '[') = 0 OR TRIM({_ITEMS}, '{_DIGITS},') <> '' OR {_ITEMS} = ''"
    return steps | {
        _NUMBER: _number((malformed, _STOP), (wrong, _STOP), otherwise=item(index) + other)
    }


def _keyed_steps(column: str, how: Conversion) -> dict[str, str]:
    # Both forms become ",class:number,".
    pairs = {" ": "", "{": ",", "}": ",", ",score:": ":", ",prob:": ":", ",label:": ","}
    key = sql_text(f",{(how.positive or '').replace(' ', '')}:")
    start = f"INSTR({_TEXT}, LOWER({key}))"
    number = f"SUBSTR({_ITEMS}, 1, INSTR({_ITEMS}, ',') - 1)"
    return {
        _TEXT: _replaced(_as_text(column), pairs),
        _ITEMS: f"SUBSTR({_TEXT}, {start} + LENGTH({key}))",
        _NUMBER: _number(
            (f"{start} = 0 OR TRIM({number}, '{_DIGITS}') <> '' OR {number} = ''", _STOP),
            otherwise=sql_double(number),
        ),
    }


def sql_conversion(column: str, how: Conversion, table: str) -> tuple[str, str, str]:
    """The lines that go before the query, the table that it reads, and the score there."""
    if how.kind == "by_class" and how.classes is None:
        steps = _keyed_steps(column, how)
    elif how.kind in ("vector", "difference", "by_class"):
        steps = _list_steps(column, how)
    else:
        steps = _scalar_steps(column, how)
    score, rest = _NUMBER, f"({how.out_of or 1} - {_NUMBER})"
    if how.kind == "complement":
        score = rest
    elif how.kind == "confidence":
        said = f"LOWER(TRIM(CAST({_column(how.predicted or '')} AS VARCHAR)))"
        names = ", ".join(f"LOWER({sql_text(name)})" for name in _spellings(how.positive or ""))
        unsaid = ", ".join(map(sql_text, _unsaid(how.positive or "")))
        score = "cutline_score"
        steps[score] = (
            f"CASE\n    WHEN {said} IN ({names}) THEN {_NUMBER}"
            f"\n    WHEN {said} NOT IN ({unsaid}) THEN {rest}\n  END"
        )
    parts = []
    for number, (name, value) in enumerate(steps.items(), start=1):
        parts.append(
            f"step{number} AS (\n  SELECT *, {value} AS {name}\n  FROM {table} AS scores\n)"
        )
        table = f"step{number}"
    return f"-- {expected_form(how)}\nWITH {', '.join(parts)}\n", table, score


def python_cell(column: str) -> str:
    """The reader joins the keys of nested JSON with dots."""
    if "." not in column or "" in column.split("."):
        return f"row[{column!r}]"
    nested = "".join(f"[{key!r}]" for key in column.split("."))
    return f"row[{column!r}] if {column!r} in row else row{nested}"


def python_helpers(how: Conversion | None) -> str:
    """What goes above the function."""
    if how is None or how.kind != "by_class":
        return "import math"
    functions = [parsed] if how.classes else [parsed, by_class]
    imports = "import ast\nimport json\nimport math\nfrom typing import Any"
    return "\n\n\n".join([imports, *(inspect.getsource(each).strip() for each in functions)])


def _python_scalar(how: Conversion, names: tuple[str, ...]) -> list[str]:
    whole = how.out_of or 1
    wrong = f"not 0 <= score <= {whole}"
    if how.out_of:
        wrong = f'"%" in text or {wrong}'
    elif how.kind == "percent":
        wrong = f'"%" not in text and {wrong}'
    lines = [
        'text = "".join(str(value).split()).replace(",", ".")',
        "score = text if isinstance(value, str) else value",
        'score = float(text.replace("%", "") + "e-2" if "%" in text else score)',
        f"if {wrong}:",
        '    raise ValueError(f"Unexpected score cell: {value!r}")',
    ]
    if how.kind == "complement":
        lines.append(f"score = {whole} - score")
    if how.kind == "confidence":
        unsaid = tuple(
            w for w in dict.fromkeys([*_unsaid(how.positive or ""), "none"]) if w not in names
        )
        lines += [
            f"predicted = str({python_cell(how.predicted or '')}).strip().lower()",
            f"if predicted in {unsaid!r}:",
            "    return None",
            f"if predicted not in {names!r}:",
            f"    score = {whole} - score",
        ]
    return lines


def python_conversion(how: Conversion) -> list[str]:
    """Lines that make `score` from `value`."""
    lines = [f"# {expected_form(how)}"]
    names = tuple(dict.fromkeys(name.lower() for name in _spellings(how.positive or "")))
    if how.kind in ("confidence", "complement", "percent"):
        return lines + _python_scalar(how, names)
    pairs = "by_class(parsed(value)).items()"
    if how.kind != "by_class" or how.classes is not None:
        lines += [
            'items = value["values"] if isinstance(value, dict) else value',
            "if isinstance(items, str):",
            '    items = items[items.rindex("[") + 1 : items.rindex("]")]',
            '    items = items.replace(",", " ").replace(";", " ").split()',
        ]
        pairs = f"zip(parsed({python_cell(how.classes or '')}), items, strict=True)"
    if how.kind == "by_class":
        return [
            *lines,
            f"pairs = {pairs}",
            f"(score,) = [float(p) for name, p in pairs if str(name).lower() in {names!r}]",
        ]
    if how.kind == "vector":
        return [*lines, f"score = float(items[{how.index}])"]
    difference = "second - first" if how.index else "first - second"
    return [*lines, "first, second = map(float, items)", f"score = {difference}"]
