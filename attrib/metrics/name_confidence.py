"""Who each label may be, and the probability that unlimited reference would give it the same name.

The shares of people under a label get a Dirichlet posterior, in which a block of speech adds at
most two units. Evidence for the main person counts for more the more of that person's speech the
label holds: a sliver is usually spill over a boundary. Speech that the reference does not cover
may have changed hands, which no amount of covered speech rules out, so it lowers the confidence.
"""

from typing import NamedTuple

import numpy as np

from attrib.arrays import Floats, Ints, number_keys
from attrib.matching.voices import Voices

# A person who speaks in this much of a label's evidence fills it.
LEAST_PURITY = 0.8
_BLOCK_UNITS = 2.0
_PRIOR = 0.25
# A unit's weight when the label holds none of the person's speech, and what holding all of it adds.
_SLIVER_WEIGHT, _HELD_WEIGHT = 0.5, 2.0
# Less evidence than this never earns the usual threshold, however clean it is.
_LEAST_SECONDS, _MOST_ON_LESS = 3.0, 0.94
# People further down hardly change the chance that the first is the largest.
_CANDIDATES = 4
_GRID = (np.arange(64) + 0.5) / 64
_TINY = 1e-9
# Too small a chance to show in a confidence's four decimals.
_NO_DOUBT = 1e-6


class Risks(NamedTuple):
    """How much each sign, at its worst, adds to the chance that unchecked speech is someone else's."""

    # The person also speaks under other labels.
    split: float
    # The system mixes people, in any of its labels.
    mixing: float
    # The labels were seen to follow few changes of speaker, so little shows that they tell people apart.
    untested: float


# The choice of `python -m tests.benchmarks.name_calibration`, on five corpora.
RISKS = Risks(split=0.025, mixing=0.025, untested=0.2)


class Candidates(NamedTuple):
    """By label, the likeliest people first. Where there are too few, person -1 has no seconds."""

    person: Ints
    pair: Ints
    seconds: Floats
    # The share of the label's evidence in which they speak, and of their speech that the label holds.
    purity: Floats
    held: Floats


class Support(NamedTuple):
    """By label, all that its confidence depends on."""

    chance: Floats
    # A column for each of `Risks`, scaled by the share of the label that is unchecked.
    signs: Floats
    ceiling: Floats

    def confidence(self, risks: Risks = RISKS) -> Floats:
        risk: Floats = (self.signs * risks).sum(axis=1)
        return np.minimum(self.chance * np.maximum(1 - risk, 0), self.ceiling).round(4)


def rank_people(voices: Voices, claimed: Ints) -> Candidates:
    """By seconds under the label. Of people who each fill it, by talking at once, the best fit is first.

    A tie goes to the person whose name the label has (`claimed`), and then to the one heard first.
    """
    label, person, seconds, first = voices.pairs
    purity, held = np.minimum(seconds / voices.evidence[label], 1), seconds / voices.spoken[person]
    fit = purity * held * (purity >= LEAST_PURITY)
    order = np.lexsort((first, -held, claimed[label] != person, -seconds, -fit, label))
    rank = np.arange(len(label)) - label.searchsorted(label)
    best = rank < _CANDIDATES
    pair = np.full((len(voices.whole), _CANDIDATES), -1)
    pair[label[best], rank[best]] = order[best]
    amounts = np.zeros((3, len(label) + 1))
    amounts[:, :-1] = seconds, purity, held
    return Candidates(np.concatenate((person, (-1,)))[pair], pair, *amounts[:, pair])


def weigh_support(voices: Voices, candidates: Candidates) -> Support:
    units, stranger = _units(voices, candidates.pair)
    main, held = candidates.seconds[:, 0], candidates.held[:, 0]
    # People who each fill a label were heard at once, so their units go to the one whom it holds.
    fills = candidates.purity >= LEAST_PURITY
    fills[:, 0] = True
    claim = candidates.held * fills
    pooled = (units * fills).sum(axis=1, keepdims=True) / (claim.sum(axis=1, keepdims=True) + _TINY)
    weighted = np.where(fills, pooled * claim * (_SLIVER_WEIGHT + _HELD_WEIGHT * claim), units)
    chance = _chance_of_largest(np.concatenate((weighted, stranger[:, None]), axis=1) + _PRIOR)

    signs = np.empty((len(Risks._fields), len(main)))
    signs[0] = 1 - held
    recordings = voices.recordings
    signs[1] = (1 - recordings.sums(main) / (recordings.sums(voices.evidence) + _TINY))[recordings.group]
    signs[2] = 1 / (1 + _changes_followed(voices, candidates))[recordings.group]
    signs *= 1 - voices.covered / (voices.whole + _TINY)

    # A label that nobody fills is no one person: its name is right only as often as they speak in it.
    purity = candidates.purity[:, 0]
    most = np.where(voices.evidence < _LEAST_SECONDS, _MOST_ON_LESS, 1)
    return Support(chance, signs.T, np.where(purity < LEAST_PURITY, purity, most))


def _changes_followed(voices: Voices, candidates: Candidates) -> Ints:
    """By recording, how often the speaker changes in speech that is under that speaker's own label."""
    pieces, main = voices.pieces, candidates.pair[:, 0]
    own = ((pieces.pair == main[pieces.label]) & (pieces.pair >= 0)).nonzero()[0]
    # Of labels that start together, the one that was heard first comes first.
    ranked = np.lexsort((candidates.seconds[:, 0], np.append(voices.pairs.first, 0)[main]))
    place = pieces.place[own] - pieces.place[own].min(initial=np.iinfo(np.int64).max)
    label = ranked[np.sort(place * len(ranked) + ranked.argsort()[pieces.label[own]]) % max(len(ranked), 1)]
    person, recording = candidates.person[:, 0][label], voices.recordings.group[label]
    changes = (person[1:] != person[:-1]) & (recording[1:] == recording[:-1])
    return np.bincount(recording[1:][changes], minlength=voices.recordings.count)


def _units(voices: Voices, pair: Ints) -> tuple[Floats, Floats]:
    """Independent evidence for each of these pairs, and by label for someone whom the reference lacks."""
    pieces, labels = voices.pieces, len(voices.whole)
    cell, _ = number_keys(pieces.block * labels + pieces.label)
    in_block = np.bincount(cell, pieces.amount)[cell]
    units = pieces.amount * _BLOCK_UNITS / np.maximum(in_block, _BLOCK_UNITS)
    known = pieces.pair >= 0
    by_pair = np.bincount(pieces.pair[known], units[known], len(voices.pairs.label) + 1)
    return by_pair[pair].astype(float), np.bincount(pieces.label, units * ~known, labels).astype(float)


def _chance_of_largest(shape: Floats) -> Floats:
    """Per row, the probability that the first share of a Dirichlet draw is the largest."""
    shape = np.maximum(shape / np.maximum(shape.max(axis=1, keepdims=True) / 100, 1), _PRIOR)
    # Chernoff's bound on the chance that each rival is larger settles most labels.
    first, rivals = shape[:, :1], np.minimum(shape[:, 1:], shape[:, :1])
    mean = (first + rivals) / 2
    bounds = np.exp(first * np.log(mean / first) + rivals * np.log(mean / rivals))
    chance, doubtful = np.ones(len(shape)), bounds.sum(axis=1) > _NO_DOUBT
    chance[doubtful] = _integrated(shape[doubtful])
    return chance


def _integrated(shape: Floats) -> Floats:
    """Shares are gamma variables; in their fourth root each density is smooth enough for a short grid."""
    most = shape.max(axis=1)
    root = (most + 6 * np.sqrt(most) + 8) ** 0.25 * _GRID[:, None]
    # Grid point by share by row. It is the measure's largest array, so each step works in place.
    mass = np.log(root)[:, None] * (4 * shape.T - 1).copy()
    mass -= np.square(root * root)[:, None]
    mass -= mass.max(axis=0)
    np.exp(np.maximum(mass, -40, out=mass), out=mass)
    below = mass.cumsum(axis=0)
    whole = below[-1].prod(axis=0)
    below -= mass / 2
    chance: Floats = (mass[:, 0] * below[:, 1:].prod(axis=1)).cumsum(axis=0)[-1] / whole
    return chance
