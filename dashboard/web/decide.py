"""The answer and its explorer, as the Decide page and a notebook both show them."""

from collections.abc import Sequence
from typing import Any

from dashboard.analysis.analysis import Analysis
from dashboard.content import decide, sensitivity
from dashboard.content.assumptions import reading_line
from dashboard.content.blocks import Block, Section, Text
from dashboard.content.figures import metric_help
from dashboard.content.threshold_table import segment_rule_table
from dashboard.content.value import value_blocks
from dashboard.web.explorer import Explorer, offers
from dashboard.web.render import render
from metrics_core.language import joined


def decide_html(
    template: str,
    analysis: Analysis,
    stops: Explorer,
    asks: str,
    shown_elsewhere: Sequence[str] = (),
    **more: Any,
) -> str:
    """`template` is decide.html or one that extends it, and `asks` says how to give a goal.

    `shown_elsewhere` holds the codes of warnings to leave out.
    """
    failure = analysis.base.failure
    # The range is for one threshold, so a band has none.
    good_range = "" if analysis.words.has_band else sensitivity.good_range_line(analysis)
    return render(
        template,
        analysis.settings.voice,
        analysis=analysis,
        explorer=stops,
        help=metric_help,
        warnings=[
            failure.reason if w.code == "goal_not_met" and failure else w.message
            for w in analysis.base.warnings
            if not w.code.endswith("requirement_not_met") and w.code not in shown_elsewhere
        ],
        offers=offers(analysis),
        good_range=good_range if analysis.goal.objective else asks,
        reading=reading_line(analysis.sweep),
        which_rows=decide.which_rows(analysis),
        baselines=decide.baseline_table(analysis, with_chosen=False),
        ranking=decide.ranking_line(analysis),
        **more,
    )


def segment_blocks(
    analysis: Analysis, sections: Sequence[Block], lines: Sequence[str]
) -> list[Block | None]:
    """In the slider's place, where each segment has a threshold of its own."""
    charts, tables = sections
    return [
        Text(decide.sentence(analysis), "lead"),
        *(Text(warning.message, "warning") for warning in analysis.warnings),
        segment_rule_table(analysis),
        *value_blocks(analysis),
        Text(joined(lines)),
        charts,
        Text(joined([reading_line(analysis.sweep), decide.which_rows(analysis)]), "note"),
        Section("Against the alternatives", [decide.baseline_table(analysis)]),
        tables,
    ]
