"""The report: one file that works offline, and holds counts but never a row."""

import base64
from collections.abc import Sequence
from typing import Any

from dashboard.analysis.analysis import Analysis
from dashboard.content import classes, decide, memo, report_body
from dashboard.content.appendix import details, folded
from dashboard.content.blocks import Block, Code, Section, Text
from dashboard.content.figures import metric_help
from dashboard.content.options import CARDS
from dashboard.content.threshold_table import segment_sections
from dashboard.content.value import meaning_line, value_blocks, weighing_line
from dashboard.reports import production
from dashboard.reports.command import command
from dashboard.web.brief import build_brief
from dashboard.web.explorer import position
from dashboard.web.render import EXPLORER_SCRIPTS, assets, packed_plotly, render, scripts
from metrics_core import ClassPredictions, automation, evaluate_classes
from metrics_core.decisions import LONGEST
from metrics_core.language import Voice
from metrics_core.options import Settings
from metrics_core.saved import point_for_reply


def report(
    analysis: Analysis, *, step: float | None = None, every: bool = False, prints: bool = False
) -> str:
    """With `prints`, it opens the browser's print dialog once its charts are drawn."""
    brief = build_brief(analysis, step=step, every=every)
    drawn = [chart.title for chart in brief.explorer.charts] if brief.explorer else []
    segments = [] if brief.explorer else segment_sections(analysis, step=step, every=every)
    point = point_for_reply(analysis.decision, analysis.settings.given)
    start = {"brief": brief.data, "point": point, "print": prints}
    return _document(
        "brief.html",
        analysis.settings.report_voice,
        start | {"position": position(analysis) if brief.explorer else None},
        title=memo.title(analysis),
        analysis=analysis,
        brief=brief,
        in_full=decide.sentence(analysis),
        cards=CARDS,
        longest=LONGEST,
        weighing=weighing_line(analysis),
        meaning=meaning_line(analysis),
        by_value=value_blocks(analysis),
        rule=report_body.rule_blocks(analysis),
        field=report_body.wording_sections(
            analysis, brief.explorer.thresholds if brief.explorer else None
        ),
        assumptions=report_body.assumptions(analysis),
        appendix=folded([*segments, *details(analysis)], drawn),
        engineer=Section("For the engineer", rule_code(analysis), is_folded=True),
        glossary=folded([memo.glossary(analysis.words)]),
        help=metric_help,
    )


def rule_code(analysis: Analysis) -> list[Code]:
    return [
        *production.blocks(analysis.decision, analysis.settings.dialect),
        Code("The command that repeats this analysis", command(analysis), "bash"),
    ]


def class_report(
    data: ClassPredictions, accuracy: str | None = None, settings: Settings | None = None
) -> str:
    """For more than two classes, or for hard predictions."""
    settings = settings or Settings()
    found = evaluate_classes(data, seed=settings.seed)
    warnings = [Text(warning.message, "warning") for warning in found.warnings]
    rest = classes.class_sections(found)
    if data.has_confidence:
        rest.append(
            Section(classes.AUTOMATION, classes.automation_blocks(automation(data), accuracy))
        )
    return page(
        settings.title or classes.TITLE,
        [*classes.class_headline(found), *warnings],
        rest,
        Voice(language=settings.report_voice.language),
    )


def page(title: str, opening: Sequence[Block], rest: Sequence[Block], voice: Voice) -> str:
    """A plain report with any content."""
    return _document("report.html", voice, {}, title=title, opening=opening, rest=rest)


def _document(template: str, voice: Voice, start: dict[str, Any], **values: Any) -> str:
    return render(
        template,
        voice,
        start=start,
        css=assets("style.css", "ranges.css", "report.css", "brief.css"),
        js=scripts(voice, *EXPLORER_SCRIPTS, "brief.js", "reply.js", "report.js"),
        plotly=base64.b64encode(packed_plotly()).decode(),
        **values,
    )
