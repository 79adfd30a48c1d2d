"""Which person each label is, and whether it is safe to say so."""

import math
from itertools import compress
from typing import Literal

import numpy as np

from attrib.arrays import Mask, run_starts
from attrib.errors import some, timestamp
from attrib.matching.assignment import inverse
from attrib.matching.joins import Joins, batched, once
from attrib.matching.time.batch import Batch
from attrib.matching.voices import SECONDS_PER_WORD, hear_voices
from attrib.metrics.attribution import Matrix
from attrib.metrics.counts import Counts, Record, derive, ratio
from attrib.metrics.measure import Field, Measure, Needs
from attrib.metrics.name_confidence import LEAST_PURITY, Candidates, rank_people, weigh_support
from attrib.spans import SECOND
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
def candidates(batch: Batch) -> Candidates:
    labels, uses_names = batch.shape[1], batch.members[0].recording.uses_names
    return rank_people(
        hear_voices(batch), inverse(batch.name_mapping, labels) if uses_names else np.full(labels, -1)
    )


@once
def _label_names(batch: Batch) -> list[LabelName | None]:
    """For every label of the batch; None for one that never speaks."""
    voices, ranked = hear_voices(batch), candidates(batch)
    people = (*batch.speakers.reference, None)
    confidence, purity = weigh_support(voices, ranked).confidence(), ranked.purity[:, 0]
    fills = purity >= LEAST_PURITY
    mixed = ~fills & (voices.evidence - ranked.seconds[:, 0] >= _MIXED_SECONDS - 1e-9)
    cases = ranked.person[:, 0] < 0, fills & (confidence >= batch.settings.threshold), mixed
    verdicts = np.select(cases, ("unmatched", "named", "mixed"), "uncertain")
    contradicted, handovers = _contradicted(batch), _handovers(batch, mixed)
    amounts = np.array((confidence, purity, voices.evidence, voices.covered, voices.whole)).T.tolist()
    return [
        LabelName(
            label=label,
            name=people[first],
            runner_up=people[second],
            confidence=sure,
            purity=pure if first >= 0 else None,
            seconds=evidence if voices.timed else None,
            words=None if voices.timed else round(evidence / SECONDS_PER_WORD),
            verdict=verdict,
            contradicted=at in contradicted,
            handovers=handovers.get(at, []),
            checked=covered / whole,
        )
        if whole
        else None
        for at, (label, (first, second), verdict, (sure, pure, evidence, covered, whole)) in enumerate(
            zip(
                batch.speakers.hypothesis,
                ranked.person[:, :2].tolist(),
                verdicts.tolist(),
                amounts,
                strict=True,
            )
        )
    ]


@batched
def name_labels(batch: Batch) -> list[list[LabelName]]:
    return [list(filter(None, own)) for own in batch.labels.parts(_label_names(batch))]


def _contradicted(batch: Batch) -> set[int]:
    """The labels that carry one person's name while the evidence points to another."""
    if not batch.members[0].recording.uses_names:
        return set()
    (people, labels), ranked, claimed = batch.speakers, candidates(batch), batch.name_mapping.tolist()
    clear = (hear_voices(batch).evidence >= _CONTRADICTING_SECONDS) & (ranked.purity[:, 0] > 0.5)
    claims, main = set(claimed), ranked.person[:, 0].tolist()
    return {
        at
        for at in clear.nonzero()[0].tolist()
        if (at in claims and claimed[main[at]] != at and is_name(people[main[at]]))
        or not could_be_one_person(labels[at], people[main[at]])
    }


def _handovers(batch: Batch, mixed: Mask) -> dict[int, list[Handover]]:
    """By mixed label, where another person comes to hold it."""
    voices = hear_voices(batch)
    pieces = voices.pieces
    if pieces.start is None or not mixed.any():
        return {}
    least = _INTERJECTION_SECONDS if voices.timed else 0
    own = (mixed[pieces.label] & (pieces.pair >= 0) & (pieces.amount >= least)).nonzero()[0]
    own = own[np.lexsort((pieces.amount[own], pieces.place[own], pieces.label[own]))]
    pair = pieces.pair[own]
    opens = run_starts(pair)
    holds = own[opens[np.add.reduceat(pieces.amount[own], opens) >= _HOLD_SECONDS]]
    pair, label = pieces.pair[holds], pieces.label[holds]
    changes = holds[1:][(pair[1:] != pair[:-1]) & (label[1:] == label[:-1])]
    label, person = pieces.label[changes], voices.pairs.person[pieces.pair[changes]]
    times = (pieces.start[changes] - batch.origins[batch.labels.group[label]]) / SECOND
    found: dict[int, list[Handover]] = {}
    for each, at, to in zip(label.tolist(), times.tolist(), person.tolist(), strict=True):
        found.setdefault(each, []).append(Handover(at, batch.speakers.reference[to]))
    return found


@batched
def naming(batch: Batch) -> list[Naming]:
    labels, voices = _label_names(batch), hear_voices(batch)
    named = np.array([bool(each and each.verdict == "named") for each in labels], bool)
    contradicted = np.array([bool(each and each.contradicted) for each in labels], bool)
    speech = named * voices.evidence
    seconds = np.array((voices.evidence, speech, speech * (1 - candidates(batch).purity[:, 0]))).tolist()
    return list(
        map(
            Naming,
            *batch.labels.sums(np.array((voices.whole > 0, named))).tolist(),
            *(map(math.fsum, batch.labels.parts(each)) for each in seconds),
            batch.labels.sums(contradicted).tolist(),
        )
    )


def _merge_note(mixed: LabelName) -> str:
    people = dict.fromkeys([mixed.runner_up, *(change.to for change in mixed.handovers)])
    others = some(person for person in people if person != mixed.name)
    times = some((f"{timestamp(change.at)} (to {change.to})" for change in mixed.handovers), 3)
    where = f"; it changes hands at {times}" if times else ""
    return f"The label {mixed.label} merges {mixed.name} with {others}{where}."


def name_notes(joins: Joins) -> list[str]:
    """Wrong names, and merged, split and missing people, in plain words."""
    labels = name_labels(joins)
    notes = [f"The label {each.label} is mostly {each.name}." for each in labels if each.contradicted]
    holders: dict[str | None, list[str]] = {}
    for each in labels:
        if each.verdict == "named":
            holders.setdefault(each.name, []).append(each.label)
        if each.verdict == "mixed":
            notes.append(_merge_note(each))
    notes += [f"{name} is split across {some(split)}." for name, split in holders.items() if len(split) > 1]
    if missing := _without_a_label(joins):
        notes.append(f"No label is mainly {some(missing)}.")
    return notes


@batched
def _without_a_label(batch: Batch) -> list[list[str]]:
    voices, ranked = hear_voices(batch), candidates(batch)
    pairs, main = voices.pairs, ranked.person[:, 0]
    # Whoever shares a label's every moment with its first person has as good a claim to it.
    tied = (pairs.amount == ranked.seconds[pairs.label, 0]) & (pairs.amount == voices.evidence[pairs.label])
    missing = voices.spoken > 0
    missing[main[main >= 0]] = missing[pairs.person[tied]] = False
    return list(
        map(list, map(compress, *map(batch.people.parts, (batch.speakers.reference, missing.tolist()))))
    )


@batched
def time_matrix(batch: Batch) -> list[Matrix]:
    (people, labels), pairs = batch.speakers, hear_voices(batch).pairs
    matrices: list[Matrix] = [{} for _ in batch.members]
    columns = batch.labels.group[pairs.label], pairs.label, pairs.person, pairs.amount
    for at, label, person, seconds in zip(*(each.tolist() for each in columns), strict=True):
        matrices[at].setdefault(labels[label], {})[people[person]] = seconds
    return matrices


NAMES = Measure(
    "names",
    Needs.EITHER,
    {
        "naming": Field(naming),
        "names": Field(name_labels, None),
        "name_notes": Field(name_notes, None),
        "time_matrix": Field(time_matrix, None, Needs.TIMES),
    },
)
