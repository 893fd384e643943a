"""A saved rule run on a table, whole or one block at a time."""

import threading
from collections import Counter

import numpy as np
import pyarrow as pa

from metrics_core.arrays import Ints
from metrics_core.data.categories import Categories
from metrics_core.reading import Table, from_codes, open_table, read_categories, read_scores
from metrics_core.rules.verdicts import Verdict
from metrics_core.saved.fit import Fallback, ScoreFit, check_segments, fallback
from metrics_core.saved.loading import SavedPoint
from metrics_core.scoring.conversion import PLAIN


class Application:
    """Ask for the `outputs` of every row, from any thread, and then `check`."""

    def __init__(self, point: SavedPoint, score: str | None, decimal: str | None) -> None:
        self._rule, self._fit = point.rule, ScoreFit(point)
        self._score, self._decimal = score or point.rule.score, decimal
        self._lock = threading.Lock()
        self.rows: Counter[Verdict] = Counter()
        # The scored rows of each segment.
        self._segments: Counter[str] = Counter()

    @property
    def columns(self) -> list[str]:
        """Those that the rule reads."""
        rule = self._rule
        segment = [rule.segment] if rule.segment and rule.segments else []
        return [self._score, *(rule.own_score[0] or PLAIN).class_columns, *rule.amounts, *segment]

    def outputs(self, table: Table) -> pa.Array:
        """The column that production adds."""
        return from_codes(self.verdicts(table), self._rule.outputs)

    def verdicts(self, table: Table) -> Ints:
        rule, decimal = self._rule, self._decimal
        scores = read_scores(table, self._score, rule.own_score[0], decimal=decimal)
        amounts = {name: read_scores(table, name, decimal=decimal) for name in rule.amounts}
        self._fit.add(scores)
        segments = read_categories(table, rule.segment or "") if rule.segments else None
        verdicts = rule.apply(scores, segments, amounts=amounts)
        rows = {verdict: int(np.count_nonzero(verdicts == verdict.value)) for verdict in Verdict}
        sizes: dict[str, int] = {}
        if segments is not None:
            scored = np.bincount(segments.codes[verdicts != Verdict.NO_SCORE.value]).tolist()
            sizes = {name: size for name, size in zip(segments.names, scored, strict=False) if size}
        with self._lock:
            self.rows.update(rows)
            self._segments.update(sizes)
        return verdicts

    def check(self, *, force: bool) -> Fallback | None:
        """Refuse rows unlike the saved ones. With segments, say which took the fallback."""
        self._fit.check(force=force)
        if not self._rule.segments:
            return None
        names = sorted(self._segments)
        segments = Categories(np.arange(len(names)), tuple(names))
        check_segments(self._rule, segments, force=force)
        sizes = np.array([self._segments[name] for name in names], np.int64)
        return fallback(self._rule, segments, sizes)


def apply_point(point: SavedPoint, source: object, *, force: bool = False) -> Ints:
    """A `Verdict` for each row of a frame or a file, with the checks of `cutline apply`."""
    application = Application(point, None, point.reading.get("decimal"))
    verdicts = application.verdicts(open_table(source, hashed=False))
    application.check(force=force)
    return verdicts
