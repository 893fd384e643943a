"""From Parquet files that are too large for memory to their sweep."""

from contextlib import suppress
from dataclasses import replace
from functools import partial

from metrics_core.combinations import Feature, refuse_conflicts
from metrics_core.counting.sweep import Sweep
from metrics_core.engines.block_rows import BlockReader
from metrics_core.engines.blocks import Block
from metrics_core.engines.copies import find_copies
from metrics_core.engines.dataset import Dataset
from metrics_core.engines.proposal import Proposal, propose
from metrics_core.engines.scanning import ParquetEngine
from metrics_core.engines.selected import sweep_of_engine
from metrics_core.engines.values import UnseenValue, Values
from metrics_core.errors import InputError
from metrics_core.provenance.options import Needs, ReadOptions
from metrics_core.reading import Table
from metrics_core.reading.formats.sources import Progress


def count_on_disk(
    whole: Table, sample: Table, options: ReadOptions, max_steps: int, progress: Progress | None
) -> Sweep:
    refuse_conflicts({Feature.ON_DISK: True} | options.declared_features)
    dataset = whole.source
    assert isinstance(dataset, Dataset)

    def counted(proposal: Proposal) -> Sweep:
        about, amounts, labels, splits = proposal
        reader = BlockReader(about, options, amounts, (), labels, splits)
        reader = replace(reader, about=replace(about, copies=find_copies(dataset, sample, reader)))
        cells = sample.head(dataset.rows).select(reader.columns(sample)).combine_chunks()
        block = Block(cells.to_batches()[0], range(len(cells)), sample)
        every = tuple((name, side) for name in amounts for side in (True, False))

        def surveyed(needs: Needs, progress: Progress | None = None) -> ParquetEngine:
            own = replace(reader, needs=tuple(need for need in needs if need in every))
            return ParquetEngine(whole, block, own, max_steps, progress)

        # Without labels, only a goal by value needs the costs.
        needs = options.needs if about.has_labels else ()
        engine = surveyed(needs or every, progress)
        return sweep_of_engine(engine, surveyed, max_steps, knows_needs=bool(needs))

    # The sample usually holds every label, which saves a pass over the files to find them.
    likely = None
    with suppress(InputError):
        likely = propose(sample, options, dataset.rows, partial(Values.in_sample, sample))
    if likely is not None and likely.about.has_labels:
        with suppress(UnseenValue):
            return counted(likely)
    return counted(propose(sample, options, dataset.rows, partial(Values.in_all, whole)))
