"""Which features cannot be combined, and why. Refusals and the manual both come from this table."""

from collections.abc import Collection, Mapping
from enum import Enum
from itertools import product
from typing import NamedTuple

from metrics_core.errors import InputError
from metrics_core.language import capital, msg


class Feature(Enum):
    """Each value is the feature's name in a sentence."""

    BAND = msg("a review band")
    LIMITED_BAND = msg("a review band with a capacity or a requirement")
    PER_SEGMENT = msg("a threshold per segment")
    LIMITED_SEGMENTS = msg("a threshold per segment with a capacity or a requirement")
    SEGMENT_TRIAL = msg("a trial of thresholds per segment")
    BY_VALUE = msg("ranking by value")
    FIXED_COSTS = msg("a goal with no cost from a column")
    LATE_COST = msg("a cost that is known only afterwards")
    NO_ROWS = msg("a sweep without its rows")
    BY_HAND = msg("a threshold set by hand")
    GUARANTEE = msg("a guarantee")
    PRECISION_GUARANTEE = msg("a guarantee of precision")
    RATE_GUARANTEE = msg("a guarantee of recall or of the false positive rate")
    METRIC_OBJECTIVE = msg("a metric to optimise")
    COST_REQUIREMENT = msg("a requirement on cost")
    REVERSED_REQUIREMENT = msg("a cap on a good thing or a floor on a bad one")
    PROJECTION = msg("a prevalence or a volume")
    PREVALENCE = msg("a true prevalence")
    WEIGHTS = msg("weights")
    GROUPS = msg("rows in groups")
    CURRENT_COLUMN = msg("a column of today's decisions")
    HOLDOUT = msg("held-out rows")
    ALERT_LOG = msg("an alert log")
    NO_LABELS = msg("scores with no labels")
    KNOWN_MISSES = msg("known misses")
    MODELS = msg("a comparison of models")
    COUNTS_FILE = msg("a file of counts")
    CLASSES = msg("an evaluation of predicted classes")
    EVERY_THRESHOLD = msg("a table of every threshold")
    ON_DISK = msg("data too large for memory")
    SUMMARY = msg("too many distinct scores to bring back from an engine")


class Conflict(NamedTuple):
    """None of `these` can be combined with any of `those`."""

    these: tuple[Feature, ...]
    those: tuple[Feature, ...]
    why: str
    remedy: str = msg("Leave one of them out.")


_F = Feature
CONFLICTS = (
    Conflict(
        (_F.BAND,),
        (_F.METRIC_OBJECTIVE, _F.COST_REQUIREMENT),
        msg("a band is chosen by cost, as the cheapest pair of thresholds"),
        msg("Give the costs of a miss and of a false alarm, and no other metric or limit on cost."),
    ),
    Conflict(
        (_F.BAND,),
        (_F.REVERSED_REQUIREMENT,),
        msg("the search for a band needs requirements that a false alarm never helps to meet"),
    ),
    Conflict((_F.PER_SEGMENT,), (_F.BAND,), msg("each segment is searched for one threshold only")),
    Conflict(
        (_F.PER_SEGMENT,),
        (_F.BY_HAND,),
        msg("the goal chooses the threshold of every segment"),
    ),
    Conflict(
        (_F.GUARANTEE,),
        (_F.BAND, _F.PER_SEGMENT),
        msg("a guarantee is proved for one threshold"),
    ),
    Conflict(
        (_F.GUARANTEE,),
        (_F.WEIGHTS,),
        msg("its proof counts rows that each stand for one case"),
        msg("If the column counts identical rows, give it as counts instead (--count)."),
    ),
    Conflict(
        (_F.GUARANTEE,),
        (_F.GROUPS,),
        msg("its proof needs independent rows"),
        msg("Keep one row for each group, or leave out the guarantee."),
    ),
    Conflict(
        (_F.PRECISION_GUARANTEE,),
        (_F.PREVALENCE,),
        msg("precision can be proved only at the file's own prevalence"),
        msg("Guarantee recall and the false positive rate instead: they do not depend on it."),
    ),
    Conflict(
        (_F.RATE_GUARANTEE,),
        (_F.ALERT_LOG,),
        msg("an alert log lacks the cases that were not flagged"),
        msg("From it, only precision can be guaranteed."),
    ),
    Conflict(
        (_F.PROJECTION, _F.PER_SEGMENT, _F.MODELS),
        (_F.ALERT_LOG,),
        msg("an alert log holds only the cases that one model flagged"),
        msg("Use a sample of all cases."),
    ),
    Conflict(
        (_F.BY_VALUE,),
        (_F.FIXED_COSTS,),
        msg("where every row costs the same, it ranks them as the score does"),
        msg("Take a cost from a column, or leave out ranking by value."),
    ),
    Conflict(
        (_F.BY_VALUE,),
        (_F.GUARANTEE,),
        msg("its proof needs a score that was not fitted on the same rows"),
    ),
    Conflict((_F.BY_VALUE,), (_F.BAND,), msg("a review gains another sum than acting does")),
    Conflict(
        (_F.BY_VALUE,),
        (_F.ALERT_LOG,),
        msg("it would flag large amounts at low scores, which an alert log lacks"),
        msg("Use a sample of all cases."),
    ),
    Conflict(
        (_F.BY_VALUE,),
        (_F.LATE_COST,),
        msg("the column is blank or 0 mostly for one class, so it gives the label away"),
        msg("Use an amount that is known for every case when it is decided."),
    ),
    Conflict(
        (_F.BY_VALUE,),
        (_F.NO_ROWS,),
        msg("it needs each row's score and amount, and a sweep holds only their sums"),
        msg("Use a part of the data that fits in memory, or in Python pass from_arrays(...)."),
    ),
    Conflict(
        (_F.MODELS, _F.ALERT_LOG),
        (_F.NO_LABELS,),
        msg("it needs to know which cases are positive"),
        msg("Add the labels, or leave it out."),
    ),
    Conflict(
        (_F.KNOWN_MISSES,),
        (_F.HOLDOUT,),
        msg("the misses cannot be shared between the rows that choose and the rows held out"),
    ),
    Conflict(
        (_F.MODELS,),
        (_F.COUNTS_FILE,),
        msg("a file of counts holds one model"),
        msg("Compare models on the rows themselves."),
    ),
    Conflict(
        (_F.GROUPS, _F.MODELS, _F.CURRENT_COLUMN),
        (_F.ON_DISK,),
        msg("it needs the rows themselves, and only counts come back"),
        msg("Leave it out, or use a part of the data that fits."),
    ),
    Conflict(
        (_F.SEGMENT_TRIAL,),
        (_F.ON_DISK,),
        msg("it compares two rules row by row"),
        msg("Choose with and without --per-segment, and compare the held-out figures."),
    ),
    Conflict(
        (_F.CLASSES,),
        (_F.ON_DISK,),
        msg("such data are counted by score, for one class against the rest"),
        msg("Name a column of scores with --score, and its class with --positive."),
    ),
    Conflict(
        (_F.COUNTS_FILE,),
        (_F.ON_DISK,),
        msg("counts are read into memory"),
        msg("Round the scores to fewer digits when you group them."),
    ),
    Conflict(
        (_F.GUARANTEE, _F.LIMITED_BAND, _F.LIMITED_SEGMENTS, _F.ALERT_LOG, _F.EVERY_THRESHOLD),
        (_F.SUMMARY,),
        msg("it looks at single scores, and neighbouring scores were counted together"),
        msg("Round the scores to fewer digits, or use a sample that fits in memory."),
    ),
)


def refuse_conflicts(features: Mapping[Feature, object] | Collection[Feature]) -> None:
    """Raise for the first conflict.

    Of a mapping, only the features with a true value count, and a text names their column.
    """
    values = features if isinstance(features, Mapping) else dict.fromkeys(features, True)

    def named(feature: Feature) -> str:
        column = values[feature]
        return (
            msg('{feature} ("{column}")', feature=feature.value, column=column)
            if isinstance(column, str)
            else feature.value
        )

    for these, those, why, remedy in CONFLICTS:
        for a, b in product(these, those):
            if values.get(a) and values.get(b):
                both = msg("{one} cannot be combined with {other}", one=named(a), other=named(b))
                refusal = msg("{both}: {why}. {remedy}", both=both, why=why, remedy=remedy)
                raise InputError(capital(refusal))
