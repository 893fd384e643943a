"""How a file was read, and what is in it."""

from collections.abc import Sequence

from dashboard.content.blocks import (
    Block,
    Bullets,
    Column,
    Section,
    Table,
    Text,
    name_column,
    text_row,
)
from metrics_core import ClassPredictions, Predictions, Sweep
from metrics_core import text as show
from metrics_core.data import sweep_of
from metrics_core.provenance import About, Account, Notice


def reading_section(
    about: About, *, has_direction: bool = True, holdout: About | None = None
) -> Section:
    """`holdout` is the reading of a second file."""
    direction = "lower" if about.lower_is_positive else "higher"
    parts = {
        "File": about.file,
        "True label": about.label or "none",
        "Positive class": about.positive if about.has_labels else None,
        "Score" if has_direction else "Prediction": about.score,
        "Direction": f"a {direction} score means positive" if has_direction else None,
        "Weight": about.weight,
        "Count of identical rows": about.count,
        "Segment": about.segment,
        "Date": about.time,
        "Rows kept together by": about.group,
        "Holds only flagged cases": "yes" if about.alert_log else None,
        "Known misses": None if about.known_misses is None else f"{about.known_misses:,}",
    }
    rows = [text_row(name, value) for name, value in parts.items() if value]
    blocks: list[Block] = [Table([name_column("Part"), name_column("Read as")], rows)]
    blocks += [Bullets(about.notes)] if about.notes else []
    blocks.append(_account_table(about.account, "What became of the rows"))
    if holdout is not None:
        blocks.append(_account_table(holdout.account, "In the held-out file"))
    return Section("How the file was read", blocks)


def _account_table(account: Account, title: str) -> Table:
    held = account.held_out
    sizes = {"Used to choose" if held else "Used": account.used}
    sizes |= {"Held out": held} if held else {}
    sizes |= {f"Left out: rows {part.why}": part.rows for part in account.left_out}
    sizes["All rows read"] = account.in_file
    rows = [text_row(name, f"{size:,}") for name, size in sizes.items()]
    return Table([name_column(title), Column("Rows")], rows)


def balance_section(data: Predictions | Sweep | ClassPredictions) -> Section | None:
    if isinstance(data, ClassPredictions) or not data.about.has_labels:
        return None
    sweep = sweep_of(data)
    about, out = sweep.about, sweep.about.excluded
    classes = (
        (f"{about.positive} (positive)", sweep.positive_rows, out.positive),
        (f"{about.negative} (negative)", sweep.negative_rows, out.negative),
    )
    rows = [
        text_row(name, f"{used:,}", show.share(used / sweep.rows), f"{left:,}")
        for name, used, left in classes
    ]
    if out.unlabelled:
        rows.append(text_row("No label", "0", "–", f"{out.unlabelled:,}"))
    columns = [
        name_column("Class"),
        *map(Column, ("Rows used", "Share", "Left out for a missing value")),
    ]
    return Section("Class balance", [Table(columns, rows)])


def checks_section(warnings: Sequence[Notice]) -> Section:
    fine = Text(
        "Nothing stands out. Cutline looks for scores that point the wrong way, suspiciously "
        "perfect separation, too few cases, heavy ties and repeated ids."
    )
    return Section("Checks", [Text(warning.message, "warning") for warning in warnings] or [fine])
