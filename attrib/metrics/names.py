"""Which person each label is, and whether it is safe to say so."""

import math
from typing import Literal

import numpy as np

from attrib.arrays import runs
from attrib.errors import some, timestamp
from attrib.matching.assignment import inverse
from attrib.matching.joins import Joins, once
from attrib.matching.voices import SECONDS_PER_WORD, Voices, hear_voices
from attrib.metrics.attribution import Matrix
from attrib.metrics.counts import Counts, Record, derive, ratio
from attrib.metrics.measure import Field, Measure, Needs
from attrib.metrics.name_confidence import LEAST_PURITY, Candidates, rank_people, weigh_support
from attrib.text.labels import could_be_one_person, is_name

Verdict = Literal["named", "mixed", "uncertain", "unmatched"]
# Seconds of other people under a label before it is clearly several, and of one person before they hold it.
_MIXED_SECONDS = 4.0
_HOLD_SECONDS = 3.0
# Shorter speech is an interjection, which does not interrupt a person's hold.
_INTERJECTION_SECONDS = 0.5
# Less evidence than this is too little to call a name wrong.
_CONTRADICTING_SECONDS = 1.0


class Handover(Record, frozen=True):
    at: float
    to: str


class LabelName(Record, frozen=True):
    label: str
    name: str | None
    runner_up: str | None
    confidence: float
    purity: float | None
    # Seconds of evidence; or, when it comes from aligned words, their number.
    seconds: float | None
    words: int | None
    verdict: Verdict
    # The label is one person's name, and the evidence points to another.
    contradicted: bool
    handovers: list[Handover]
    # The share of the label's speech that the reference covers.
    checked: float | None = None


class Naming(Counts, frozen=True):
    """Speech in seconds. Without times a word stands for 0.4 s."""

    labels: int
    named_labels: int
    speech: float
    named_speech: float
    # Of the named speech, what belongs to someone else.
    misnamed_speech: float
    # Labels that carry one person's name while the evidence points to another.
    contradicted: int
    named_share: float | None = None
    misnamed_share: float | None = None

    def __post_init__(self) -> None:
        derive(self, "named_share", ratio(self.named_speech, self.speech))
        derive(self, "misnamed_share", ratio(self.misnamed_speech, self.named_speech))


@once
def candidates(joins: Joins) -> Candidates:
    labels = joins.shape[1]
    claimed = inverse(joins.name_mapping, labels) if joins.recording.uses_names else np.full(labels, -1)
    return rank_people(hear_voices(joins), claimed)


@once
def name_labels(joins: Joins) -> list[LabelName]:
    voices, ranked = hear_voices(joins), candidates(joins)
    people, labels = (*joins.reference.speakers, None), joins.hypothesis.speakers
    confidence = weigh_support(voices, ranked).confidence().tolist()
    claims = set(joins.name_mapping.tolist()) if joins.recording.uses_names else set()
    found = []
    for at in voices.whole.nonzero()[0].tolist():
        first, second = ranked.person[at, :2].tolist()
        name, evidence = people[first], float(voices.evidence[at])
        purity = float(ranked.purity[at, 0])
        verdict: Verdict = "uncertain"
        if name is None:
            verdict = "unmatched"
        elif purity >= LEAST_PURITY and confidence[at] >= joins.settings.threshold:
            verdict = "named"
        elif purity < LEAST_PURITY and evidence - ranked.seconds[at, 0] >= _MIXED_SECONDS - 1e-9:
            verdict = "mixed"
        contradicted = False
        if joins.recording.uses_names and name and evidence >= _CONTRADICTING_SECONDS and purity > 0.5:
            names_another = at in claims and joins.name_mapping[first] != at and is_name(name)
            contradicted = bool(names_another) or not could_be_one_person(labels[at], name)
        found.append(
            LabelName(
                label=labels[at],
                name=name,
                runner_up=people[second],
                confidence=confidence[at],
                purity=None if name is None else purity,
                seconds=evidence if voices.timed else None,
                words=None if voices.timed else round(evidence / SECONDS_PER_WORD),
                verdict=verdict,
                contradicted=contradicted,
                handovers=_handovers(voices, at, joins.reference.speakers) if verdict == "mixed" else [],
                checked=float(voices.covered[at] / voices.whole[at]),
            )
        )
    return found


def _handovers(voices: Voices, label: int, people: tuple[str, ...]) -> list[Handover]:
    pieces = voices.pieces
    own = ((pieces.label == label) & (pieces.pair >= 0)).nonzero()[0]
    own = own[np.lexsort((pieces.amount[own], pieces.place[own]))]
    if voices.timed:
        own = own[pieces.amount[own] >= _INTERJECTION_SECONDS]
    person, total = voices.pairs.person[pieces.pair[own]], np.append(0, pieces.amount[own].cumsum())
    first, last = runs(np.arange(len(own)), person[1:] != person[:-1])
    holds = first[total[last + 1] - total[first] >= _HOLD_SECONDS]
    changes = holds[1:][person[holds[1:]] != person[holds[:-1]]]
    times = pieces.start[own[changes]].tolist()
    return [
        Handover(at, people[to])
        for at, to in zip(times, person[changes].tolist(), strict=True)
        if math.isfinite(at)
    ]


def naming(joins: Joins) -> Naming:
    labels, voices = name_labels(joins), hear_voices(joins)
    evidence = voices.evidence[voices.whole > 0].tolist()
    named = [
        (seconds, each.purity or 0)
        for each, seconds in zip(labels, evidence, strict=True)
        if each.verdict == "named"
    ]
    return Naming(
        len(labels),
        len(named),
        math.fsum(evidence),
        math.fsum(seconds for seconds, _ in named),
        math.fsum(seconds * (1 - purity) for seconds, purity in named),
        sum(each.contradicted for each in labels),
    )


def _merge_note(mixed: LabelName) -> str:
    people = dict.fromkeys([mixed.runner_up, *(change.to for change in mixed.handovers)])
    others = some(person for person in people if person != mixed.name)
    times = some((f"{timestamp(change.at)} (to {change.to})" for change in mixed.handovers), 3)
    where = f"; it changes hands at {times}" if times else ""
    return f"The label {mixed.label} merges {mixed.name} with {others}{where}."


def name_notes(joins: Joins) -> list[str]:
    """Wrong names, and merged, split and missing people, in plain words."""
    labels, voices = name_labels(joins), hear_voices(joins)
    notes = [f"The label {each.label} is mostly {each.name}." for each in labels if each.contradicted]
    holders: dict[str | None, list[str]] = {}
    for each in labels:
        if each.verdict == "named":
            holders.setdefault(each.name, []).append(each.label)
        if each.verdict == "mixed":
            notes.append(_merge_note(each))
    notes += [f"{name} is split across {some(split)}." for name, split in holders.items() if len(split) > 1]
    # Whoever shares a label's every moment with its first person has as good a claim to it.
    pairs, first = voices.pairs, candidates(joins)
    tied = (pairs.amount == first.seconds[pairs.label, 0]) & (pairs.amount == voices.evidence[pairs.label])
    mains = {*first.person[:, 0].tolist(), *pairs.person[tied].tolist()}
    speaking = voices.spoken.nonzero()[0].tolist()
    if missing := [joins.reference.speakers[person] for person in speaking if person not in mains]:
        notes.append(f"No label is mainly {some(missing)}.")
    return notes


def time_matrix(joins: Joins) -> Matrix | None:
    voices = hear_voices(joins)
    if not voices.timed:
        return None
    people, labels = joins.speakers
    pairs = voices.pairs
    matrix: Matrix = {}
    for label, person, seconds in zip(
        pairs.label.tolist(), pairs.person.tolist(), pairs.amount.tolist(), strict=True
    ):
        matrix.setdefault(labels[label], {})[people[person]] = seconds
    return matrix


NAMES = Measure(
    "names",
    Needs.EITHER,
    {
        "naming": Field(naming),
        "names": Field(name_labels, None),
        "name_notes": Field(name_notes, None),
        "time_matrix": Field(time_matrix, None),
    },
)
