"""The rule as SQL and as Python."""

import math

from dashboard.reports.conversion_code import (
    python_cell,
    python_conversion,
    python_helpers,
    sql_conversion,
    sql_double,
    sql_name,
    sql_text,
)
from metrics_core import Rule
from metrics_core.reading import BLANK, MISSING_WORDS


def _segment_thresholds(rule: Rule) -> dict[str, float]:
    """By the text of the cell. A column of whole numbers with gaps often comes back as floats."""
    own = {"" if name == BLANK else name: t for name, t in rule.segment_thresholds.items()}
    return {f"{name}.0": t for name, t in own.items() if name.lstrip("-").isdigit()} | own


def _double(value: float) -> str:
    """With an exponent, which makes a database read a double and not a decimal."""
    written = repr(value)
    return written if "e" in written else f"{written}e0"


def sql(rule: Rule, table: str = "predictions") -> str:
    """A query that adds `flagged` (1 or 0), or for a band `decision`. No score gives NULL."""
    before, score = "", sql_double(sql_name(rule.score))
    if rule.conversion is not None:
        before, table, score = sql_conversion(rule.score, rule.conversion, table)

    def reaches(threshold: float) -> str:
        if math.isfinite(threshold):
            return f"{score} {rule.operator} {_double(threshold)}"
        return "1 = 1" if rule.flags(threshold) == "all" else "1 = 0"

    # Several databases rank NaN above every number, so it has to be ruled out first. That is done
    # on its text, because DuckDB answers a comparison from statistics that leave NaN out.
    lines = [f"WHEN {score} IS NULL OR LOWER(CAST({score} AS VARCHAR)) LIKE '%nan' THEN NULL"]
    segment = f"COALESCE(TRIM(CAST({sql_name(rule.segment or '')} AS VARCHAR)), '')"
    for name, threshold in _segment_thresholds(rule).items():
        flag = f"CASE WHEN {reaches(threshold)} THEN 1 ELSE 0 END"
        lines.append(f"WHEN {segment} = {sql_text(name)} THEN {flag}")
    if rule.review_threshold is None:
        lines += [f"WHEN {reaches(rule.threshold)} THEN 1", "ELSE 0"]
    else:
        lines.append(f"WHEN {reaches(rule.threshold)} THEN 'act'")
        lines += [f"WHEN {reaches(rule.review_threshold)} THEN 'review'", "ELSE 'pass'"]
    cases = "".join(f"    {line}\n" for line in lines)
    return f"{before}SELECT *,\n  CASE\n{cases}  END AS {rule.output_column}\nFROM {table}"


def _literal(threshold: float) -> str:
    return repr(threshold) if math.isfinite(threshold) else f'float("{threshold}")'


def python(rule: Rule) -> str:
    """A function of one row, as a mapping. No score gives None."""
    lines = [
        f"value = {python_cell(rule.score)}",
        f"if str(value).strip().lower() in {MISSING_WORDS!r}:",
        "    return None",
        *(python_conversion(rule.conversion) if rule.conversion else ["score = float(value)"]),
    ]
    lines += ["if math.isnan(score):", "    return None"]
    threshold = _literal(rule.threshold)
    if rule.segment is not None:
        lines.append("thresholds = {")
        lines += [f"    {name!r}: {_literal(t)}," for name, t in _segment_thresholds(rule).items()]
        lines += ["}", f"segment = row[{rule.segment!r}]"]
        lines.append(
            'segment = "" if segment is None or segment != segment else str(segment).strip()'
        )
        threshold = f"thresholds.get(segment, {threshold})"
    if rule.review_threshold is None:
        lines.append(f"return score {rule.operator} {threshold}")
    else:
        lines += [f"if score {rule.operator} {threshold}:", '    return "act"']
        lines.append(
            f'return "review" if score {rule.operator} '
            f'{_literal(rule.review_threshold)} else "pass"'
        )
    body = "".join(f"    {line}\n" for line in lines)
    return f"{python_helpers(rule.conversion)}\n\n\ndef {rule.output_column}(row):\n{body}"
