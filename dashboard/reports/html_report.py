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
from dashboard.reports import snippets
from dashboard.web.explorer import build_explorer, position, slider_threshold
from dashboard.web.render import EXPLORER_SCRIPTS, assets, plotly_script, render
from metrics_core import ClassPredictions, automation, evaluate_classes


def report(
    analysis: Analysis, *, step: float | None = None, every: bool = False, prints: bool = False
) -> str:
    """With `prints`, it opens the browser's print dialog once its charts are drawn."""
    editable = editable_costs(analysis)
    chosen = [slider_threshold(analysis)]
    explorer = build_explorer(
        analysis, listed_too=chosen, step=step, every=every, editable=editable
    )
    moved = [
        "threshold",
        "review_threshold",
        *(i.name for i in (editable.inputs if editable else ())),
    ]
    fixed = (
        ""
        if analysis.goal.costs is None
        else (
            "The costs are fixed here, because this goal cannot be worked out again from "
            "counts alone."
        )
    )
    return page(
        memo.title(analysis),
        memo.memo(analysis),
        [
            *details(analysis),
            Section("Caveats", [Bullets(memo.caveats(analysis))]),
            memo.glossary(),
            Section("For the engineer", rule_code(analysis), is_folded=True),
        ],
        start={
            "position": position(analysis),
            "command": snippets.command(analysis, without=moved),
            "print": prints,
        },
        analysis=analysis,
        explorer=explorer,
        editable=editable,
        fixed_costs=fixed,
        help=metric_help,
    )


def details(analysis: Analysis) -> list[Block]:
    return [
        *([sensitivity.sensitivity_section(analysis)] if analysis.hull else []),
        Section(
            "Gains, lift and net benefit", [sensitivity.gains_charts(analysis)], is_folded=True
        ),
        Section(
            "Will it hold?", [Text(outlook.verdict(analysis)), *trust.trust_sections(analysis)]
        ),
        *compare.compare_sections(analysis),
    ]


def rule_code(analysis: Analysis) -> list[Code]:
    rule = analysis.decision.rule
    return [
        Code("The rule in SQL", snippets.sql(rule), "sql"),
        Code("The rule in Python", snippets.python(rule), "python"),
        Code("The command that repeats this analysis", snippets.command(analysis), "bash"),
    ]


def class_report(
    data: ClassPredictions, accuracy: str | None = None, title: str | None = None
) -> str:
    """For more than two classes, or for hard predictions."""
    found = evaluate_classes(data)
    warnings = [Text(warning.message, "warning") for warning in found.warnings]
    rest = classes.class_sections(found)
    if data.probabilities is not None:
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
        css=assets("style.css", "report.css"),
        js=assets(*EXPLORER_SCRIPTS, "report.js"),
        plotly=_packed_plotly(),
        **{"explorer": None, "start": {}} | parts,
    )


@cache
def _packed_plotly() -> str:
    return base64.b64encode(gzip.compress(plotly_script().read_bytes(), 4, mtime=0)).decode()
