"""`--normalize spoken`: where the hypothesis says what the reference says, it gets the reference's words.

The reference stays as it is, so every measure keeps its denominator and runs on plain words.
"""

from collections.abc import Iterator

import numpy as np
from msgspec.structs import replace

from attrib.arrays import Ints, Mask, expand, running_total
from attrib.matching.assignment import inverse
from attrib.matching.words.edits import align_in_order
from attrib.matching.words.join import with_best_mapping
from attrib.matching.words.openings import openings_of, promising
from attrib.sides import Sides
from attrib.text.same_speech import Run, same_speech
from attrib.text.words import Words

# In a long run of errors, a word is tried against this many on either side of its own place.
_REACH = 10

# The words of each side that say the same.
Match = Sides[Ints]


def find_forms(words: Sides[Words], language: str | None, protected: Mask) -> list[Match]:
    """`protected` marks the reference's words that count only as they are spelled."""
    said, heard = words
    if not len(said) or not len(heard):
        return []
    spellings = said.lexicon.array()
    openings = openings_of(spellings.tolist())
    taken = Sides(protected.copy(), np.zeros(len(heard), bool))
    matches: list[Match] = []

    def search(orders: Sides[Ints]) -> Ints:
        runs = Sides(Run(said, orders.reference, spellings), Run(heard, orders.hypothesis, spellings))
        partner = align_in_order(runs.reference.token, runs.hypothesis.token)
        for match in _matches(runs, promising(runs, _in_errors(runs, partner), openings), language):
            if not taken.reference[match.reference].any() and not taken.hypothesis[match.hypothesis].any():
                taken.reference[match.reference] = taken.hypothesis[match.hypothesis] = True
                matches.append(match)
        return partner

    partner = search(words.map(lambda side: np.arange(len(side))))
    if (said.timed or heard.timed) and said.speaker.any() and heard.speaker.any():
        # Where people overlap, only their own order keeps a phrase together.
        search(_person_by_person(said, heard, partner))
    return matches


def _person_by_person(said: Words, heard: Words, partner: Ints) -> Sides[Ints]:
    """Both sides' words with the people in order of speaking, and each label in its person's place."""
    shape = int(said.speaker.max()) + 1, int(heard.speaker.max()) + 1
    rank = inverse(said.first_heard(shape[0]), shape[0])
    owner = inverse(with_best_mapping(said, heard, partner, shape).mapping, shape[1])
    ranks = Sides(rank[said.speaker], np.append(rank, shape[0])[owner][heard.speaker])
    return ranks.map(lambda side: side.astype(np.int16).argsort(kind="stable"))


def _in_errors(runs: Sides[Run], partner: Ints) -> Sides[Ints]:
    """Pairs of places in one run of errors, or just before it."""
    said, heard = runs.reference.token, runs.hypothesis.token
    right = ((partner >= 0) & (heard[partner] == said)).nonzero()[0]
    # Each run begins with the correct word before it, which may belong to the form: "5 percent" and "5%".
    edges = np.concatenate(([0], right, [len(said)]))
    other_edges = np.concatenate(([0], partner[right], [len(heard)]))
    wrong = (edges[1:] - edges[:-1] > 1) | (other_edges[1:] - other_edges[:-1] > 1)
    wrong[0] = True
    at = wrong.nonzero()[0]
    low, high, other_low, other_high = edges[at], edges[at + 1], other_edges[at], other_edges[at + 1]
    run, mine = expand(low, high)
    middle = other_low[run] + (mine - low[run]) * (other_high - other_low)[run] // (high - low)[run]
    pair, theirs = expand(
        np.maximum(middle - _REACH, other_low[run]), np.minimum(middle + _REACH, other_high[run])
    )
    return Sides(mine[pair], theirs)


def _matches(runs: Sides[Run], places: Sides[Ints], language: str | None) -> Iterator[Match]:
    stop = other_stop = 0
    for at, other in zip(places.reference.tolist(), places.hypothesis.tolist(), strict=True):
        if at >= stop and other >= other_stop and (stops := same_speech(runs, at, other, language)):
            stop, other_stop = stops
            yield Sides(runs.reference.order[at:stop], runs.hypothesis.order[other:other_stop])


def reworded(said: Words, heard: Words, matches: list[Match]) -> Words:
    """The new words are dealt out over the old, and share their times."""
    new, old = (np.concatenate(side) for side in zip(*matches, strict=True))
    first, last = _dealt(matches)
    host, last_host = old[first], old[last]
    kept = np.delete(np.arange(len(heard)), old)
    order = np.append(kept, host).argsort(kind="stable")
    origin = np.append(kept, host)[order]
    # Tokens that others' words stand between are not quoted together.
    reach = heard.source[last_host] - heard.source[host]
    span = np.where(reach == last - first, reach, 0) + 1
    placed = None
    if heard.timed:
        placed = np.hstack((heard.placed.take(kept, axis=1), _shared_times(heard, host, last_host)))
    return replace(
        heard,
        token=np.append(heard.token[kept], said.token[new])[order],
        source=heard.source[origin],
        row=heard.row[origin],
        speaker=heard.speaker[origin],
        fixed=None if placed is None else placed.take(order, axis=1),
        span=np.append(np.ones_like(kept), span)[order],
    )


def _dealt(matches: list[Match]) -> tuple[Ints, Ints]:
    """For each new word, the first and last old word that it stands for, counted through all the matches."""
    new_sizes, old_sizes = np.array([(len(mine), len(theirs)) for mine, theirs in matches]).T
    match, step = expand(np.zeros_like(new_sizes), new_sizes)
    new, old, start = new_sizes[match], old_sizes[match], running_total(old_sizes)[match]
    first = start + step * old // new
    return first, np.where(old > new, start + ((step + 1) * old - 1) // new, first)


def _shared_times(heard: Words, host: Ints, last_host: Ints) -> Ints:
    """Starts, ends and midpoints. New words that have one host divide its time evenly."""
    at = np.arange(len(host))
    place = at - np.maximum.accumulate(np.where(np.diff(host, prepend=-1) != 0, at, 0))
    start = heard.times[0][host]
    length = np.maximum(heard.times[1][last_host] - start, 0)
    halves = 2 * place + np.array([[0], [2], [1]])
    placed: Ints = start + length * halves // (2 * np.bincount(host)[host])
    return placed
