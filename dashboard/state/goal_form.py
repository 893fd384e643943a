"""The sidebar's form and a goal's options, each made from the other. Hidden fields are ignored."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from metrics_core import text as show
from metrics_core.counting import find_metric
from metrics_core.goals import DAYS, TODAY, is_today, parse_cost
from metrics_core.options import GOAL_OPTIONS, Group, Kind

MISTAKES, ACTING, TARGET, METRIC, AGAINST_TODAY = QUESTIONS = (
    Group.MISTAKES.value,
    Group.ACTING.value,
    "A target to meet",
    "A metric",
    "Matching today's rule",
)
# The values of the control `keep`. Two of them are requirements.
KEEP_NOTHING, KEEP_WORKLOAD, KEEP_CATCHES = "nothing", f"flagged<={TODAY}", f"recall>={TODAY}"
# This extra has no option of its own: it changes how the cost of a miss is asked for.
PER_ROW = "Cost from a column"

# The questions and extras that scores with no labels can serve.
WITHOUT_LABELS = (
    TARGET,
    AGAINST_TODAY,
    Group.CAPACITY.value,
    Group.PRODUCTION.value,
    Group.TODAY.value,
)

_MEMBERS = {
    group: names
    for group in Group
    if (names := tuple(name for name, option in GOAL_OPTIONS.items() if option.group is group))
}
_ASKED = {
    MISTAKES: (Group.MISTAKES, Group.BY_VALUE),
    ACTING: (Group.ACTING, Group.BY_VALUE),
    TARGET: (Group.REQUIREMENTS, Group.CAPACITY),
    METRIC: (Group.METRIC,),
    AGAINST_TODAY: (Group.TODAY,),
}
_NEED_COSTS = (PER_ROW, Group.RIGHT_DECISIONS.value, Group.CURRENCY.value)
_UNSUITED = {
    MISTAKES: (),
    ACTING: (Group.RIGHT_DECISIONS.value,),
    TARGET: _NEED_COSTS,
    METRIC: _NEED_COSTS,
    AGAINST_TODAY: _NEED_COSTS,
}
# The most used lead the list of what can be added to a goal. Every other group follows.
_MOST_USED = (
    Group.REQUIREMENTS.value,
    Group.CAPACITY.value,
    PER_ROW,
    Group.PRODUCTION.value,
    Group.TODAY.value,
    Group.BAND.value,
    Group.CURRENCY.value,
)
EXTRAS: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(_MOST_USED, ()),
    **{
        group.value: names
        for group, names in _MEMBERS.items()
        if group.value not in QUESTIONS and group is not Group.BY_VALUE
    },
}
_OWN_CONTROLS = (
    "question",
    "objective",
    "limited",
    "is_guaranteed",
    "amount",
    "times",
    "fixed",
    "keep",
)


def _names(groups: Iterable[Group]) -> list[str]:
    return [name for group in groups for name in _MEMBERS[group]]


def question_of(form: Mapping[str, Any]) -> str:
    return str(form.get("question") or MISTAKES)


def offered(form: Mapping[str, Any]) -> list[str]:
    question = question_of(form)
    left_out = (*_UNSUITED[question], *(group.value for group in _ASKED[question]))
    return [extra for extra in EXTRAS if extra not in left_out]


def extras_of(form: Mapping[str, Any]) -> list[str]:
    return [extra for extra in offered(form) if form.get(extra)]


def groups_in_sight(form: Mapping[str, Any]) -> list[Group]:
    extras = extras_of(form)
    groups = {*_ASKED[question_of(form)], *(group for group in Group if group.value in extras)}
    rates = (str(form.get(n)) for n in ("capacity", "review_capacity") if n in _names(groups))
    # A capacity per day means nothing without the cases per day.
    if any(period in rate for rate in rates for period in DAYS if not is_today(rate)):
        groups.add(Group.PRODUCTION)
    return [group for group in Group if group in groups]


def limited(form: Mapping[str, Any]) -> list[str]:
    """Each requirement's metric and operator, such as `recall>=`."""
    return list(form.get("limited", ["recall>="]))


def kept(form: Mapping[str, Any]) -> list[str]:
    """The requirement that the choice beside today's rule adds, if it adds one."""
    is_given = form.get("current") and Group.TODAY in groups_in_sight(form)
    return [form["keep"]] if is_given and form.get("keep") in (KEEP_WORKLOAD, KEEP_CATCHES) else []


def goal_options(form: Mapping[str, Any]) -> dict[str, Any]:
    names, extras = _names(groups_in_sight(form)), extras_of(form)
    options = {name: form.get(name) for name in [*names, "threshold"]}
    if "require" in names:
        limits = {start: form.get(f"limit {start}") for start in limited(form)}
        options["require"] = [start + limit for start, limit in limits.items() if limit]
    if keep := kept(form):
        options["require"] = [*(options.get("require") or ()), *keep]
    if {"require", "capacity"} & {*options}:
        wanted = form.get("is_guaranteed") and (options.get("require") or options.get("capacity"))
        options["guarantee"] = (form.get("guarantee") or "95%") if wanted else None
    if "maximize" in names:
        side, _, metric = (form.get("objective") or " ").partition(" ")
        options |= {"maximize": None, "minimize": None} | ({side: metric} if side else {})
    if PER_ROW in extras:
        options["loss" if "loss" in names else "cost_fn"] = _formula(form)
    if "per_segment" in names:
        options["per_segment"] = bool(form.get("segment"))
        if options["per_segment"]:
            # The slider is hidden, so a threshold that was set on it does not count.
            options["threshold"] = None
    is_priced = options.get("review_cost") or options.get("review_capacity")
    if options["threshold"] is None or (is_priced and options["review_threshold"] is None):
        # A band is set by hand as a whole, or not at all.
        options["threshold"] = options["review_threshold"] = None
    return options


def has_limit(form: Mapping[str, Any]) -> bool:
    """Whether a requirement or a capacity has been typed."""
    options = goal_options(form)
    return bool(options.get("require") or options.get("capacity"))


def _formula(form: Mapping[str, Any]) -> str | None:
    """The per-row cost, from its three controls: a column, a multiplier and a constant."""
    if not (column := form.get("amount")):
        return None
    name = column if column.isidentifier() else f'"{column}"'
    times = f"{form['times']}*" if form.get("times") else ""
    return f"{times}{name}" + (f" + {form['fixed']}" if form.get("fixed") else "")


def _controls(formula: object) -> dict[str, Any]:
    """The values of those three controls, if they can express exactly this cost."""
    if not isinstance(formula, str) or len((cost := parse_cost(formula, "A cost")).per) != 1:
        return {}
    ((column, times),) = cost.per
    form = {
        "amount": column,
        "times": "" if times == 1 else show.threshold(times),
        "fixed": show.threshold(cost.fixed) if cost.fixed else "",
    }
    return form | {PER_ROW: True} if _formula(form) == formula else {}


def to_form(options: Mapping[str, Any]) -> dict[str, Any]:
    """Options as the command line or a saved file gives them."""
    form = dict(options)
    *others, keep = options.get("require") or [None]
    if keep in (KEEP_WORKLOAD, KEEP_CATCHES) and options.get("current") is not None:
        options, form["keep"] = {**options, "require": others}, keep
    given = {name for name, value in options.items() if value not in (None, (), [])}
    question = next(
        (q for q in (ACTING, MISTAKES, METRIC) if given & {*_MEMBERS[_ASKED[q][0]]}), None
    )
    if question is None:
        has_costs = given & {"cost_tp", "cost_tn"}
        question = TARGET if given & {"require", "capacity"} and not has_costs else MISTAKES
        if "keep" in form and question == MISTAKES and not has_costs:
            question = AGAINST_TODAY
    form["question"] = question
    # A guarantee has its control with a capacity too.
    form |= {extra: True for extra in offered(form) if (given - {"guarantee"}) & {*EXTRAS[extra]}}
    for name in given & {*GOAL_OPTIONS}:
        is_typed = GOAL_OPTIONS[name].kind is Kind.NUMBER_OR_TEXT
        if is_typed and isinstance(value := options[name], int | float):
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


def has_control(name: str) -> bool:
    """Whether this is one of the form's own controls, which `goal_options` turns into options."""
    return name in _OWN_CONTROLS or name in EXTRAS or name.startswith("limit ")
