"""What follows a report's first screen: the rule in detail, and what it rests on."""

from dataclasses import dataclass
from typing import Literal

from dashboard.analysis.analysis import Analysis
from dashboard.content import decide, memo, outlook
from dashboard.content.blocks import Block, Section
from dashboard.content.field import field_sections
from dashboard.content.sensitivity import good_range_line
from dashboard.content.threshold_table import segment_rule_table
from dashboard.content.today import swaps_line
from metrics_core import text as show
from metrics_core.arrays import Floats
from metrics_core.decisions import data_warnings
from metrics_core.language import joined, msg
from metrics_core.provenance import Notice

# The first screen says these in full.
_SAID = ("requirement_not_met", "holdout_requirement_not_met")


@dataclass(frozen=True)
class Assumption:
    label: str
    text: str
    # Some hold only at the analyst's rule and costs, and some only once the reader has left them.
    whose: Literal["", "analysts", "readers"] = ""
    # Whether the script puts the reader's likely range before it.
    has_range: bool = False


def rule_blocks(analysis: Analysis) -> list[Block]:
    """For a rule with a threshold for each segment."""
    thresholds = segment_rule_table(analysis)
    return [Section(msg("Thresholds by segment"), [thresholds])] if thresholds else []


def wording_sections(analysis: Analysis, stops: Floats | None) -> list[tuple[Section, bool]]:
    """What the wording adds, and whether it stays at the analyst's rule when the slider moves."""
    if analysis.words.has_band or analysis.is_grouped:
        # Their figures and ranges cannot be looked up by one stop.
        stops = None
    sections = zip(field_sections(analysis, stops), analysis.words.field.adds, strict=False)
    return [(section, stops is None and name != "score_bands") for section, name in sections]


def assumptions(analysis: Analysis) -> list[Assumption]:
    decline = joined(warning.message for warning in analysis.time_warnings)
    verdict = outlook.verdict(analysis)
    untested = msg("What to expect on new data was worked out for the analyst's choice only.")
    if analysis.goal.confidence:
        untested = msg("The guarantee covers only the analyst's recommendation, not your choice.")
    today = joined([decide.change_from_today(analysis), swaps_line(analysis)])
    # A reply may have changed the analyst's costs.
    goal = msg("The goal") if analysis.decision.choice else msg("The analyst's goal")
    found = [
        Assumption(msg("Who chose"), memo.choice_line(analysis), "analysts"),
        Assumption(goal, memo.goal_line(analysis)),
        Assumption(msg("Data"), joined([*memo.data_lines(analysis), decide.which_rows(analysis)])),
        Assumption(msg("What changes"), today, "analysts"),
        Assumption(msg("Will it hold?"), joined([verdict, good_range_line(analysis)]), "analysts"),
        Assumption(
            msg("Will it hold?"),
            joined([untested, outlook.training_answer(analysis)]),
            "readers",
            has_range=True,
        ),
        Assumption(msg("At the analyst's threshold"), decline, "readers"),
        Assumption(msg("Caveats"), _caveats(analysis, _said(analysis, verdict)), "analysts"),
        Assumption(msg("Caveats"), _caveats(analysis, _of_the_rule(analysis)), "readers"),
    ]
    return [each for each in found if each.text]


def _said(analysis: Analysis, verdict: str) -> list[Notice]:
    """The warnings that the first screen or the verdict has given."""
    return [each for each in analysis.warnings if each.code in _SAID or each.message in verdict]


def _of_the_rule(analysis: Analysis) -> list[Notice]:
    """The warnings that are not about the data alone."""
    of_data = data_warnings(analysis.decision.sweep_as_read)
    return [each for each in analysis.warnings if each not in of_data]


def _caveats(analysis: Analysis, without: list[Notice]) -> str:
    left_out = {warning.message for warning in without}
    lines = [line for line in memo.caveats(analysis) if line not in left_out]
    share = analysis.measured.outcome.planned.counts.prevalence
    if share < decide.RARE:
        lines.insert(
            -1,
            msg(
                "Do not judge by accuracy: flagging nothing is right {share} of the time, and "
                "catches none.",
                share=show.share(1 - share),
            ),
        )
    return joined(lines)
