"""DER and word errors when the hypothesis's labels are taken at their word, and not mapped."""

from attrib.matching.joins import Joins
from attrib.metrics.der import Der, slice_errors, weighed
from attrib.metrics.measure import Field, Figure, Measure, Needs
from attrib.metrics.word_errors import WordErrors, word_errors


def identification(joins: Joins) -> Der | None:
    if not joins.has_times:
        return None
    return weighed(slice_errors(joins.counted_time, joins.name_mapping), joins.durations["scored"])


def word_identification(joins: Joins) -> WordErrors | None:
    return word_errors(joins.words, joins.named_alignment()) if joins.has_words else None


def _missing(joins: Joins) -> dict[str, str]:
    if joins.recording.uses_names:
        return {}
    return {"identification": "the hypothesis does not use the reference's names"}


IDENTIFICATION = Measure(
    "identification",
    Needs.EITHER,
    {"identification": Field(identification), "word_identification": Field(word_identification)},
    (
        Figure(
            "identification",
            "DER with names taken as given",
            "Identification",
            "second",
            question=3,
            by_recording=False,
        ),
    ),
    missing=_missing,
)
