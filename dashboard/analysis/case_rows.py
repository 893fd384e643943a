"""The rows behind a cell of the matrix, or behind a change from today's rule."""

from dashboard.analysis.analysis import Analysis
from metrics_core import InputError, NoLabels, Predictions
from metrics_core.arrays import Ints
from metrics_core.counting import Cell
from metrics_core.decisions import Baseline, Side, swapped_rows
from metrics_core.rules import rows_in_cell


def rows_behind(analysis: Analysis, cell: Cell | Side) -> Ints:
    """Their positions in the file, or in the holdout file where there is one."""
    if not analysis.words.has_labels:
        raise NoLabels(
            "With no labels no row is caught or missed. To mark the flagged ones, save the "
            "operating point and use `cutline apply`."
        )
    if not isinstance(analysis.reported, Predictions) or analysis.reported.repeats is not None:
        raise InputError(
            "Only the counts of these data are held, so there are no rows to show. To mark each "
            "row, save the operating point and use `cutline apply`."
        )
    if cell == "added" or cell == "dropped":
        if analysis.reported_on.baseline is not Baseline.TODAY:
            raise InputError("The rows that change sides need today's rule. Give --current.")
        return swapped_rows(analysis.reported, analysis.goal, analysis.decision.rule, cell)
    return rows_in_cell(analysis.reported, analysis.decision.rule, cell)
