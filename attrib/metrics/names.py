"""Which person each label is, and the probability that unlimited reference would say the same.

The shares of people under a label get a Dirichlet posterior, in which a block of speech adds at
most two units. Evidence for the main person counts for more the more of that person's speech the
label holds: a sliver is usually spill over a boundary. Speech that the reference does not cover
may have changed hands, which no amount of covered speech rules out, so it lowers the confidence.
The constants are round values from a search on four corpora together; see docs/measures.md.
"""

import math
from typing import Literal

import numpy as np

from attrib.arrays import Floats, Ints, runs, table
from attrib.errors import some, timestamp
from attrib.matching.joins import Joins, once
from attrib.matching.voices import SECONDS_PER_WORD, Voices, hear_voices
from attrib.metrics.attribution import Matrix, named_matrix
from attrib.metrics.counts import Counts, Record, derive, ratio
from attrib.metrics.measure import Field, Measure, Needs
from attrib.text.labels import is_name, name_key

Verdict = Literal["named", "mixed", "uncertain", "unmatched"]
LEAST_PURITY = 0.8
_BLOCK_UNITS = 2.0
_PRIOR = 0.25
# Less evidence than this never earns the usual threshold, however clean it is.
_LEAST_SECONDS, _MOST_ON_LESS = 3.0, 0.94
# Seconds of other people under a label before it is clearly several, and of one person before they hold it.
_MIXED_SECONDS = 4.0
_HOLD_SECONDS = 3.0
_RIVALS = 3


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
def name_labels(joins: Joins) -> list[LabelName]:
    voices = hear_voices(joins)
    people, labels = joins.reference.speakers, joins.hypothesis.speakers
    # Two empty rows, so that there always is a first and a second.
    shared = np.vstack((voices.shared.round(6), np.zeros((2, len(labels)))))
    first, second = (-shared).argsort(axis=0, kind="stable")[:2]
    confidence = _confidence(voices, first).tolist()
    found = []
    for at in (voices.whole > 0).nonzero()[0].tolist():
        main, evidence = float(shared[first[at], at]), round(float(voices.evidence[at]), 6)
        purity = min(main / evidence, 1.0) if evidence else None
        verdict: Verdict = "uncertain"
        if purity is None:
            verdict = "unmatched"
        elif purity >= LEAST_PURITY and confidence[at] >= joins.settings.threshold:
            verdict = "named"
        elif purity < LEAST_PURITY and evidence - main >= _MIXED_SECONDS:
            verdict = "mixed"
        clear = evidence >= 1 and main > evidence / 2
        found.append(
            LabelName(
                labels[at],
                people[first[at]] if main else None,
                people[second[at]] if shared[second[at], at] else None,
                confidence[at] if main else 0.0,
                purity,
                evidence if voices.timed else None,
                None if voices.timed else round(evidence / SECONDS_PER_WORD),
                verdict,
                clear and joins.recording.uses_names and _are_two_people(labels[at], people[first[at]]),
                _handovers(voices, at, people) if verdict == "mixed" else [],
            )
        )
    return found


def _confidence(voices: Voices, main: Ints) -> Floats:
    people, labels = voices.shared.shape
    if not people or not len(voices.block):
        return np.zeros(labels)
    block = voices.block - voices.block.min()
    _, cell = np.unique(voices.label * (block.max() + 1) + block, return_inverse=True)
    in_block = np.bincount(cell, voices.amount)[cell]
    units = voices.amount * _BLOCK_UNITS / np.maximum(in_block, _BLOCK_UNITS)
    # The last column is the person whom the reference lacks.
    counts = table(voices.label, voices.person % (people + 1), (labels, people + 1), units)
    rows, main = np.arange(labels), np.minimum(main, people - 1)
    own, held = counts[rows, main], voices.shared[main, rows] / np.maximum(voices.spoken[main], 1e-9)
    counts[rows, main] = 0
    rivals = np.sort(np.hstack((np.zeros((labels, _RIVALS)), counts[:, :-1])))[:, -_RIVALS:]
    chance = _chance_of_largest(np.column_stack((own * (0.5 + 2 * held), rivals, counts[:, -1])) + _PRIOR)
    # Labels change hands more on thin evidence, for a split person, and in a system that mixes people.
    mixing = 1 - voices.shared.max(axis=0).sum() / max(voices.evidence.sum(), 1e-9)
    changes_hands = 0.05 / (1 + own) + 0.1 * (1 - held) + 0.2 * mixing
    uncovered = 1 - voices.covered / np.maximum(voices.whole, 1e-9)
    most = np.where(voices.evidence < _LEAST_SECONDS, _MOST_ON_LESS, 1)
    confidence: Floats = np.minimum(chance * (1 - uncovered * changes_hands), most)
    return confidence.round(4)


def _chance_of_largest(shape: Floats) -> Floats:
    """Per row, the probability that the first share of a Dirichlet draw is the largest.

    Shares are gamma variables; in their fourth root each density is smooth enough for a short grid.
    """
    shape = np.maximum(shape / np.maximum(shape.max(axis=1, keepdims=True) / 100, 1), _PRIOR)
    most = shape.max(axis=1)
    root = ((most + 6 * np.sqrt(most) + 8) ** 0.25)[:, None] * (np.arange(96) + 0.5) / 96
    log_density = (4 * shape[:, :, None] - 1) * np.log(root)[:, None] - (root**4)[:, None]
    mass = np.exp(np.maximum(log_density - log_density.max(axis=2, keepdims=True), -40))
    mass /= mass.sum(axis=2, keepdims=True)
    below = (mass.cumsum(axis=2) - mass / 2)[:, 1:].prod(axis=1)
    chance: Floats = (mass[:, 0] * below).sum(axis=1)
    return chance


def _handovers(voices: Voices, label: int, people: tuple[str, ...]) -> list[Handover]:
    pieces = ((voices.label == label) & (voices.person >= 0)).nonzero()[0]
    pieces = pieces[np.lexsort((voices.person[pieces], voices.start[pieces]))]
    # Interjections do not interrupt a person's hold.
    if voices.timed:
        pieces = pieces[voices.amount[pieces] >= 0.5]
    person, total = voices.person[pieces], np.append(0, voices.amount[pieces].cumsum())
    first, last = runs(np.arange(len(pieces)), person[1:] != person[:-1])
    holds = first[total[last + 1] - total[first] >= _HOLD_SECONDS]
    changes = holds[1:][person[holds[1:]] != person[holds[:-1]]]
    times = voices.start[pieces[changes]].tolist()
    return [
        Handover(at, people[to])
        for at, to in zip(times, person[changes].tolist(), strict=True)
        if math.isfinite(at)
    ]


def _are_two_people(label: str, person: str) -> bool:
    return is_name(label) and is_name(person) and name_key(label) != name_key(person)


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


def name_notes(joins: Joins) -> list[str]:
    """Wrong names, and merged, split and missing people, in plain words."""
    labels, voices = name_labels(joins), hear_voices(joins)
    notes = [f"The label {each.label} is mostly {each.name}." for each in labels if each.contradicted]
    holders: dict[str | None, list[str]] = {}
    for each in labels:
        if each.verdict == "named":
            holders.setdefault(each.name, []).append(each.label)
        if each.verdict == "mixed":
            times = some((timestamp(change.at) for change in each.handovers), 3)
            where = f"; it changes hands at {times}" if times else ""
            notes.append(f"The label {each.label} merges {each.name} with {each.runner_up}{where}.")
    notes += [f"{name} is split across {some(split)}." for name, split in holders.items() if len(split) > 1]
    mains = {each.name for each in labels}
    people = zip(joins.reference.speakers, voices.spoken.tolist(), strict=True)
    if missing := [name for name, spoken in people if spoken and name not in mains]:
        notes.append(f"No label is mainly {some(missing)}.")
    return notes


def time_matrix(joins: Joins) -> Matrix | None:
    voices = hear_voices(joins)
    people, labels = joins.speakers
    return named_matrix(voices.shared.T.round(6), labels, people) if voices.timed else None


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
