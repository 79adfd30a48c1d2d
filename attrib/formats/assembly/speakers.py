"""Reconciling the speakers of a side's words with those of its turns."""

import numpy as np

from attrib.arrays import Ints, heaviest, nearest, running_total
from attrib.errors import some
from attrib.formats.assembly.turns import to_ticks
from attrib.formats.parsing.rows import Rows
from attrib.spans import SECOND, crossings, lengths
from attrib.text.words import spread


def _ticks(rows: Rows) -> Ints:
    times = to_ticks(rows.times)
    # A word of no length must still meet the turn that it lies in.
    times[1] += times[1] == times[0]
    return times


def speakers_from_turns(text: Rows, turns: Rows) -> Rows:
    """Give each word that has no speaker the one whose turns cover most of it, or else the nearest turn's."""
    if all(text.speaker.tolist()):
        return text
    text = _split_unlabelled(text)
    unlabelled = (text.speaker == "").nonzero()[0]
    names, speaker = np.unique(turns.speaker, return_inverse=True)
    words, spans = _ticks(text)[:, unlabelled], _ticks(turns)
    word, turn, shared = crossings(words, spans)
    best = heaviest(word, speaker[turn], lengths(shared), len(unlabelled))
    order = spans.ravel().argsort(kind="stable")
    closest = order[nearest(spans.ravel()[order], words.sum(axis=0) // 2)] % turns.size
    text.speaker[unlabelled] = names[np.where(best >= 0, best, speaker[closest])]
    return text


def _split_unlabelled(text: Rows) -> Rows:
    """A row for each word of the segments that have no speaker, since a speaker can change inside one."""
    pieces = [
        [row] if speaker else row.split() or [""]
        for row, speaker in zip(text.text, text.speaker, strict=True)
    ]
    sizes = np.array([len(each) for each in pieces])
    row = np.arange(text.size).repeat(sizes)
    words = text.take(row)
    words.text[:] = [word for each in pieces for word in each]
    characters = np.array([len(word) or 1 for word in words.text])
    words.times[:] = spread(to_ticks(text.times), row, characters)[:2] / SECOND
    bounds, position = running_total(sizes), np.arange(len(row))
    words.measured[:] &= (position == bounds[row], position == bounds[row + 1] - 1)
    return words


def rename_turns(turns: Rows, text: Rows, notices: list[str]) -> Rows:
    """Where an RTTM and a transcript call the same people by different names, use the transcript's."""
    if set(turns.speaker) & set(text.speaker) or not all(text.speaker):
        return turns
    labels, label = np.unique(turns.speaker, return_inverse=True)
    names, name = np.unique(text.speaker, return_inverse=True)
    turn, row, shared = crossings(_ticks(turns), _ticks(text))
    best = heaviest(label[turn], name[row], lengths(shared), len(labels))
    if (best < 0).any() or len(set(best.tolist())) < len(best):
        notices.append("the turns and the words name their speakers differently, so each keeps its own")
        return turns
    pairs = some(f"{old} is {new}" for old, new in zip(labels, names[best], strict=True))
    notices.append(f"the turns' speakers were matched to the words' by time: {pairs}")
    return turns._replace(speaker=names[best][label])
