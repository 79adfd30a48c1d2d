"""Places worth a listen, and how they are put into words."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from attrib.arrays import Ints
from attrib.matching.joins import Joins, once
from attrib.matching.time.batch import Batch
from attrib.metrics.counts import Record
from attrib.sides import Side, Sides
from attrib.spans import SECOND
from attrib.text.words import Words

_MOST_QUOTED = 60


class Finding(Record, frozen=True, kw_only=True):
    recording: str
    # Seconds; None when the words have no times.
    time: float | None
    end: float | None
    # Its first word among the reference's scored words, or the nearest one, counted from 0.
    word: int | None = None
    kind: str
    # About how many words are affected.
    severity: float
    speakers: tuple[str, ...]
    labels: tuple[str, ...] = ()
    # For a wrong speaker: the people whose labels got the speech. A label that is nobody's stands for itself.
    given_to: tuple[str, ...] = ()
    reference: str = ""
    hypothesis: str = ""
    detail: str = ""


def ranked(findings: Iterable[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda each: (-each.severity, each.recording, each.time or 0, each.kind))


class _Quote(NamedTuple):
    text: str
    speakers: tuple[str, ...]
    first: int | None
    span: tuple[int, int] | None


def _quote(joins: Joins, side: Side, chosen: Ints) -> _Quote:
    words = joins.words[side]
    numbers = dict.fromkeys(words.speaker[chosen].tolist())
    return _Quote(
        text=quote_words(words, chosen),
        speakers=tuple([joins.speakers[side][number] for number in numbers]),
        first=int(chosen.min()) if len(chosen) else None,
        span=_span(words, chosen) if words.timed and len(chosen) else None,
    )


@once
def _quotes_by_span(_: Joins) -> dict[tuple[Side, int, int], _Quote]:
    return {}


def finding_about(
    joins: Joins, side: Side, words: Ints, *, kind: str, severity: float, detail: str
) -> Finding:
    """A finding about words of one side, shown beside what the other side has then."""
    partner, own = joins.word_join.partner, _quote(joins, side, words)
    if joins.has_word_times and kind != "wrong_speaker":
        # Where many words share one time, so do their findings.
        known, key = _quotes_by_span(joins), (side.other, *_span(joins.words[side], words))
        if key not in known:
            known[key] = _quote(joins, side.other, _during(joins.words[side.other], *key[1:]))
        other = known[key]
    else:
        others = partner[words] if side is Side.REFERENCE else np.isin(partner, words).nonzero()[0]
        other = _quote(joins, side.other, others[others >= 0])
    quoted = Sides(own, other) if side is Side.REFERENCE else Sides(other, own)
    span, first = own.span or other.span, quoted.reference.first
    time, end = (edge / SECOND for edge in span) if span else (None, None)
    said, heard = (each.speakers for each in quoted)
    return Finding(
        recording=joins.recording.id,
        time=time,
        end=end,
        word=_nearest_word(joins, words) if first is None else first,
        kind=kind,
        severity=float(severity),
        speakers=said,
        labels=heard,
        given_to=given_to(_word_owners(joins), said, heard) if kind == "wrong_speaker" else (),
        reference=quoted.reference.text,
        hypothesis=quoted.hypothesis.text,
        detail=detail,
    )


def _nearest_word(joins: Joins, spare: Ints) -> int | None:
    """The reference's word that is nearest to words that only the hypothesis has."""
    said, heard = joins.words
    if joins.has_word_times and len(said):
        order, middles = said.by_time
        moment = heard.middle[spare[0]]
        after = int(middles.searchsorted(moment))
        return int(min(order[max(after - 1, 0) : after + 1], key=lambda at: abs(said.middle[at] - moment)))
    partner = joins.word_join.partner
    paired = (partner >= 0).nonzero()[0]
    return int(paired[abs(partner[paired] - spare[0]).argmin()]) if len(paired) else None


def label_owners(batch: Batch, mapping: Ints) -> list[dict[str, str]]:
    """For each recording, the person whom each mapped label stands for."""
    people, labels = batch.speakers
    return [
        {labels[label]: person for person, label in own if label >= 0}
        for own in batch.people.parts(list(zip(people, mapping.tolist(), strict=True)))
    ]


@once
def _word_owners(joins: Joins) -> dict[str, str]:
    return label_owners(joins, joins.word_join.mapping)[0]


def given_to(owners: dict[str, str], people: tuple[str, ...], labels: tuple[str, ...]) -> tuple[str, ...]:
    takers = tuple(owners.get(label, label) for label in labels)
    # A stretch of time holds the rightful labels too.
    return tuple(each for each in takers if each not in people) or takers


def _during(words: Words, start: int, end: int) -> Ints:
    """The words in a span of time, phrase by phrase in spoken order."""
    order, middles = words.by_time
    found = np.sort(order[middles.searchsorted(start) : middles.searchsorted(end, "right")])
    found = found[words.speaker[found].argsort(kind="stable")]
    opens = np.ones(len(found), bool)
    opens[1:] = words.breaks(found, SECOND)
    spoken: Ints = found[found[opens][opens.cumsum() - 1].argsort(kind="stable")]
    return spoken


def _span(side: Words, words: Ints) -> tuple[int, int]:
    starts, ends = side.times.take(words, axis=1).tolist()
    return min(starts), max(ends)


def quote_words(side: Words, words: Ints) -> str:
    return " ".join(side.written(words[:_MOST_QUOTED])) + (" …" if len(words) > _MOST_QUOTED else "")
