"""Places worth a listen, and how they are put into words."""

from collections.abc import Iterable

import numpy as np

from attrib.arrays import Ints, Mask
from attrib.matching.joins import Joins
from attrib.matching.time.scope import OVERLAP
from attrib.metrics.counts import Record
from attrib.metrics.der import PARTS
from attrib.spans import SECOND, lengths, union, union_by
from attrib.text.words import Words

# Severity is in words; this converts findings that are measured in time.
WORDS_PER_SECOND = 2.5
_MOST_QUOTED = 60
_SHORTEST_STRETCH = 2 * SECOND


class Finding(Record, frozen=True):
    recording: str
    # Seconds; None when the words have no times.
    time: float | None
    end: float | None
    kind: str
    # About how many words are affected.
    severity: float
    speakers: tuple[str, ...]
    labels: tuple[str, ...]
    reference: str = ""
    hypothesis: str = ""
    detail: str = ""


def ranked(findings: Iterable[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda each: (-each.severity, each.recording, each.time or 0, each.kind))


class Quoter:
    """Makes findings out of words of the two sides."""

    def __init__(self, joins: Joins) -> None:
        self.joins = joins
        self.names = joins.reference.speakers, joins.hypothesis.speakers

    def during(self, side: int, start: int, end: int) -> Ints:
        """One side's words in a span of time, a speaker at a time."""
        words = self.joins.words[side]
        order, middles = words.by_time
        found = np.sort(order[middles.searchsorted(start) : middles.searchsorted(end, "right")])
        return found[words.speaker[found].argsort(kind="stable")]

    def about(self, side: int, words: Ints, kind: str, severity: float, detail: str = "") -> Finding:
        """A finding about words of one side, shown beside what the other side has then."""
        join = self.joins.word_join
        if self.joins.has_word_times and kind != "wrong_speaker":
            other = self.during(1 - side, *_span(self.joins.words[side], words))
        else:
            other = np.isin(join.partner, words).nonzero()[0] if side else join.partner[words]
            other = other[other >= 0]
        said, heard = (other, words) if side else (words, other)
        return self.finding(said, heard, kind, severity, detail, side)

    def finding(
        self, said: Ints, heard: Ints, kind: str, severity: float, detail: str, timed_by: int = 0
    ) -> Finding:
        sides = self.joins.words
        time = end = None
        for side, words in ((timed_by, (said, heard)[timed_by]), (1, heard), (0, said)):
            if sides[side].timed and len(words):
                time, end = (edge / SECOND for edge in _span(sides[side], words))
                break
        people, labels = self._speakers(0, said), self._speakers(1, heard)
        texts = quote_words(sides[0], said), quote_words(sides[1], heard)
        return Finding(
            self.joins.recording.id, time, end, kind, float(severity), people, labels, *texts, detail
        )

    def _speakers(self, side: int, words: Ints) -> tuple[str, ...]:
        numbers = dict.fromkeys(self.joins.words[side].speaker[words].tolist())
        return tuple([self.names[side][number] for number in numbers])


def _span(side: Words, words: Ints) -> tuple[int, int]:
    starts, ends = side.times.take(words, axis=1).tolist()
    return min(starts), max(ends)


def quote_words(side: Words, words: Ints) -> str:
    return " ".join(side.written(words[:_MOST_QUOTED])) + (" …" if len(words) > _MOST_QUOTED else "")


def spans_where(joins: Joins, mask: Mask) -> Ints:
    cuts, slices = joins.time.cuts, (mask & (joins.durations["all"] > 0)).nonzero()[0]
    return union(np.array((cuts[slices], cuts[slices + 1])))


def overlap_spans(joins: Joins) -> Ints:
    return spans_where(joins, joins.slice_region == OVERLAP)


def error_spans(joins: Joins, errors: Ints) -> dict[str, Ints]:
    """The scored time that has each kind of diarization error."""
    scored = joins.durations["scored"] > 0
    return {
        kind: spans_where(joins, scored & (count > 0))
        for kind, count in zip(PARTS[1:], errors[1:], strict=True)
    }


def time_findings(joins: Joins, errors: Ints) -> list[Finding]:
    """Long stretches of diarization error, for recordings that have no words to show them."""
    kinds = {"missed": "missed_speech", "false_alarm": "false_alarm", "confusion": "wrong_speaker"}
    by_kind = error_spans(joins, errors)
    group = np.repeat(np.arange(len(kinds)), [each.shape[1] for each in by_kind.values()])
    spans, group = union_by(np.hstack(list(by_kind.values())), group, SECOND // 5)
    long = lengths(spans) >= _SHORTEST_STRETCH
    spans, group = spans[:, long], group[long]
    people, labels = (joins.speakers_during(side, spans) for side in (0, 1))
    return [
        Finding(
            joins.recording.id, start, end, list(kinds.values())[kind],
            round((end - start) * WORDS_PER_SECOND, 1), said, heard, detail=f"{end - start:.1f} s",
        )
        for (start, end), kind, said, heard in zip(
            (spans.T / SECOND).tolist(), group.tolist(), people, labels, strict=True
        )
    ]  # fmt: skip
