"""People across meetings: DER and cpWER under one mapping for the whole corpus.

Both equal the usual measure on the recordings laid end to end in order of their ids. They declare no
`Figure`: a recording's errors depend on the other recordings, which intervals and slices cannot allow for.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from attrib.arrays import Array, Ints, table
from attrib.errors import InputError
from attrib.matching.across import Meeting, end_to_end, meeting, numbered
from attrib.matching.assignment import best_mapping, inverse
from attrib.matching.words.alignment import align_streams
from attrib.metrics.counts import Record, pool
from attrib.metrics.der import Der, der_by_speaker, der_under, slice_errors
from attrib.metrics.measure import Field, Measure, Needs
from attrib.metrics.word_errors import WordErrors, word_errors_by
from attrib.settings import Settings
from attrib.sides import Sides
from attrib.text.labels import name_key

# Any person may go with any label, so work and memory grow with the pairs.
MOST_PAIRS = 250_000
# Less than this in a meeting is too little to say whose a label is there.
_HOLDING_SECONDS = 1.0


class Person(Record, frozen=True, kw_only=True):
    # None for the row of what is charged to nobody.
    name: str | None
    recordings: int
    # Under DER's mapping, or without times cpWER's.
    label: str | None
    der: Der | None
    cpwer: WordErrors | None


class LinkedLabel(Record, frozen=True, kw_only=True):
    """The evidence for a label's name, from every meeting. Without times a word stands for 0.4 s."""

    label: str
    name: str | None
    runner_up: str | None
    seconds: float
    purity: float | None
    # For each person, the recordings in which the label is theirs.
    held_by: dict[str, list[str]]


class Linked(Record, frozen=True, kw_only=True):
    der: Der | None
    cpwer: WordErrors | None
    recordings: int
    people: list[Person]
    labels: list[LinkedLabel]
    # The labels that are one person's in one meeting and someone else's in another.
    changing_labels: list[str]
    # What `--people` lists and no speaker is called.
    unused_aliases: list[str]


class Placed(NamedTuple):
    meeting: Meeting
    # Its speakers' numbers in the corpus.
    number: Sides[Ints]


def _summed(parts: Sequence[tuple[Array, Sides[Ints]]], shape: tuple[int, int]) -> Array:
    total = np.zeros(shape)
    for cells, number in parts:
        total[np.ix_(*number)] += cells
    return total


def _time_errors(
    placed: Sequence[Placed], shape: tuple[int, int]
) -> tuple[Der | None, dict[int, Der | None], Ints | None]:
    """The total, the parts by person with nobody's last, and the mapping."""
    timed = [(each.meeting.timed, each.number) for each in placed if each.meeting.timed]
    if not timed or any(each.meeting.dodges_time for each in placed):
        return None, {}, None
    gains = [
        (table(joins.counted_time.person, joins.counted_time.label, joins.shape, joins.mapping_gain), number)
        for joins, number in timed
    ]
    mapping = best_mapping(_summed(gains, shape))
    totals: list[Der] = []
    parts: dict[int, list[Der]] = {}
    for joins, (people, labels) in timed:
        here = np.append(inverse(labels, shape[1]), -1)[mapping[people]]
        errors = slice_errors(joins.counted_time, here)
        totals += der_under(joins, here)
        own = der_by_speaker(joins, here, errors)
        for person, part in zip([*people.tolist(), shape[0]], own, strict=True):
            parts.setdefault(person, []).append(part)
    return pool(totals), {person: pool(each) for person, each in parts.items()}, mapping


def _word_errors(placed: Sequence[Placed], shape: tuple[int, int]) -> tuple[dict[int, WordErrors], Ints]:
    """The parts by person with nobody's last, and the mapping."""
    spoken = [(each.meeting.spoken, each.number) for each in placed if each.meeting.spoken]
    if not spoken:
        return {}, np.full(shape[0], -1)
    said, heard = words = end_to_end(spoken)
    partner, mapping = align_streams(said, heard, shape)
    owner = inverse(mapping, shape[1]) % (shape[0] + 1)
    parts = word_errors_by(words, partner, Sides(said.speaker, owner[heard.speaker]), shape[0] + 1)
    return dict(enumerate(parts)), mapping


def _holders(placed: Sequence[Placed], overall: Array) -> dict[int, dict[str, list[str]]]:
    """By label, whose it is under each meeting's own mapping. The whole corpus settles a tie."""
    held: dict[int, dict[str, list[str]]] = {}
    usual = best_mapping(overall)
    for here, (people, labels) in placed:
        nudge = 1e-6 * (usual[people][:, None] == labels)
        for person, label in enumerate(best_mapping(here.shared + nudge).tolist()):
            if label >= 0 and here.shared[person, label] >= _HOLDING_SECONDS:
                holders = held.setdefault(int(labels[label]), {})
                holders.setdefault(here.speakers.reference[person], []).append(here.id)
    return held


def _labels(placed: Sequence[Placed], names: Sides[list[str]]) -> Iterator[LinkedLabel]:
    people, labels = names
    shared = _summed([(each.meeting.shared, each.number) for each in placed], (len(people), len(labels)))
    evidence = np.zeros(len(labels))
    for each in placed:
        evidence[each.number.hypothesis] += each.meeting.evidence
    held, owner = _holders(placed, shared), inverse(best_mapping(shared), len(labels))
    for at, label in enumerate(labels):
        own = shared[:, at].round(6)
        ranked = np.lexsort((np.arange(len(people)) != owner[at], -own))[:2]
        name, runner_up, *_ = [*(people[person] for person in ranked if own[person]), None, None]
        yield LinkedLabel(
            label=label,
            name=name,
            runner_up=runner_up,
            seconds=round(float(evidence[at]), 6),
            purity=None if name is None else min(1.0, round(float(own.max() / evidence[at]), 6)),
            held_by=held.get(at, {}),
        )


def link(meetings: Sequence[Meeting], settings: Settings) -> Linked:
    meetings = sorted(meetings, key=lambda each: each.id)
    sides = zip(*(each.speakers for each in meetings), strict=True)
    people, labels = names = Sides(*(sorted(set().union(*side)) for side in sides))
    shape = len(people), len(labels)
    if len(people) * len(labels) > MOST_PAIRS:
        raise InputError(
            f"linked has {len(people):,} people and {len(labels):,} labels, and takes at most "
            f"{MOST_PAIRS:,} pairs of them; score one series of meetings at a time"
        )
    placed = [Placed(each, Sides(*map(numbered, each.speakers, names))) for each in meetings]
    der, ders, time_mapping = _time_errors(placed, shape)
    words, word_mapping = _word_errors(placed, shape)
    mapping = [*(word_mapping if time_mapping is None else time_mapping).tolist(), -1]
    attended = np.bincount(np.concatenate([each.number.reference for each in placed]), minlength=shape[0] + 1)
    evidence = list(_labels(placed, names))
    written = {name_key(name) for each in meetings for side in each.written for name in side}
    return Linked(
        der=der,
        cpwer=pool(words.values()),
        recordings=len(meetings),
        people=[
            Person(
                name=name,
                recordings=int(attended[at]),
                label=labels[mapping[at]] if mapping[at] >= 0 else None,
                der=ders.get(at),
                cpwer=words.get(at),
            )
            for at, name in enumerate([*people, None])
        ],
        labels=evidence,
        changing_labels=[each.label for each in evidence if len(each.held_by) > 1],
        unused_aliases=[
            alias for _, *aliases in settings.people for alias in aliases if name_key(alias) not in written
        ],
    )


LINKED = Measure("linked", Needs.EITHER, {"linked": Field(meeting, link)}, default=False)
