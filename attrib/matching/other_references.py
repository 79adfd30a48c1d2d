"""Where other references differ from the first, as alternatives."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from attrib.arrays import Ints, running_total
from attrib.lexicon import Lexicon
from attrib.matching.assignment import inverse
from attrib.matching.joins import Joins, Recording
from attrib.matching.words.edits import align_in_order
from attrib.settings import Settings
from attrib.text.words import Words
from attrib.transcript import NO_TEXT, Alternative, Choice, Transcript


class _Version(NamedTuple):
    """Another reference's tokens, laid beside the first's."""

    written: list[str]
    # For each, the first's token that it is aligned with or -1, and the one whose row it would join.
    partner: Ints
    host: Ints
    # The first's tokens that it does not have as they are.
    disputed: Ints


def with_alternatives(recording: Recording, others: Sequence[Transcript], settings: Settings) -> Recording:
    """A choice for each stretch between tokens that all agree on, parted where the speaker changes."""
    text = recording.reference.text or NO_TEXT
    if not len(text.token):
        return recording
    versions = [_version(Joins(recording._replace(hypothesis=other), settings)) for other in others]
    row = text.row_of()
    turn = running_total(np.diff(text.speaker[row]) != 0)
    agreed = np.ones(len(row), bool)
    for version in versions:
        agreed[version.disputed] = False
    # A stretch is known by the number of agreed tokens before it, and its turn.
    passed = running_total(agreed)
    own: defaultdict[tuple[int, int], list[int]] = defaultdict(list)
    for token in (~agreed).nonzero()[0].tolist():
        own[passed[token], turn[token]].append(token)
    theirs: defaultdict[tuple[int, int], list[list[tuple[str, int]]]] = defaultdict(
        lambda: [[] for _ in others]
    )
    for number, version in enumerate(versions):
        shared = (version.partner >= 0) & agreed[version.partner]
        before = running_total(shared)
        for at in (~shared).nonzero()[0].tolist():
            host = version.host[at]
            theirs[before[at], turn[host]][number].append((version.written[at], int(row[host])))
    after_agreed, turn_start = (
        np.append(0, agreed.nonzero()[0] + 1),
        turn.searchsorted(np.arange(turn[-1] + 1)),
    )
    choices = []
    for stretch, within in sorted({*own, *theirs}):
        alternatives = dict.fromkeys(
            Alternative(tuple(word for word, _ in each), tuple(host for _, host in each))
            for each in theirs[stretch, within]
        )
        at = int(max(after_agreed[stretch], turn_start[within]))
        speaker = int(text.speaker[row[turn_start[within]]])
        choices.append(Choice(at, speaker, tuple(own[stretch, within]), tuple(alternatives)))
    return recording._replace(reference=replace(recording.reference, choices=tuple(choices)))


def _version(joins: Joins) -> _Version:
    said, heard = joins.words
    lexicon = Lexicon()
    mine, my_keys = _tokens(said, said.source.argsort(kind="stable"), lexicon)
    theirs, their_keys = _tokens(heard, joins.whoever_spoke.order, lexicon)
    found = align_in_order(my_keys, their_keys)
    disputed = mine[np.append(their_keys, -1)[found] != my_keys]
    partner = np.append(mine, -1)[inverse(found, len(theirs))]
    # A token with no partner goes with the partner before it, or with the next if it opens a turn.
    turn = running_total(np.diff(heard.text.speaker[heard.text.row_of()[theirs]]) != 0)[: len(theirs)]
    last = np.maximum.accumulate(np.where(partner >= 0, np.arange(len(theirs)), -1))
    following = np.minimum.accumulate(np.where(partner >= 0, partner, len(said.text.token) - 1)[::-1])[::-1]
    host = np.where((last >= 0) & (turn[last] == turn), partner[last], following)
    written = [heard.text.vocabulary[token] for token in heard.text.token[theirs].tolist()]
    return _Version(
        written, partner, host, np.setdiff1d(np.arange(len(said.text.token)), np.setdiff1d(mine, disputed))
    )


def _tokens(words: Words, order: Ints, lexicon: Lexicon) -> tuple[Ints, Ints]:
    """The tokens that have words, and numbers that are equal where those words are."""
    keys: defaultdict[int, str] = defaultdict(str)
    for token, word in zip(words.source[order].tolist(), words.token[order].tolist(), strict=True):
        keys[token] += f"{word} "
    return np.array(list(keys), np.int64), lexicon.number(list(keys.values()))
