"""Who speaks under each label: the evidence for naming, from time or else from aligned words."""

from typing import NamedTuple

import numpy as np

from attrib.arrays import Floats, Ints, expand, running_total, table
from attrib.matching.anchors import excerpt_partners
from attrib.matching.joins import Joins, once
from attrib.matching.time.join import weigh
from attrib.spans import SECOND, lengths

# Speech within one block is not independent evidence.
BLOCK = 10 * SECOND
SECONDS_PER_WORD = 0.4
# A label that speaks while the reference is silent is more often noise than a stranger.
_STRANGER = 0.25
# A label with this much of a person's speech is clearly their main one.
_MAIN_SHARE = 2 / 3


class Voices(NamedTuple):
    """Amounts are seconds; from words, each word stands for SECONDS_PER_WORD."""

    timed: bool
    # Person by label.
    shared: Floats
    # Per label: while some person speaks; inside what the reference covers; and in all.
    evidence: Floats
    covered: Floats
    whole: Floats
    # Per person.
    spoken: Floats
    # Pieces of evidence, each inside one block. Person -1 is someone whom the reference lacks.
    label: Ints
    person: Ints
    block: Ints
    amount: Floats
    start: Floats


@once
def hear_voices(joins: Joins) -> Voices:
    return _from_time(joins) if joins.has_times else _from_words(joins)


def _from_time(joins: Joins) -> Voices:
    time, durations = joins.time, joins.durations["annotated"] / SECOND
    people, labels = time.reference_count, time.hypothesis_count
    shared = time.shared(durations)
    # Where labels outnumber people one of them may be a stranger, so only a person's clear main label gains.
    is_main = (shared > _MAIN_SHARE * shared.sum(axis=1, keepdims=True))[time.person, time.label]
    crowded = labels > people
    fair = durations / np.maximum(people, 1)
    groups = (
        (time.label[is_main], time.person[is_main], time.shared_slices[:, is_main], fair),
        (time.label[~is_main], time.person[~is_main], time.shared_slices[:, ~is_main], fair * ~crowded),
        (
            time.hypothesis.speaker,
            np.full(len(time.hypothesis.speaker), -1),
            time.hypothesis.times,
            _STRANGER * durations * (people == 0),
        ),
    )
    pieces = []
    for label, person, slices, weights in groups:
        useful = weigh(slices, weights) > 0
        spans = time.cuts[slices[:, useful]]
        span, block = expand(spans[0] // BLOCK, (spans[1] - 1) // BLOCK + 1)
        edges = np.array(
            (np.maximum(spans[0][span], block * BLOCK), np.minimum(spans[1][span], (block + 1) * BLOCK))
        )
        amount = lengths(np.interp(edges, time.cuts, running_total(weights)))
        pieces.append((label[useful][span], person[useful][span], block, amount, edges[0] / SECOND))
    spoken, covered = time.own(durations)
    return Voices(
        True,
        shared,
        time.own(durations * (people > 0))[1],
        covered,
        time.own(joins.durations["all"] / SECOND)[1],
        spoken,
        *(np.concatenate(column) for column in zip(*pieces, strict=True)),
    )


def _paired_words(joins: Joins) -> tuple[Ints, Ints]:
    said, heard = joins.words
    if 2 * len(said) < len(heard) and (found := excerpt_partners(said, heard)).max(initial=-1) >= 0:
        partner = found
    else:
        partner = joins.plain_alignment.partner
    mine = (partner >= 0).nonzero()[0]
    theirs = partner[mine]
    # A lone equal word is often chance.
    equal = said.token[mine] == heard.token[theirs]
    linked = equal[1:] & equal[:-1] & (mine[1:] - mine[:-1] == 1) & (theirs[1:] - theirs[:-1] == 1)
    keep = np.append(linked, False)[: len(mine)] | np.append(False, linked)[: len(mine)]
    return mine[keep], theirs[keep]


def _from_words(joins: Joins) -> Voices:
    said, heard = joins.words
    mine, theirs = _paired_words(joins)
    label, person = heard.speaker[theirs], said.speaker[mine]
    shared = table(person, label, joins.shape) * SECONDS_PER_WORD
    return Voices(
        False,
        shared,
        shared.sum(axis=0),
        shared.sum(axis=0),
        np.bincount(heard.speaker, minlength=joins.shape[1]).astype(np.float64) * SECONDS_PER_WORD,
        np.bincount(said.speaker, minlength=joins.shape[0]).astype(np.float64) * SECONDS_PER_WORD,
        label,
        person,
        (mine * (SECONDS_PER_WORD * SECOND / BLOCK)).astype(np.int64),
        np.full(len(mine), SECONDS_PER_WORD),
        heard.times[0][theirs] / SECOND if heard.timed else np.full(len(mine), np.nan),
    )
