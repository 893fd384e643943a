"""Files, and how they were asked to be read, as data to analyse."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any

from metrics_core import (
    ClassPredictions,
    Goal,
    InputError,
    NeedsChoice,
    NoLabels,
    Predictions,
    Sweep,
    engines,
)
from metrics_core.combinations import Feature, refuse_conflicts
from metrics_core.decisions import refuse_overlap
from metrics_core.errors import quoted
from metrics_core.goals import needs_of
from metrics_core.options import NO_COLUMN
from metrics_core.reading import (
    ReadOptions,
    Table,
    interpret,
    join_tables,
    open_table,
    sheet_of_each,
)

Loaded = Predictions | ClassPredictions | Sweep
Progress = Callable[[float], None]
# A path, or an upload's name and bytes.
File = str | tuple[str, bytes]

READ_OPTIONS = tuple(option.name for option in fields(ReadOptions))


@dataclass(frozen=True, eq=False)
class Opened:
    """One table from one or more files. For a data set too large to hold, it is a sample."""

    table: Table
    names: tuple[str, ...]
    dataset: str | None = None
    # Each workbook's sheets, by its name.
    sheets: Mapping[str, tuple[str, ...]] = field(default_factory=dict)

    @property
    def paths(self) -> set[Path]:
        files = engines.find_files(self.dataset) if self.dataset else map(Path, self.names)
        return {file.resolve() for file in files}

    def read(self, options: ReadOptions, progress: Progress | None = None) -> Loaded:
        if self.dataset is not None:
            return engines.open_parquet(self.dataset, options, progress)
        self.table.progress = progress
        try:
            return interpret(self.table, options)
        finally:
            self.table.progress = None


@dataclass(frozen=True, eq=False)
class Source:
    data: Loaded
    holdout: Predictions | Sweep | None = None


class NeedsSheet(NeedsChoice):
    """Which sheet of `file`, one of the names in `Opened.names`, holds the data."""

    def __init__(self, question: str, candidates: Sequence[str], file: str) -> None:
        super().__init__(question, "sheet", candidates)
        self.file = file


def open_files(
    files: Sequence[File],
    reading: Mapping[str, Any],
    progress: Progress | None = None,
    sheets: Mapping[str, str | None] | None = None,
    *,
    hashed: bool = True,
) -> Opened:
    """`sheets` gives a workbook, by name, its own sheet in place of the reading's."""
    names = tuple(file if isinstance(file, str) else file[0] for file in files)
    if len(files) == 1 and isinstance(files[0], str) and engines.is_dataset(files[0]):
        return Opened(engines.sample_table(files[0]), names, files[0])
    if folders := [file for file in files if isinstance(file, str) and Path(file).is_dir()]:
        raise InputError(
            f'"{folders[0]}" is a folder, and a folder is read on its own. For several, name the '
            "folder that holds them, or put a glob in quotes: 'scores/month=2026-*'."
        )
    tables, usual = [], sheet_of_each(reading.get("sheet"), len(files))
    for file, name, sheet in zip(files, names, usual, strict=True):
        source, given = (file, None) if isinstance(file, str) else (file[1], name)
        try:
            own = (sheets or {}).get(name, sheet)
            tables.append(
                open_table(source, name=given, sheet=own, progress=progress, hashed=hashed)
            )
        except NeedsChoice as choice:
            if choice.option != "sheet":
                raise
            raise NeedsSheet(choice.question, choice.candidates, name) from None
    found = {name: table.sheets for name, table in zip(names, tables, strict=True) if table.sheets}
    return Opened(join_tables(tables, reading.get("id")), names, sheets=found)


def read_options(reading: Mapping[str, Any], goal: Goal) -> ReadOptions:
    """What the user asked for, and the columns that the goal names."""
    given = {name: value for name, value in reading.items() if name in READ_OPTIONS}
    return replace(
        ReadOptions(**given),
        amounts=goal.columns,
        needs=needs_of(goal),
        current=goal.current_column,
    )


def read_source(
    opened: Opened,
    holdout: Opened | None,
    options: ReadOptions,
    progress: Progress | None = None,
) -> Source:
    data = opened.read(options, progress)
    if holdout is None:
        return Source(data)
    about = with_scores(data).about
    refuse_conflicts({Feature.HOLDOUT: True} | options.declared_features)
    if about.sha256 is not None and about.sha256 == holdout.table.sha256:
        raise InputError("The holdout is the same file as the data, so it tests nothing.")
    # Only a folder or a glob can hold part of the other. Two uploads may merely share a name.
    if (opened.dataset or holdout.dataset) and (shared := opened.paths & holdout.paths):
        raise InputError(
            f'"{min(shared)}" is in both the data and the holdout, so its rows would choose the '
            "threshold that they test. Name separate files, or use --split or --split-date."
        )
    # The second file is read exactly as the first one was.
    same = replace(
        options,
        label=about.label or NO_COLUMN,
        labels_may_be_late=False,
        positive=about.positive,
        score=about.score,
        conversion=about.conversion,
    )
    held = with_scores(holdout.read(same, progress))
    if about.has_labels and not held.about.has_labels:
        raise NoLabels(
            f'The holdout has no labels in "{about.label}", so it tests nothing. Add them.'
        )
    from metrics_core.saved import refuse_stray_labels

    refuse_stray_labels(held, about.positive, about.negative)
    if isinstance(data, Predictions) and isinstance(held, Predictions):
        refuse_overlap(data.sweep, held.sweep)
    return Source(data, held)


def with_scores(data: Loaded) -> Predictions | Sweep:
    """The data, where it has the two classes and the score that a threshold needs."""
    if not isinstance(data, ClassPredictions):
        return data
    if data.probabilities is not None:
        raise InputError(
            f"This file has {len(data.classes)} classes ({quoted(data.classes)}). Name one with "
            "--positive to set it against the rest, or see them all with `cutline evaluate`."
        )
    if data.confidence is not None:
        raise InputError(
            "This file has a predicted class and its confidence, but no score for one class. For "
            "a confidence threshold, use `cutline evaluate --accuracy 95%`."
        )
    raise InputError(
        "This file has only hard predictions and no scores, so there is no threshold to choose. "
        "Export the model's probabilities, or see the confusion matrix with `cutline evaluate`."
    )
