"""ORC-WER and DI-cpWER (von Neumann and others, MeetEval), with and without the word collar.

ORC gives each reference segment, whole and in order of start, to the label where it costs least. DI-cpWER
gives each hypothesis segment to a person. What cpWER has beyond either is only a matter of speakers.
"""

from functools import partial

import numpy as np
from msgspec.structs import replace

from attrib.arrays import Ints, running_total
from attrib.matching.assignment import inverse
from attrib.matching.joins import Joins
from attrib.matching.orc.bands import Pieces
from attrib.matching.orc.search import best_assignment
from attrib.matching.words.alignment import Alignment, align_streams
from attrib.matching.words.timed_alignment import align_timed, reach_of
from attrib.metrics.counts import derive
from attrib.metrics.measure import Figure, Measure, Needs, headline
from attrib.metrics.word_errors import WordErrors, word_errors
from attrib.sides import Side, Sides
from attrib.spans import ticks
from attrib.text.words import Words


class AssignedErrors(WordErrors, frozen=True):
    # A proven lower bound. The errors are the fewest possible if they equal it.
    least_errors: int = 0
    exact: bool = False
    # How many more errors cpWER has, or tcpWER with the collar.
    only_speakers: int = 0
    # For one recording: the speaker of the other side that each segment went to, in order of start.
    assignment: list[str] | None = None

    def __post_init__(self) -> None:
        WordErrors.__post_init__(self)
        derive(self, "exact", self.errors == self.least_errors)


def assigned_errors(joins: Joins, dealt: Side, *, timed: bool) -> AssignedErrors:
    """`dealt` is the side whose segments are given out."""
    by_speaker = joins.timed_alignment if timed else joins.stream_alignment
    best = plain = word_errors(joins.words, by_speaker)
    least, names = plain.errors, []
    if all(map(len, joins.words)):
        order, bounds = _segments(joins, dealt)
        solution = best_assignment(*_pieces(joins, dealt, order, bounds, timed=timed))
        offers = [solution.stream] if solution else []
        if not solution and not timed and joins.has_word_times:
            # The collar makes a long recording small enough, and its answer is nearly as good.
            narrow = best_assignment(*_pieces(joins, dealt, order, bounds, timed=True))
            offers += [narrow.stream] if narrow else []
        if not solution or solution.gain < solution.most:
            mapping = (
                by_speaker.mapping if dealt is Side.REFERENCE else inverse(by_speaker.mapping, joins.shape[1])
            )
            offers.append(np.maximum(mapping, 0)[joins.words[dealt].speaker[order[bounds[:-1]]]])
        counted = [
            (_count(joins, dealt, order, each.repeat(np.diff(bounds)), timed=timed), each) for each in offers
        ]
        best, stream = min(counted, key=lambda each: each[0].errors)
        least = sum(map(len, joins.words)) - (solution.most if solution else _most_in_any_order(joins.words))
        names = [joins.speakers[dealt.other][at] for at in stream.tolist()]
    return AssignedErrors(
        best.length,
        best.substitutions,
        best.deletions,
        best.insertions,
        least_errors=least,
        only_speakers=plain.errors - best.errors,
        assignment=names,
    )


def _segments(joins: Joins, side: Side) -> tuple[Ints, Ints]:
    """The words in order of their segments, and where each begins. Single words are joined into turns."""
    words, transcript = joins.words[side], (joins.reference, joins.hypothesis)[side]
    order, sizes = np.arange(len(words)), words.text.row_size
    if (
        len(transcript.segments.speaker) == len(sizes)
        if words.timed and transcript.timed
        else sizes.max() > 1
    ):
        opens = np.diff(words.row, prepend=-1) != 0
    else:
        order = words.streams if words.timed else order
        turn = running_total(words.breaks(order, ticks(joins.settings.join_gap)))
        # A turn stands where its first word does.
        first = order[turn.searchsorted(turn)]
        order, first = order[first.argsort(kind="stable")], np.sort(first)
        opens = np.diff(first, prepend=-1) != 0
    return order, np.append(opens.nonzero()[0], len(words))


def _pieces(joins: Joins, dealt: Side, order: Ints, bounds: Ints, *, timed: bool) -> tuple[Pieces, Pieces]:
    said, heard = joins.words
    reach = (
        Sides(reach_of(said, joins.word_collar), np.array((heard.middle, heard.middle + 1)))
        if timed
        else None
    )
    other = joins.words[dealt.other]
    stream_bounds = np.array(other.stream_bounds(joins.shape[dealt.other]))
    return (
        Pieces(joins.words[dealt].token[order], reach[dealt][:, order] if reach else None, bounds),
        Pieces(
            other.token[other.streams], reach[dealt.other][:, other.streams] if reach else None, stream_bounds
        ),
    )


def _count(joins: Joins, dealt: Side, order: Ints, speaker: Ints, *, timed: bool) -> WordErrors:
    words = joins.words[dealt]
    moved = replace(
        words, token=words.token[order], speaker=speaker, fixed=words.placed[:, order] if timed else None
    )
    sides: Sides[Words] = joins.words._replace(**{dealt.name.lower(): moved})
    size = joins.shape[dealt.other]
    same = (size, size), np.arange(size)
    aligned: Alignment = (
        align_timed(*sides, same[0], joins.word_collar, same[1]) if timed else align_streams(*sides, *same)
    )
    return word_errors(sides, aligned)


def _most_in_any_order(words: Sides[Words]) -> int:
    said, heard = (np.bincount(side.token, minlength=len(side.lexicon.numbers)) for side in words)
    return min(map(len, words)) + int(np.minimum(said, heard).sum())


def _measure(name: str, short: str, title: str, dealt: Side, *, timed: bool) -> Measure:
    needs = Needs.WORD_TIMES if timed else Needs.WORDS
    sample = partial(assigned_errors, dealt=dealt, timed=timed)
    return headline(Figure(name, f"{title} ({short})", short, "word"), needs, sample, default=False)


ORCWER = _measure("orcwer", "ORC-WER", "Words wrong, any label", Side.REFERENCE, timed=False)
TCORCWER = _measure("tcorcwer", "tcORC-WER", "Words wrong by time, any label", Side.REFERENCE, timed=True)
DICPWER = _measure("dicpwer", "DI-cpWER", "Words wrong, labels corrected", Side.HYPOTHESIS, timed=False)
DITCPWER = _measure("ditcpwer", "DI-tcpWER", "Wrong by time, labels corrected", Side.HYPOTHESIS, timed=True)
