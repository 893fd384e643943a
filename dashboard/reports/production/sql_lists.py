"""SQL for a cell that holds several numbers: parsed as text, or read from an array column."""

from dashboard.reports.production.dialects import Arrays
from dashboard.reports.production.steps import Steps, case
from metrics_core import InputError

_DIGITS = "0123456789.e+-"


def _cannot(steps: Steps, column: str) -> InputError:
    return InputError(
        f'SQL for {steps.syntax.label} cannot take the score out of the cells of "{column}". Write '
        "the positive class's score to a column of numbers, or use the Python."
    )


def _wrong_length(size: str, index: int, length: int | None) -> str:
    return f"{size} <= {index}" if length is None else f"{size} <> {length}"


def _commas(text: str) -> str:
    return f"(LENGTH({text}) - LENGTH(REPLACE({text}, ',', '')))"


class TextLists:
    """For DuckDB and SQLite, which can both write any cell as JSON."""

    def __init__(self, steps: Steps) -> None:
        self.steps = steps

    def item(self, column: str, index: int, length: int | None) -> str:
        wrong = _wrong_length(self._size(column), index, length)
        return self._item(column, str(index), wrong)

    def class_score(self, column: str, name: str, classes: str | None) -> str:
        if classes is None:
            return self._keyed(column, name)
        steps = self.steps
        listed = steps.replaced(self._text(classes), {" ": "", "[": ",", "]": ","})
        names, key = steps.add("classes", listed), self._key(f",{name},")
        before = steps.add("before", f"SUBSTR({names}, 1, INSTR({names}, {key}))")
        wrong = f"COALESCE({before}, '') = '' OR {_commas(names)} - 1 <> {self._size(column)}"
        return self._item(column, f"({_commas(before)} - 1)", wrong)

    def _key(self, text: str) -> str:
        return f"LOWER({self.steps.syntax.string(text.replace(' ', ''))})"

    def _text(self, column: str) -> str:
        """A list, a struct or text alike, with every digit of its numbers and no quotes."""
        text = f"CAST(JSON_QUOTE({self.steps.column(column)}) AS TEXT)"
        bare = self.steps.replaced(text, dict.fromkeys("\\\"'", ""))
        return self.steps.add("text", f"LOWER(TRIM({bare}))")

    def _items(self, column: str) -> str:
        """What follows the last opening bracket, with one comma for each run of separators."""
        text = self._text(column)
        last = f"SUBSTR({text}, LENGTH(RTRIM({text}, REPLACE({text}, '[', ''))) + 1)"
        separators = {",": " ", ";": " ", " ": "<>", "><": "", "<>": ","}
        return self.steps.add("items", self.steps.replaced(f"TRIM({last}, ' ])}}')", separators))

    def _size(self, column: str) -> str:
        return f"{_commas(self._items(column))} + 1"

    def _item(self, column: str, index: str, wrong: str) -> str:
        steps, text, items = self.steps, self._text(column), self._items(column)
        malformed = f"INSTR({text}, '[') = 0 OR TRIM({items}, '{_DIGITS},') <> '' OR {items} = ''"
        item = f"""('["' || REPLACE({items}, ',', '","') || '"]') ->> {index}"""
        checks = [steps.if_missing(text), (malformed, steps.stop(text)), (wrong, steps.stop(text))]
        return steps.add("number", case(checks, steps.syntax.cast(item)))

    def _keyed(self, column: str, name: str) -> str:
        steps, key = self.steps, self._key(f",{name}:")
        # An object of classes and a list of labelled scores both become ",class:number,".
        marks = {" ": "", "{": ",", "}": ",", ",score:": ":", ",prob:": ":", ",label:": ","}
        text = steps.add("pairs", steps.replaced(self._text(column), marks))
        start = f"INSTR({text}, {key})"
        rest = steps.add("rest", f"SUBSTR({text}, {start} + LENGTH({key}))")
        number = f"SUBSTR({rest}, 1, INSTR({rest}, ',') - 1)"
        wrong = f"{start} = 0 OR TRIM({number}, '{_DIGITS}') <> '' OR {number} = ''"
        checks = [steps.if_missing(text), (wrong, steps.stop(text))]
        return steps.add("number", case(checks, steps.syntax.cast(number)))


class ArrayLists:
    def __init__(self, steps: Steps) -> None:
        self.steps = steps

    def item(self, column: str, index: int, length: int | None) -> str:
        arrays = self._arrays(column)
        size = arrays.length.format(self.steps.column(column))
        return self._item(column, str(index + arrays.first), _wrong_length(size, index, length))

    def class_score(self, column: str, name: str, classes: str | None) -> str:
        steps, arrays = self.steps, self._arrays(column)
        if classes is None or arrays.position is None:
            raise _cannot(steps, column)
        position = arrays.position.format(steps.column(classes), steps.syntax.string(name))
        place = steps.add("place", f"COALESCE({steps.syntax.cast(position, 'int')}, 0)")
        sizes = [arrays.length.format(steps.column(each)) for each in (column, classes)]
        index = place if arrays.first else f"{place} - 1"
        return self._item(column, index, f"{place} = 0 OR {sizes[0]} <> {sizes[1]}")

    def _arrays(self, column: str) -> Arrays:
        if self.steps.syntax.arrays is None:
            raise _cannot(self.steps, column)
        return self.steps.syntax.arrays

    def _item(self, column: str, index: str, wrong: str) -> str:
        steps, syntax, arrays = self.steps, self.steps.syntax, self._arrays(column)
        cell = steps.column(column)
        item, size = arrays.item.format(cell, index), syntax.text.format(arrays.length.format(cell))
        number = syntax.cast(item)
        checks = [
            (f"{cell} IS NULL", "NULL"),
            (wrong, steps.stop(f"CONCAT('a list of ', {size})")),
            (syntax.is_missing.format(item, double=number), "NULL"),
        ]
        return steps.add("number", case(checks, number))
