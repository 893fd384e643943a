"""`cutline evaluate` and `cutline compare`."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from dashboard.analysis.analysis import Analysis
from dashboard.analysis.choosing import analyse
from dashboard.cli import terminal
from dashboard.cli.deciding import save
from dashboard.cli.loading import Request
from dashboard.content import classes, decide, trust
from dashboard.content.assumptions import reading_line
from dashboard.content.blocks import Block, Column, Section, Table, Text, name_column, text_row
from dashboard.content.field import field_sections, separation_line
from dashboard.content.models import models_section
from dashboard.content.threshold_table import table_blocks
from dashboard.reports.exports import check_outputs
from metrics_core import ClassPredictions, Goal, InputError
from metrics_core import text as show
from metrics_core.comparison import ModelResult
from metrics_core.counting import CELLS, Interval
from metrics_core.decisions import data_warnings
from metrics_core.language import msg
from metrics_core.options import Settings
from metrics_core.provenance import About, Notice
from metrics_core.saved import (
    Json,
    Workload,
    about_json,
    areas_json,
    data_json,
    operating_point,
    to_json,
)

_SUFFIXES = (".json", ".html")


def _present(
    title: str,
    found: tuple[Json, Sequence[Block]],
    about: About,
    warnings: Sequence[Notice],
    out: Sequence[Path],
    as_json: bool,
    settings: Settings,
) -> None:
    values, blocks = found
    text = to_json(values | {"warnings": [asdict(warning) for warning in warnings]}).encode()

    def page() -> bytes:
        from dashboard.reports.html_report import page

        return page(
            title,
            [*blocks, *(Text(w.message, "warning") for w in warnings)],
            [],
            settings.report_voice,
        ).encode()

    save({path: text if path.suffix.lower() == ".json" else page() for path in out})
    terminal.warn(about, warnings, settings.voice)
    if as_json:
        terminal.write_bytes(text)
    else:
        terminal.print_blocks(blocks, settings.voice)


def evaluate(
    files: tuple[str, ...], out: tuple[Path, ...], as_json: bool, accuracy: str | None, **given: Any
) -> None:
    check_outputs(out, _SUFFIXES)
    request = Request.of(given)
    source, _ = request.load(files, out)
    if isinstance(source.data, ClassPredictions):
        found, warnings = _classes(source.data, accuracy, request.settings.seed)
    else:
        if accuracy:
            raise InputError(
                "--accuracy is for several classes, with their probabilities or a confidence."
            )
        analysis = analyse(source, Goal(), request.settings)
        found, warnings = _scores(analysis), data_warnings(analysis.sweep)
    if given["segment"] or given["time"]:
        terminal.tell(
            "Note: segments and periods are measured at a threshold: see `cutline choose`."
        )
    _present(classes.TITLE, found, source.data.about, warnings, out, as_json, request.settings)


def _scores(analysis: Analysis) -> tuple[Json, list[Block]]:
    if not analysis.words.has_labels:
        return _scores_alone(analysis)
    sweep, settings, calibration = analysis.sweep, analysis.settings, analysis.calibration
    partial = sweep.partial_auc(settings.max_fpr, settings.min_fpr)
    metrics = areas_json(sweep) | {
        "gini": sweep.gini,
        "ks": sweep.ks,
        "eer": sweep.eer,
        "prevalence": sweep.nothing.counts.prevalence,
        "partial_auc": partial.area,
        "partial_auc_standardized": partial.standardized,
    }
    if calibration:
        metrics |= {"brier": calibration.brier, "log_loss": calibration.log_loss}
    intervals = {name: analysis.intervals[name] for name in metrics if name in analysis.intervals}
    if "roc_auc" in intervals:
        intervals["gini"] = Interval(*(2 * end - 1 for end in intervals["roc_auc"]))
    values = {"data": data_json(sweep), "metrics": metrics, "intervals": intervals}
    if sweep.bounds:
        values["bounds"] = sweep.bounds
    blocks: list[Block] = [
        Text(decide.ranking_line(analysis), "lead"),
        Text(reading_line(sweep), "note"),
    ]
    if not sweep.about.alert_log:
        blocks += [Text(separation_line(sweep)), Text(trust.partial_auc_line(analysis))]
    blocks.append(Section(msg("Baselines"), [decide.baseline_table(analysis, with_chosen=False)]))
    if "score_bands" in analysis.words.field.adds:
        blocks += field_sections(analysis)
    if section := trust.calibration_section(calibration):
        blocks.append(section)
    return values, blocks


def _scores_alone(analysis: Analysis) -> tuple[Json, list[Block]]:
    sweep = analysis.sweep
    quantiles = Workload(sweep).quantiles()
    rows = [
        text_row(show.share(float(level)), f"{score:.4g}") for level, score in quantiles.items()
    ]
    spread = Table([name_column(msg("Share of the rows below")), Column(msg("Score"))], rows)
    return {"data": data_json(sweep), "metrics": areas_json(sweep), "quantiles": quantiles}, [
        Text(decide.ranking_line(analysis), "lead"),
        Text(reading_line(sweep), "note"),
        Section(msg("Where the scores lie"), [spread]),
        Section(msg("Threshold table"), table_blocks(analysis, analysis.tables())),
    ]


def _classes(
    data: ClassPredictions, accuracy: str | None, seed: int
) -> tuple[tuple[Json, list[Block]], tuple[Notice, ...]]:
    from metrics_core import automation, evaluate_classes

    report = evaluate_classes(data, seed=seed)
    counts, warnings = report.per_class, report.warnings
    values: Json = {
        "data": about_json(data.about) | {"rows": report.rows, "classes": report.classes},
        "metrics": report.metrics,
        "intervals": report.intervals,
        "matrix": report.matrix,
        "classes": {
            name: {"support": report.support[i]}
            | {metric: counts[i].metric(metric) for metric in ("precision", "recall", "f1")}
            for i, name in enumerate(report.classes)
        },
        "left_out": report.left_out,
    }
    if len(report.classes) == 2 and data.about.positive in report.classes:
        own = counts[report.classes.index(data.about.positive)]
        values["data"]["positives"] = own.positives
        values["counts"] = {cell: getattr(own, cell) for cell in CELLS}
        values["metrics"] |= {name: own.metric(name) for name in ("precision", "recall", "f1")}
    blocks = [*classes.class_headline(report), *classes.class_sections(report)]
    if not data.has_confidence:
        warnings += (Notice("no_scores", classes.NO_SCORES),)
    if data.has_confidence or accuracy:
        automatic = automation(data)
        values["automation"] = (
            asdict(automatic.for_accuracy(accuracy)) if accuracy else automatic.table()
        )
        blocks.append(Section(classes.AUTOMATION, classes.automation_blocks(automatic, accuracy)))
    return (values, blocks), warnings


def compare(files: tuple[str, ...], out: tuple[Path, ...], as_json: bool, **given: Any) -> None:
    request = Request.of(given)
    if "rivals" not in request.reading:
        found = request.opened(files).table.number_columns()
        likely = f" The columns with numbers are {', '.join(found[:12])}." if found else ""
        raise InputError(f"Name the models to compare: --score A --score B.{likely}")
    check_outputs(out, _SUFFIXES)
    analysis = analyse(request.load(files, out)[0], request.goal, request.settings)
    models, section = analysis.models, models_section(analysis)
    if isinstance(models, str) or models is None or section is None:
        raise InputError(models if isinstance(models, str) else "There is only one model.")
    values: Json = {
        "data": data_json(analysis.sweep),
        "goal": request.goal.given,
        "verdict": models.verdict,
        "models": {model.name: _model_json(model) for model in models.models},
        "held_out": models.held_out,
        "left_out": models.left_out,
        "unclear_direction": models.unclear_direction,
        "pairs": [asdict(pair) for pair in models.pairs],
        "winners": [winner._asdict() for winner in models.winners],
    }
    blocks: list[Block] = [Text(reading_line(analysis.sweep), "note"), section]
    title = request.settings.title or msg("Which model is better?")
    _present(
        title,
        (values, blocks),
        analysis.sweep.about,
        data_warnings(analysis.sweep),
        out,
        as_json,
        request.settings,
    )
    if request.goal.objective and not any(model.decision for model in models.models):
        terminal.fail("No model can meet the goal.", 1)


def _model_json(model: ModelResult) -> Json:
    found: Json = {"metrics": areas_json(model.sweep)}
    found |= operating_point(model.decision) if model.decision else {"reason": model.reason}
    found["intervals"] = {"roc_auc": model.auc_interval}
    if model.holdout_sweep is not None:
        held = found.setdefault("holdout", {"metrics": areas_json(model.holdout_sweep)})
        held["intervals"] = {"roc_auc": model.holdout_auc_interval}
    return found
