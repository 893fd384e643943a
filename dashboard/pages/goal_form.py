"""The sidebar's form and a goal's options, each from the other. Only what is in sight counts."""

import re
from collections.abc import Mapping
from typing import Any

from metrics_core import text as show
from metrics_core.counting import find_metric
from metrics_core.goals import DAYS, parse_cost

MISTAKES, ACTING, TARGET, METRIC = QUESTIONS = (
    "What mistakes cost",
    "What acting costs",
    "A target to meet",
    "A metric",
)
# What can be added to a goal, and the fields that each shows.
EXTRAS = {
    "Requirements": ("require", "guarantee"),
    "Alert capacity": ("capacity",),
    "Cost from a column": (),
    "Production volume and prevalence": ("volume", "prevalence"),
    "Today's rule": ("current",),
    "Review band": ("review_cost", "review_capacity", "review_threshold"),
    "Currency": ("currency",),
    "Costs of right decisions": ("cost_tp", "cost_tn"),
    "A metric to optimise": ("maximize", "minimize"),
}
_ASKED = {
    MISTAKES: ("cost_fn", "cost_fp"),
    ACTING: ("loss", "action_cost", "effectiveness"),
    TARGET: (*EXTRAS["Requirements"], "capacity"),
    METRIC: EXTRAS["A metric to optimise"],
}
_UNSUITED = {
    MISTAKES: (),
    ACTING: ("Costs of right decisions",),
    TARGET: (
        "Requirements",
        "Alert capacity",
        "Cost from a column",
        "Costs of right decisions",
        "Currency",
    ),
    METRIC: ("A metric to optimise", "Cost from a column", "Costs of right decisions", "Currency"),
}


def question_of(form: Mapping[str, Any]) -> str:
    return str(form.get("question") or MISTAKES)


def offered(form: Mapping[str, Any]) -> list[str]:
    return [extra for extra in EXTRAS if extra not in _UNSUITED[question_of(form)]]


def extras_of(form: Mapping[str, Any]) -> list[str]:
    return [extra for extra in offered(form) if form.get(extra)]


def fields_in_sight(form: Mapping[str, Any]) -> list[str]:
    added = (name for extra in extras_of(form) for name in EXTRAS[extra])
    names = [*_ASKED[question_of(form)], *added]
    rates = (str(form.get(name)) for name in ("capacity", "review_capacity") if name in names)
    # A capacity per day means nothing without the cases per day.
    is_per_period = any(period in rate for rate in rates for period in DAYS)
    return [*names, "volume", "prevalence"] if is_per_period else names


def limited(form: Mapping[str, Any]) -> list[str]:
    """Each requirement's metric and operator, such as `recall>=`."""
    return list(form.get("limited", ["recall>="]))


def goal_options(form: Mapping[str, Any]) -> dict[str, Any]:
    names, extras = fields_in_sight(form), extras_of(form)
    options = {name: form.get(name) for name in [*names, "threshold"]}
    if "require" in names:
        limits = {start: form.get(f"limit {start}") for start in limited(form)}
        options["require"] = [start + limit for start, limit in limits.items() if limit]
        wanted = form.get("is_guaranteed") and options["require"]
        options["guarantee"] = (form.get("guarantee") or "95%") if wanted else None
    if "maximize" in names:
        side, _, metric = (form.get("objective") or " ").partition(" ")
        options |= {"maximize": None, "minimize": None} | ({side: metric} if side else {})
    if "Cost from a column" in extras:
        options["loss" if "loss" in names else "cost_fn"] = _formula(form)
    is_priced = options.get("review_cost") or options.get("review_capacity")
    if options["threshold"] is None or (is_priced and options["review_threshold"] is None):
        # A band is set by hand as a whole, or not at all.
        options["threshold"] = options["review_threshold"] = None
    return options


def _formula(form: Mapping[str, Any]) -> str | None:
    """The per-row cost that the three controls spell."""
    if not (column := form.get("amount")):
        return None
    name = column if column.isidentifier() else f'"{column}"'
    times = f"{form['times']}*" if form.get("times") else ""
    return f"{times}{name}" + (f" + {form['fixed']}" if form.get("fixed") else "")


def _controls(formula: object) -> dict[str, Any]:
    """Those controls' values, if they spell exactly this cost."""
    if not isinstance(formula, str) or len((cost := parse_cost(formula, "A cost")).per) != 1:
        return {}
    ((column, times),) = cost.per
    form = {
        "amount": column,
        "times": "" if times == 1 else show.threshold(times),
        "fixed": show.threshold(cost.fixed) if cost.fixed else "",
    }
    return form | {"Cost from a column": True} if _formula(form) == formula else {}


def to_form(options: Mapping[str, Any]) -> dict[str, Any]:
    """Options as the command line or a saved file gives them."""
    form = dict(options)
    given = {name for name, value in options.items() if value not in (None, (), [])}
    question = next((q for q in (ACTING, MISTAKES, METRIC) if given & {*_ASKED[q]}), None)
    if question is None:
        has_costs = given & {"cost_tp", "cost_tn"}
        question = TARGET if given & {"require", "capacity"} and not has_costs else MISTAKES
    form["question"] = question
    form |= {extra: True for extra in offered(form) if given & {*EXTRAS[extra]}}
    for name in given & {*(n for names in (*EXTRAS.values(), *_ASKED.values()) for n in names)}:
        if isinstance(value := options[name], int | float) and name != "review_threshold":
            form[name] = show.threshold(value)
    if "require" in given:
        form["limited"] = []
        for text in options["require"]:
            name, sign, limit = re.split("(>=|<=)", text.replace("≥", ">=").replace("≤", "<="))
            start = find_metric(name).name + sign
            # A second limit of one kind keeps a box of its own.
            while start in form["limited"]:
                start += " "
            form["limited"].append(start)
            form[f"limit {start}"] = limit.strip()
    form |= _controls(options.get("loss" if question == ACTING else "cost_fn"))
    form["is_guaranteed"] = "guarantee" in given
    for side in given & {"maximize", "minimize"}:
        form["objective"] = f"{side} {find_metric(options[side]).name}"
    return form
