"""What was left out of the scores, and why."""

from collections.abc import Callable
from typing import Any

import numpy as np

from attrib.arrays import Ints
from attrib.matching.joins import Joins, batched
from attrib.matching.time.batch import Batch
from attrib.metrics.counts import Counts
from attrib.metrics.measure import Needs
from attrib.spans import SECOND
from attrib.text.basic import opens_unintelligible


class TimeCoverage(Counts, frozen=True):
    """Seconds of reference speaker time. The other fields sum to `total`."""

    total: float
    scored: float
    outside_uem: float = 0.0
    # NOSCORE, ignored segments and unintelligible spans.
    marked: float = 0.0
    non_lexical: float = 0.0
    collar: float = 0.0
    skipped_overlap: float = 0.0


_REASONS = TimeCoverage.__struct_fields__[2:]


class WordCoverage(Counts, frozen=True):
    reference_words: int
    reference_left_out: int
    hypothesis_words: int
    hypothesis_left_out: int
    unintelligible_marks: int
    # Tokens such as [noise], and those inside [door slams]. They are not among the words above.
    reference_in_tags: int = 0
    hypothesis_in_tags: int = 0


class Coverage(Counts, frozen=True):
    recordings: int
    absent_hypotheses: int
    empty_hypotheses: int
    time: TimeCoverage | None
    words: WordCoverage | None


def coverage_parts(joins: Joins, needs: set[Needs]) -> dict[str, Callable[[Joins], Counts]]:
    """Time and words are each accounted for only if a measure of the run may count them."""
    time = joins.has_times and not needs <= {Needs.WORDS, Needs.WORD_TIMES}
    words = joins.has_words and not needs <= (
        {Needs.TIMES, Needs.STARTS, Needs.EITHER} if time else {Needs.TIMES}
    )
    parts = ("time", _time, time), ("words", _words, words)
    return {name: count for name, count, wanted in parts if wanted}


def coverage(joins: Joins, time: Any = None, words: Any = None) -> Coverage:
    absent = joins.recording.absent
    return Coverage(1, int(absent), int(joins.hypothesis.empty and not absent), time, words)


@batched
def _time(batch: Batch) -> list[TimeCoverage]:
    def speaker_time(stage: str) -> Ints:
        return batch.slices.sums(batch.counted_time.reference_count * batch.durations[stage])

    total = remaining = speaker_time("all")
    lost = np.zeros((len(_REASONS), len(total)))
    for row, reason in enumerate(_REASONS):
        if reason in batch.durations:
            before, remaining = remaining, speaker_time(reason)
            lost[row] = before - remaining
    return list(map(TimeCoverage, *(np.array((total, remaining, *lost)) / SECOND).tolist()))


def _words(joins: Joins) -> WordCoverage:
    (said, heard), (said_kept, heard_kept) = joins.all_words, joins.words_in_scope
    vocabulary, marks = said.text.vocabulary, 0
    everything = "".join(vocabulary)
    if any(opener in everything for opener in "[<("):
        marks = int(np.array([opens_unintelligible(token) for token in vocabulary])[said.text.token].sum())
    return WordCoverage(
        reference_words=len(said),
        reference_left_out=len(said) - len(said_kept),
        # As they were scored: a run in another written form has the reference's number of words.
        hypothesis_words=len(heard) - len(heard_kept) + len(joins.words.hypothesis),
        hypothesis_left_out=len(heard) - len(heard_kept),
        unintelligible_marks=marks,
        reference_in_tags=said.in_tags,
        hypothesis_in_tags=heard.in_tags,
    )
