"""How a workbook's cells look. Text is always written as a string, so it is never a formula."""

import math
import re
from typing import Any

from metrics_core import METRICS
from metrics_core import text as show

_SHARES = ("share", *(name for name, metric in METRICS.items() if metric.unit == "share"))
_RATIOS = re.compile("|".join([r"f\d.*", *(n for n, m in METRICS.items() if m.unit == "number")]))
_MONEY = ("cost", "saving", "spent", "loss_prevented", "amount_caught", "amount_missed")
# A spreadsheet shows no more significant digits than this.
_DIGITS = 15


class Styles(dict[str, Any]):
    def __init__(self, book: Any, currency: str | None) -> None:
        before, after = (
            f'"{part.replace(chr(34), "")}"' * bool(part)
            for part in show.currency_affixes(currency)
        )
        wrapped = {"text_wrap": True, "valign": "top"}
        header = {"bold": True, "text_wrap": True, "bottom": 1, "bg_color": "#eef1f5"}
        looks: dict[str, dict[str, Any]] = {
            "title": {"bold": True, "font_size": 16, **wrapped},
            "heading": {"bold": True, "font_size": 12},
            "lead": {
                "font_size": 13,
                "bg_color": "#e6f0fa",
                "text_wrap": True,
                "valign": "vcenter",
            },
            "text": wrapped,
            "note": {"font_color": "#5b6270"},
            "bold": {"bold": True},
            "header": {**header, "align": "right"},
            "left header": header,
            "input": {"bg_color": "#fff4cc", "border": 1, "font_color": "#0b4fa8"},
            "best": {"bold": True, "bg_color": "#d5e8f8"},
            "indented": {"indent": 1},
            "indented header": {**header, "indent": 1},
            "right": {"align": "right"},
            "count": {"num_format": "#,##0", "align": "right"},
            "fraction": {"num_format": "#,##0.0"},
            "share": {"num_format": "0.0%", "align": "right"},
            "small share": {"num_format": "0.00####%", "align": "right"},
            "ratio": {"num_format": "#,##0.000", "align": "right"},
            "money": {"num_format": f"{before}#,##0{after}"},
            "small money": {"num_format": f"{before}#,##0.00{after}"},
        }
        self.money_format = looks["money"]["num_format"]
        super().__init__({name: book.add_format(look) for name, look in looks.items()})

    def of(self, name: str, value: float) -> Any:
        if name.startswith(_SHARES):
            return self["small share" if 0 < value < 0.005 else "share"]
        if _RATIOS.fullmatch(name):
            return self["ratio"]
        is_round = abs(value) >= 100 or value == round(value)
        if name in _MONEY:
            return self["money" if is_round else "small money"]
        return self["count" if is_round and name != "extra" else "fraction"]


def write_figure(
    sheet: Any, styles: Styles, row: int, column: int, name: str, value: float
) -> None:
    if math.isnan(value):
        sheet.write_string(
            row, column, "–" if name != "precision" else show.UNDEFINED, styles["right"]
        )
    elif math.isinf(value):
        sheet.write_string(row, column, "∞", styles["right"])
    else:
        sheet.write_number(row, column, value, styles.of(name, value))


def threshold_cell(threshold: float | str) -> float | str:
    """As text where a spreadsheet would round it, because that would change the counts."""
    if isinstance(threshold, str) or not math.isfinite(threshold):
        return threshold if isinstance(threshold, str) else "–"
    return (
        threshold if float(f"{threshold:.{_DIGITS}g}") == threshold else show.threshold(threshold)
    )


def write_threshold(
    sheet: Any, styles: Styles, row: int, column: int, threshold: float | str
) -> None:
    value = threshold_cell(threshold)
    write = sheet.write_string if isinstance(value, str) else sheet.write_number
    write(row, column, value, styles["right"])
