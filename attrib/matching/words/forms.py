"""`--normalize spoken`: where the hypothesis says what the reference says, it gets the reference's words.

The reference stays as it is, so every measure keeps its denominator and runs on plain words.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from attrib.arrays import Ints, Mask, expand, running_total
from attrib.matching.assignment import inverse
from attrib.matching.words.alignment import align_in_order
from attrib.matching.words.join import with_best_mapping
from attrib.sides import Sides
from attrib.text.forms import has_other_forms, is_numeric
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
    taken = Sides(protected.copy(), np.zeros(len(heard), bool))
    partner = align_in_order(said.token, heard.token)
    matches = list(_matches(words, words.map(lambda side: np.arange(len(side))), partner, taken, language))
    if (said.timed or heard.timed) and said.speaker.any() and heard.speaker.any():
        # Where people overlap, only their own order keeps a phrase together.
        shape = int(said.speaker.max()) + 1, int(heard.speaker.max()) + 1
        rank = inverse(said.first_heard(shape[0]), shape[0])
        owner = np.append(rank, shape[0])[
            inverse(with_best_mapping(said, heard, partner, shape).mapping, shape[1])
        ]
        orders = Sides(rank[said.speaker].argsort(kind="stable"), owner[heard.speaker].argsort(kind="stable"))
        partner = align_in_order(said.token[orders.reference], heard.token[orders.hypothesis])
        matches += _matches(words, orders, partner, taken, language)
    return matches


def _matches(
    words: Sides[Words], orders: Sides[Ints], partner: Ints, taken: Sides[Mask], language: str | None
) -> Iterator[Match]:
    mine, theirs = _candidates(words, orders, partner)
    if not len(mine):
        return
    runs = Sides(*map(Run, words, orders))
    said, heard = runs.reference.words, runs.hypothesis.words
    reached = 0, 0
    for at, other in zip(mine.tolist(), theirs.tolist(), strict=True):
        if at < reached[0] or other < reached[1] or not _may_agree(said[at], heard[other]):
            continue
        if stops := same_speech(runs, Sides(at, other), language):
            match = Sides(orders.reference[at : stops.reference], orders.hypothesis[other : stops.hypothesis])
            reached = stops
            if not any(used[run].any() for used, run in zip(taken, match, strict=True)):
                taken.reference[match.reference] = taken.hypothesis[match.hypothesis] = True
                yield match


def _may_agree(a: str, b: str) -> bool:
    return a.startswith(b) or b.startswith(a) or has_other_forms(a) or has_other_forms(b) or is_numeric(a + b)


def _candidates(words: Sides[Words], orders: Sides[Ints], partner: Ints) -> tuple[Ints, Ints]:
    """Pairs of places in one run of errors, or just before it, at which a shared form could begin."""
    said, heard = (side.token[order] for side, order in zip(words, orders, strict=True))
    right = ((partner >= 0) & (heard[partner] == said)).nonzero()[0]
    # Each run begins with the correct word before it, which may belong to the form: "5 percent" and "5%".
    low, other_low = np.append(0, right), np.append(0, partner[right])
    high, other_high = np.append(right, len(said)), np.append(partner[right], len(heard))
    wrong = (high - low > 1) | (other_high - other_low > 1)
    wrong[0] = True
    low, high, other_low, other_high = low[wrong], high[wrong], other_low[wrong], other_high[wrong]
    run, mine = expand(low, high)
    middle = other_low[run] + (mine - low[run]) * (other_high - other_low)[run] // (high - low)[run]
    pair, theirs = expand(
        np.maximum(middle - _REACH, other_low[run]), np.minimum(middle + _REACH, other_high[run])
    )
    mine = mine[pair]
    spellings = words.reference.lexicon.spellings()
    initial = np.array(spellings, "U1")
    numeric = np.fromiter(map(is_numeric, spellings), bool, len(spellings))
    a, b = said[mine], heard[theirs]
    signed = np.zeros(len(a), bool)
    for side, order, places in zip(words, orders, (mine, theirs), strict=True):
        if "&" in "".join(side.text.vocabulary):
            near = np.array(["&" in token for token in side.text.vocabulary])[side.text.token]
            signed |= (near | np.roll(near, -1))[side.source[order[places]]]
    wanted = numeric[a] | numeric[b] | ((initial[a] == initial[b]) & ((a != b) | signed))
    return mine[wanted], theirs[wanted]


def reworded(said: Words, heard: Words, matches: list[Match]) -> Words:
    """The new words are dealt out over the old, and share their times."""
    new, old = (np.concatenate(side) for side in zip(*matches, strict=True))
    new_size, old_size = np.array([(len(mine), len(theirs)) for mine, theirs in matches]).T
    match, step = expand(np.zeros_like(new_size), new_size)
    first = running_total(old_size)[match]
    host = old[first + step * old_size[match] // new_size[match]]
    joined = ((step + 1) * old_size[match] - 1) // new_size[match] - step * old_size[match] // new_size[match]
    joined *= old_size[match] > new_size[match]
    last = old[first + step * old_size[match] // new_size[match] + joined]
    kept = np.delete(np.arange(len(heard)), old)
    order = np.append(kept, host).argsort(kind="stable")
    origin = np.append(kept, host)[order]
    # Tokens that others' words stand between are not quoted together.
    reach = heard.source[last] - heard.source[host]
    placed = None
    if heard.timed:
        share = np.bincount(host)[host]
        place = np.arange(len(host)) - np.maximum.accumulate(
            np.where(np.append(True, host[1:] != host[:-1]), np.arange(len(host)), 0)
        )
        start = heard.times[0][host]
        length = np.maximum(heard.times[1][last] - start, 0)
        edges = start + length * (2 * place + np.array([[0], [2], [1]])) // (2 * share)
        placed = np.hstack((heard.placed[:, kept], edges))[:, order]
    return replace(
        heard,
        token=np.append(heard.token[kept], said.token[new])[order],
        source=heard.source[origin],
        row=heard.row[origin],
        speaker=heard.speaker[origin],
        fixed=placed,
        span=np.append(np.ones_like(kept), np.where(reach == joined, reach, 0) + 1)[order],
    )
