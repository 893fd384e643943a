"""The account of a dataset's rows, added up block by block."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field, replace

import numpy as np

from metrics_core.arrays import Bools
from metrics_core.data.leaving_out import entered
from metrics_core.engines.block_rows import BlockRows
from metrics_core.provenance.about import About, Excluded
from metrics_core.provenance.account import Account, LeftOut, Reason
from metrics_core.reading.assembly.side_columns import as_alert_log
from metrics_core.reading.roles.proposing import beyond_chance

_ORDER = (
    Reason.NEITHER_SIDE,
    Reason.OTHER_LABEL,
    Reason.NO_LABEL,
    Reason.NO_SCORE,
    Reason.NO_VALUE,
    Reason.ZERO_WEIGHT,
)


@dataclass(frozen=True)
class RowTally:
    account: Account = field(default_factory=Account)
    # The rows that lack only a label, by whether they are held out.
    unlabelled: Counter[bool] = field(default_factory=Counter)
    # The first and the last row that is used.
    first_row: float = np.inf
    last_row: float = -np.inf
    # The least suspect key with a label, and the most suspect without one.
    last_labelled_key: float = -np.inf
    first_unlabelled_key: float = np.inf

    @staticmethod
    def of(read: BlockRows) -> "RowTally":
        block, rows, causes, used, unlabelled = read
        parts, waiting = [], ~used
        for reason, column, entries in causes:
            own, waiting = entries & waiting, waiting & ~entries
            positives = np.count_nonzero(own & rows.is_positive) if reason.keeps_class else 0
            parts.append(LeftOut(reason, int(np.count_nonzero(own)), column, int(positives)))

        def sides(wanted: Bools) -> tuple[int, int]:
            held = 0 if rows.held_out is None else int(np.count_nonzero(wanted & rows.held_out))
            return int(np.count_nonzero(wanted)) - held, held

        lacking = Counter(dict(zip((False, True), sides(unlabelled), strict=True)))
        tally = RowTally(Account(*sides(used)).adding(parts), lacking)
        is_lower = rows.about.lower_is_positive

        def key_range(wanted: Bools) -> list[float]:
            own = rows.scores if wanted.all() else rows.scores[wanted]
            return sorted(float(end if is_lower else -end) for end in (own.min(), own.max()))

        if used.any():
            first, last = block.rows[used.argmax()], block.rows[-1 - used[::-1].argmax()]
            key = key_range(used)[1]
            tally = replace(tally, first_row=first, last_row=last, last_labelled_key=key)
        if unlabelled.any():
            tally = replace(tally, first_unlabelled_key=key_range(unlabelled)[0])
        return tally

    def __add__(self, other: "RowTally") -> "RowTally":
        a, b = self.account, other.account
        return RowTally(
            Account(a.used + b.used, a.held_out + b.held_out).adding([*a.left_out, *b.left_out]),
            self.unlabelled + other.unlabelled,
            min(self.first_row, other.first_row),
            max(self.last_row, other.last_row),
            max(self.last_labelled_key, other.last_labelled_key),
            min(self.first_unlabelled_key, other.first_unlabelled_key),
        )

    def entered_in(self, about: About, amounts: Collection[str]) -> About:
        """In place of what `about` says of a sample."""
        own = self.account
        sizes = [own.used + own.held_out, self.unlabelled.total()]
        is_cut = self.last_labelled_key < self.first_unlabelled_key
        if is_cut and not about.alert_log and beyond_chance(sizes):
            about = as_alert_log(about)
        about = replace(about, excluded=Excluded(), account=Account(held_out=own.held_out))
        # In the reader's order, whichever block met a reason first.
        parts = sorted(own.left_out, key=lambda p: (p.column in amounts, _ORDER.index(p.reason)))
        return entered(about, own.used, [(part, part.rows) for part in parts])
