"""One change to the work: it gives new work and its results, or it raises and alters nothing."""

from dataclasses import dataclass, replace

from dashboard.analysis.analysis import Analysis
from dashboard.analysis.cache import Cache
from dashboard.analysis.given import is_blank
from dashboard.analysis.source import Progress
from dashboard.state.depending import BY_HAND, named, stale_in
from dashboard.state.work import Form, Results, Work, compute
from metrics_core.options import FIT


@dataclass(frozen=True)
class Changed:
    work: Work
    results: Results
    # What the change cleared, in words.
    cleared: list[str]
    # The settings that took another value.
    names: set[str]


def apply_change(
    work: Work, before: Results | None, values: Form, cache: Cache, progress: Progress | None = None
) -> Changed:
    """`before` is None for a file that has not been read yet, where nothing can be stale."""

    def without(names: set[str]) -> tuple[Work, Results]:
        kept = {name: value for name, value in work.form.items() if name not in names}
        new = replace(work, form={**kept, **values})
        return new, compute(new, cache, progress)

    stale, changed = set[str](), set[str]()
    if before is None:
        after, results = without(stale)
    else:
        in_use = {**work.form, **before.columns}
        changed = {name for name, value in values.items() if _differs(value, in_use.get(name))}
        values = {**_implied(changed, values, before), **values}
        stale = stale_in(work.form, changed) - {*values}
        after, results = without(stale)
        # A proposal can move too, as when the score's column becomes the weight.
        moved = {name for name, was in before.columns.items() if results.columns.get(name) != was}
        moved |= {FIT} if before.fit != results.fit else set()
        more = stale_in(work.form, moved) | _overruled(before.analysis, results.analysis)
        if more := {name for name in more - {*values} if not is_blank(after.form.get(name))}:
            stale |= more
            after, results = without(stale)
    if after.form.get("choice") and not (results.analysis and results.analysis.decision.choice):
        # Coming back to that rule later would be someone else's choice.
        stale.add("choice")
        after = replace(after, form={k: v for k, v in after.form.items() if k != "choice"})
    if results.analysis is None or results.analysis.status != "saved":
        # The goal gives the saved rule by itself, so a later change of goal may move it.
        after = replace(after, form={k: v for k, v in after.form.items() if k != "saved_rule"})
    return Changed(after, results, named(work.form, stale), changed)


def _differs(new: object, old: object) -> bool:
    return not (is_blank(new) and is_blank(old)) and new != old


def _implied(changed: set[str], values: Form, before: Results) -> Form:
    """What a change means besides what it says."""
    if "threshold" in values:
        return {"saved_rule": None}
    is_column = before.columns["label"] in before.opened.table.columns
    if "score" in changed and is_column and not changed & {"label", "positive", "sheet"}:
        # Otherwise the new score's name could propose the other class.
        return {name: value for name, value in before.columns.items() if name != "score"}
    return {}


def _overruled(before: Analysis | None, after: Analysis | None) -> set[str]:
    """The rule gives way to the first goal, and to a goal that asks for another kind of rule."""
    if before is None or after is None:
        return set()
    old, new = before.base.goal, after.base.goal
    is_other_kind = (old.has_band, old.per_segment) != (new.has_band, new.per_segment)
    is_first = old.objective is None and new.objective is not None
    if is_first or (is_other_kind and (new.has_band or new.per_segment)):
        return {*BY_HAND, "saved_rule"}
    # Without a slider there is no other way back to the goal.
    return {"saved_rule"} if is_other_kind or (old != new and not before.has_slider) else set()
