"""Leaves rows out, and enters each in the account under one reason."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from metrics_core.arrays import Bools, Ints
from metrics_core.errors import InputError
from metrics_core.language import listed, msg
from metrics_core.provenance.about import About, Excluded, Notice
from metrics_core.provenance.account import LeftOut, Reason

_CODE = "rows_left_out"


class Cause(NamedTuple):
    reason: Reason
    column: str | None
    entries: Bools


def account_for(
    about: About,
    causes: Sequence[Cause],
    is_positive: Bools,
    *,
    repeats: Ints | None = None,
    origin: Ints | None = None,
    held_out: Bools | None = None,
) -> tuple[Bools | None, About]:
    """The entries that stay (None for all), and `about` with the others counted.

    An entry counts under its first cause. `origin` is each entry's row, where a row can give
    several; such a row is used if any of them is.
    """
    causes = [cause for cause in causes if cause.entries.any()]
    stays = np.ones_like(is_positive)
    for cause in causes:
        stays &= ~cause.entries
    is_counted = np.zeros(0 if origin is None else origin.max(initial=0) + 1, np.bool_)

    def rows(entries: Bools) -> int:
        if origin is None:
            return int(np.count_nonzero(entries))
        before = np.count_nonzero(is_counted)
        is_counted[origin[entries]] = True
        return int(np.count_nonzero(is_counted) - before)

    def cases(entries: Bools) -> int:
        return int(np.count_nonzero(entries) if repeats is None else repeats[entries].sum())

    if held_out is None:
        sizes = {"held_out" if about.is_held_out else "used": rows(stays)}
    else:
        sizes = {"held_out": rows(stays & held_out), "used": rows(stays & ~held_out)}
    account = about.account
    about = replace(
        about, account=replace(account, held_out=sizes.get("held_out", account.held_out))
    )
    used, waiting, parts = sizes.get("used", account.used), ~stays, []
    for reason, column, entries in causes:
        own, waiting = entries & waiting, waiting & ~entries
        positives = cases(own & is_positive) if reason.keeps_class else 0
        parts.append((LeftOut(reason, rows(own), column, positives), cases(own)))
    return stays if causes else None, entered(about, used, parts)


def entered(about: About, used: int, parts: Sequence[tuple[LeftOut, int]]) -> About:
    """`about` with these rows left out, each given with the cases that they stand for."""
    account = replace(about.account.adding(part for part, _ in parts), used=used)
    if not used + account.held_out:
        raise InputError(
            f"No row of {about.file or 'the data'} can be used: there are "
            f"{listed(map(str, account.left_out)) or 'no rows'}. Give each case its values."
        )
    out = about.excluded
    positives = sum(part.positives for part, _ in parts)
    excluded = Excluded(
        out.positive + positives,
        out.negative + sum(cases for part, cases in parts if part.reason.keeps_class) - positives,
        out.unlabelled + sum(cases for part, cases in parts if part.reason is Reason.NO_LABEL),
    )
    warnings = [warning for warning in about.warnings if warning.code != _CODE]
    if lacking := [
        p for p in account.left_out if p.reason.keeps_class or p.reason is Reason.NO_LABEL
    ]:
        message = msg(
            "Left out {lacking}. If they differ from the rest, so will the results: fill "
            "them in where you can.",
            lacking=listed(map(str, lacking)),
        )
        warnings.append(Notice(_CODE, message))
    return replace(about, account=account, excluded=excluded, warnings=tuple(warnings))
