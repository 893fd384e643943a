"""The report: one file that works offline, and holds counts but never a row."""

import base64
import gzip
from collections.abc import Sequence
from functools import cache
from typing import Any

from dashboard.analysis.analysis import Analysis
from dashboard.content import classes, compare, memo, outlook, sensitivity, trust
from dashboard.content.blocks import Block, Bullets, Code, Section, Text
from dashboard.content.editable_costs import editable_costs
from dashboard.content.figures import metric_help
from dashboard.content.threshold_table import segment_sections
from dashboard.reports import production
from dashboard.reports.command import command
from dashboard.web.explorer import build_explorer, position, slider_threshold
from dashboard.web.render import EXPLORER_SCRIPTS, assets, plotly_script, render
from metrics_core import ClassPredictions, automation, evaluate_classes


def report(
    analysis: Analysis, *, step: float | None = None, every: bool = False, prints: bool = False
) -> str:
    """With `prints`, it opens the browser's print dialog once its charts are drawn."""
    rest = [
        *([] if analysis.has_slider else segment_sections(analysis, step=step, every=every)),
        *details(analysis),
        Section("Caveats", [Bullets(memo.caveats(analysis))]),
        memo.glossary(),
        Section("For the engineer", rule_code(analysis), is_folded=True),
    ]
    parts = _explorer_parts(analysis, step, every) if analysis.has_slider else {"start": {}}
    parts["start"]["print"] = prints
    return page(memo.title(analysis), memo.memo(analysis), rest, **parts)


def _explorer_parts(analysis: Analysis, step: float | None, every: bool) -> dict[str, Any]:
    editable, chosen = editable_costs(analysis), [slider_threshold(analysis)]
    costs = [each.name for each in editable.inputs] if editable else []
    fixed = "The costs are fixed here: this choice cannot be made again from counts alone."
    return {
        "start": {
            "position": position(analysis),
            "command": command(analysis, without=["threshold", "review_threshold", *costs]),
        },
        "analysis": analysis,
        "explorer": build_explorer(
            analysis, listed_too=chosen, step=step, every=every, editable=editable
        ),
        "editable": editable,
        "fixed_costs": "" if analysis.goal.costs is None else fixed,
        "help": metric_help,
    }


def details(analysis: Analysis) -> list[Block]:
    return [
        *(
            [sensitivity.sensitivity_section(analysis)]
            if analysis.goal.costs and analysis.hull
            else []
        ),
        Section(
            "Gains, lift and net benefit", [sensitivity.gains_charts(analysis)], is_folded=True
        ),
        Section(
            "Will it hold?",
            [Text(outlook.verdict(analysis), "lead"), *trust.trust_sections(analysis)],
        ),
        *compare.compare_sections(analysis),
    ]


def rule_code(analysis: Analysis) -> list[Code]:
    return [
        *production.blocks(analysis.decision, analysis.settings.dialect),
        Code("The command that repeats this analysis", command(analysis), "bash"),
    ]


def class_report(
    data: ClassPredictions, accuracy: str | None = None, title: str | None = None, seed: int = 0
) -> str:
    """For more than two classes, or for hard predictions."""
    found = evaluate_classes(data, seed=seed)
    warnings = [Text(warning.message, "warning") for warning in found.warnings]
    rest = classes.class_sections(found)
    if data.has_confidence:
        rest.append(
            Section(classes.AUTOMATION, classes.automation_blocks(automation(data), accuracy))
        )
    return page(title or classes.TITLE, [*classes.class_headline(found), *warnings], rest)


def page(title: str, opening: Sequence[Block], rest: Sequence[Block], **parts: Any) -> str:
    """A report with any content. `parts` adds the explorer."""
    return render(
        "report.html",
        title=title,
        memo=opening,
        rest=rest,
        css=assets("style.css", "ranges.css", "report.css"),
        js=assets(*EXPLORER_SCRIPTS, "report.js"),
        plotly=_packed_plotly(),
        **{"explorer": None, "start": {}} | parts,
    )


@cache
def _packed_plotly() -> str:
    return base64.b64encode(gzip.compress(plotly_script().read_bytes(), 4, mtime=0)).decode()
