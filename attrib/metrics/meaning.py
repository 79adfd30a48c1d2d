"""Meaning lost: for each reference turn, its character error rate plus a cosine distance.

Both compare what the person said with what was put under their name. The cosine distance is SemDist
(Kim and others, 2021).
"""

from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from attrib.arrays import Ints
from attrib.matching.joins import Joins, once
from attrib.matching.words.join import gaps
from attrib.metrics.counts import Rate
from attrib.metrics.findings import Finding, finding_about, quote_words
from attrib.metrics.measure import Field, Figure, Measure, Needs
from attrib.sides import Side
from attrib.spans import SECOND
from attrib.text.basic import join_words
from attrib.text.words import Words

_PAUSE = SECOND
# Models read about 128 word pieces and ignore the rest, so a longer turn is scored in parts.
_LONGEST_TURN = 50
# A lost turn costs 2, so ten words outside any turn cost as much as losing a turn of ten.
_STRAY_WORD = 0.2
_WORTH_A_LISTEN = 0.5
_MOST_FINDINGS = 10


class Meaning(Rate, frozen=True):
    turns: int
    turns_with_errors: int
    # Both are summed over the turns.
    character_error: float
    distance: float
    # Words of the hypothesis that are in no turn of their label's person.
    stray_words: int
    rate: float | None = None

    @property
    def fraction(self) -> tuple[float, float]:
        return self.character_error + self.distance + _STRAY_WORD * self.stray_words, self.turns


class WrongTurn(NamedTuple):
    said: Ints
    heard: Ints
    character_error: float
    distance: float

    @property
    def score(self) -> float:
        return self.character_error + self.distance

    @property
    def severity(self) -> float:
        """In words: a lost turn counts all of its own."""
        return round(self.score / 2 * len(self.said), 2)


@once
def _turns(joins: Joins) -> list[Ints]:
    """The words of each reference turn: a segment, or a run of one person's single words."""
    words = joins.words.reference
    if not len(words):
        return []
    order = words.streams
    row = words.row[order]
    is_segment = words.text.row_size[row] > 1
    ends = words.breaks(order, _PAUSE) if words.timed else np.diff(order) != 1
    ends |= np.diff(words.speaker[order]) != 0
    ends |= (np.diff(row) != 0) & (is_segment[1:] | is_segment[:-1])
    return [
        part
        for turn in np.split(order, ends.nonzero()[0] + 1)
        for part in np.array_split(turn, -(-len(turn) // _LONGEST_TURN))
    ]


@once
def _heard_in(joins: Joins) -> dict[int, list[int]]:
    """The hypothesis's words by reference turn, with the strays under -1."""
    said, heard = joins.words
    partner, mapping = joins.word_join.partner, joins.word_join.mapping
    turn_of = np.full(len(heard), -1)
    for turn, words in enumerate(_turns(joins)):
        theirs = partner[words][partner[words] >= 0]
        turn_of[theirs[heard.speaker[theirs] == mapping[said.speaker[words[0]]]]] = turn
    order = heard.streams
    anchors = (turn_of[order] >= 0).nonzero()[0]
    by_turn: dict[int, list[int]] = {}
    for word, after in zip(order.tolist(), anchors.searchsorted(np.arange(len(order))).tolist(), strict=True):
        turn = int(turn_of[word])
        if turn < 0:
            turn = _nearest_turn(joins, word, order[anchors[max(after - 1, 0) : after + 1]], turn_of)
        by_turn.setdefault(turn, []).append(word)
    return by_turn


def _nearest_turn(joins: Joins, word: int, neighbours: Ints, turn_of: Ints) -> int:
    """An added word joins the turn of a paired word beside it under its label, if that turn is near."""
    said, heard = joins.words

    def gap(neighbour: int) -> int:
        if not joins.has_word_times:
            return 0
        return int(gaps(said.times[:, _turns(joins)[turn_of[neighbour]]], heard.times[:, [word]]).min())

    near = [
        (apart, heard.row[each] != heard.row[word], int(turn_of[each]))
        for each in neighbours.tolist()
        if heard.speaker[each] == heard.speaker[word] and (apart := gap(each)) <= _PAUSE
    ]
    return min(near)[-1] if near else -1


@once
def _wrong_turns(joins: Joins) -> list[WrongTurn]:
    from rapidfuzz.distance import Levenshtein

    from attrib.metrics.embedding import cosine_distances

    reference, hypothesis = joins.words
    spellings = reference.lexicon.spellings()

    def text(side: Words, words: Ints) -> str:
        return join_words([spellings[token] for token in side.token[words].tolist()])

    wrong: list[WrongTurn] = []
    texts: dict[int, tuple[str, str]] = {}
    for turn, said in enumerate(_turns(joins)):
        heard = np.array(_heard_in(joins).get(turn, ()), np.int64)
        mine, theirs = text(reference, said), text(hypothesis, heard)
        if mine != theirs:
            if theirs:
                texts[len(wrong)] = mine, theirs
            # The distance stays at its greatest where nothing was heard.
            wrong.append(WrongTurn(said, heard, Levenshtein.distance(mine, theirs) / len(mine), 1.0))
    if texts:
        distances = cosine_distances(joins.settings.meaning_model, *zip(*texts.values(), strict=True))
        for at, distance in zip(texts, distances.tolist(), strict=True):
            wrong[at] = wrong[at]._replace(distance=distance)
    return wrong


def meaning(joins: Joins) -> Meaning:
    wrong = _wrong_turns(joins)
    return Meaning(
        turns=len(_turns(joins)),
        turns_with_errors=len(wrong),
        character_error=sum((turn.character_error for turn in wrong), 0.0),
        distance=sum((turn.distance for turn in wrong), 0.0),
        stray_words=len(_heard_in(joins).get(-1, ())),
    )


def meaning_findings(joins: Joins) -> list[Finding]:
    bad = (turn for turn in _wrong_turns(joins) if turn.score >= _WORTH_A_LISTEN)
    return [
        replace(
            finding_about(
                joins,
                Side.REFERENCE,
                turn.said,
                kind="meaning",
                severity=turn.severity,
                detail=f"the turn scores {turn.score:.2f}",
            ),
            hypothesis=quote_words(joins.words.hypothesis, turn.heard),
        )
        for turn in sorted(bad, key=lambda turn: -turn.severity)[:_MOST_FINDINGS]
    ]


MEANING = Measure(
    "meaning",
    Needs.WORDS,
    {"meaning": Field(meaning)},
    (Figure("meaning", "Meaning lost per turn", "Meaning", "turn", by_recording=False),),
    default=False,
    findings=meaning_findings,
    finding_titles={"meaning": "Meaning changed"},
)
