"""What replies share: word pieces, marks among the words, channels, and segments that hold words."""

import re
from collections.abc import Mapping
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from attrib.arrays import Array, Ints, Mask, run_starts
from attrib.errors import InputError, shorten
from attrib.formats.parsing.columns import column_rows, fold, states_unit
from attrib.formats.parsing.numbers import numbers
from attrib.formats.parsing.records import Column, by_role, first_given
from attrib.formats.parsing.rows import NO_ROWS, Document, Rows, by_level, concatenate, objects
from attrib.formats.parsing.source import Source
from attrib.lexicon import Lexicon

_PUNCTUATION = ("punctuation", "punct")
_NO_SPEECH = ("spacing", "audio_event", "speaker_change")
# What Speechmatics and whisper.cpp call a speaker whom they cannot tell.
_NOBODY = ("UU", "?")
# Whisper gives the rest of `4,200` or `mm-hmm` as an item that lacks the usual leading space.
_CONTINUATIONS = (",", ".", "-", "'", "%", ":")
# In a list of word pieces at least this share begin a word. Fewer means a script with no spaces.
_LEAST_SPACED = 0.2


class Items(NamedTuple):
    rows: Rows
    # Which of the objects each row came from.
    origin: Ints
    headers: dict[str, str]
    unit_known: bool


def job_failed(source: Source, reason: object) -> InputError:
    return source.failure(
        f"the service's job failed: {shorten(str(reason), 200)}; "
        "run it again, or remove the file to count it as missed"
    )


def only_a_job(source: Source) -> InputError:
    return source.failure("this is the record of a job, not its transcript; download the transcript itself")


def field(fields: Mapping[str, Column], *names: str) -> Column:
    """The column with the first of these folded names, or an empty one."""
    return next((cells for name in names for key, cells in fields.items() if fold(key) == name), [])


def read_items(
    source: Source, fields: Mapping[str, Column], *, pieces: bool = False, audit: bool = False
) -> Items:
    """Words or segments. Punctuation and pieces join the word before them, and what is no speech goes."""
    if not any(fields.values()):
        return Items(NO_ROWS, NO_ROWS.place, {"text": "text"}, False)
    cells, headers = by_role(source, fields, audit=audit)
    size = len(next(iter(cells.values())))
    if channels := field(fields, "channel", "channelindex", "channellabel"):
        several = len(set(map(str, channels)) - {"None"}) > 1
        if several and None in (speakers := _known(cells.get("speaker", [None] * size))):
            cells["speaker"] = first_given(speakers, [_channel(each) for each in channels])
    rows = column_rows(source, range(1, size + 1), cells, headers)
    if not set(rows.speaker.tolist()).isdisjoint(_NOBODY):
        rows.speaker[np.isin(rows.speaker, _NOBODY)] = ""
    if logs := field(fields, "logprob"):
        rows.confidence[:] = np.exp(np.minimum(numbers(logs), 0))
    marks, keep = np.zeros(size, bool), np.ones(size, bool)
    if kinds := field(fields, "type"):
        names = Lexicon()
        kind = names.number(list(map(str, kinds)))
        marks = np.array([name in _PUNCTUATION for name in names.numbers])[kind]
        keep = np.array([name not in _NO_SPEECH for name in names.numbers])[kind]
    if status := field(fields, "translationstatus"):
        keep &= objects(status) != "translation"
    if pieces:
        keep &= ~np.isin(rows.text, ("<end>", "<fin>"))
    glued = _continues(cells.get("text", []), rows, pieces) & keep
    index = (keep & ~marks & ~glued).nonzero()[0]
    if len(index) < size:
        joined = ((marks | glued) & keep).nonzero()[0]
        _join(rows, index, joined[joined > (index[0] if len(index) else size)], marks)
        rows = rows.take(index)
    return Items(rows, index, headers, states_unit(cells, headers))


def _join(rows: Rows, words: Ints, rest: Ints, marks: Mask) -> None:
    """Add each of the rest to the word before it. A mark leaves the word's end as it is."""
    host = words[words.searchsorted(rest) - 1]
    np.add.at(rows.text, host, rows.text[rest])
    # Of repeated indices the last is kept.
    rows.times[1, host[~marks[rest]]] = rows.times[1, rest[~marks[rest]]]


def _known(speakers: Column) -> Column:
    return [None if each in _NOBODY else each for each in speakers]


def _channel(channel: Any) -> Any:
    return f"channel {channel}" if isinstance(channel, int) else channel


def _continues(texts: Column, rows: Rows, pieces: bool) -> Mask:
    """Which items are the rest of the word before them."""
    glued = np.zeros(rows.size, bool)
    if not texts or not (pieces or str(texts[0]).startswith(" ")) or set(map(type, texts)) != {str}:
        return glued
    if pieces:
        glued[1:] = [not re.search(r"\s", a[-1:] + b[:1]) and a != "" != b for a, b in pairwise(texts)]
        glued &= (~glued).mean() >= _LEAST_SPACED and not glued[1:].all()
    else:
        glued[1:] = [text.startswith(_CONTINUATIONS) for text in texts[1:]]
    glued[1:] &= rows.speaker[1:] == rows.speaker[:-1]
    return glued


def name_channels(rows: Rows, channel: Array, channels: int) -> None:
    """With several channels, a channel is a speaker, or has speakers of its own."""
    if channels > 1:
        pairs = zip(channel.tolist(), rows.speaker.tolist(), strict=True)
        rows.speaker[:] = [f"channel {number} {speaker}".strip() for number, speaker in pairs]


def nested(format: str, segments: Rows, words: Rows, owner: Ints) -> Document:
    """A segment is a turn. Its words are its text if it has any, and otherwise its own text is."""
    if not words.size:
        return by_level(format, segments)
    worded, first = _firsts(owner)
    last = np.append(first[1:], words.size) - 1
    for edge, word in enumerate((first, last)):
        # Words with no times stay inside their segment, and a segment with none spans its words.
        open_ended = np.isnan(words.times[edge, word])
        words.times[edge, word[open_ended]] = segments.times[edge, worded[open_ended]]
        words.measured[:, word[open_ended]] = False
        spanned = (np.fmin, np.fmax)[edge].reduceat(words.times[edge], first)
        untimed = np.isnan(segments.times[edge, worded])
        segments.times[edge, worded[untimed]] = spanned[untimed]
        segments.measured[edge, worded[untimed]] = ~np.isnan(spanned[untimed])
    labelled = words.speaker != ""
    holders, earliest = _firsts(owner[labelled])
    nameless = segments.speaker[holders] == ""
    segments.speaker[holders[nameless]] = words.speaker[labelled][earliest[nameless]]
    words.speaker[~labelled] = segments.speaker[owner[~labelled]]
    words.recording[:] = segments.recording[owner]
    if len(worded) < segments.size:
        bare = np.delete(np.arange(segments.size), worded)
        words = concatenate([words, segments.take(bare)]).take(np.append(owner, bare).argsort(kind="stable"))
    return beside(format, segments, words)


def _firsts(owner: Ints) -> tuple[Ints, Ints]:
    """The values of an ordered array, and where each first stands."""
    first = run_starts(owner)
    return owner[first], first


def beside(format: str, turns: Rows, words: Rows) -> Document:
    """Turns and words that are listed apart. Turns that name nobody add nothing to words that do."""
    timed = ~np.isnan(turns.times).any(axis=0) & (any(turns.speaker) or not any(words.speaker))
    turns.confidence[:] = np.nan
    return Document(
        format,
        turns.take(np.asarray(timed)),
        words=words if all(words.text.tolist()) else words.take(words.text != ""),
    )
