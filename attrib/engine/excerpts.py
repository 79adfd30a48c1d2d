"""A reference that covers only a part of its recording."""

import numpy as np
from msgspec.structs import replace

from attrib.arrays import Ints, running_total
from attrib.errors import InputError, some, timestamp
from attrib.matching.anchors import excerpt_partners
from attrib.matching.clock.timestamps import pair_timestamps
from attrib.matching.joins import Joins, Recording
from attrib.result import Notice
from attrib.settings import Settings
from attrib.spans import SECOND, covered, lengths, union
from attrib.transcript import Transcript

# A reference covers its turns, and the pauses between them up to this long.
_LONGEST_PAUSE = 60 * SECOND
# Less of the hypothesis than this outside is a false alarm like any other.
_LEAST_OUTSIDE, _LEAST_WORDS_OUTSIDE = 30 * SECOND, 75
# A hypothesis with less speech than this, against the reference's, is merely elsewhere: on a wrong clock.
_MORE_SPEECH = 1.2
# One whose turns are this much longer has its times in another unit.
_OTHER_UNIT = 300
# A phrase found this many excerpt's lengths from where the others put it is there by chance.
_STRAY = 0.5


def refuse_excerpts(recordings: list[Recording], settings: Settings) -> None:
    partial = {
        each.id: why for each in recordings if each.uem is None and (why := _why_partial(each, settings))
    }
    if partial:
        raise InputError(
            f"the reference covers only a part of {some(partial)}: {next(iter(partial.values()))}; "
            "give --excerpt to score just what it covers, --uem to say what to score, "
            "or --no-excerpt to count the rest as errors"
        )


def cut_to_excerpts(recordings: list[Recording], settings: Settings) -> tuple[list[Recording], Notice]:
    notice = Notice("sample", "This is a sample: only what the reference covers was scored.")
    return [each if each.uem is not None else _cut(each, settings) for each in recordings], notice


def _cut(recording: Recording, settings: Settings) -> Recording:
    joins = Joins(recording, settings)
    if joins.reference.extent:
        recording = recording._replace(uem=union(joins.turns.reference.times, _LONGEST_PAUSE))
    if _by_words(joins):
        if not (found := _find(joins)):
            raise InputError(
                f"recording {recording.id}: no phrase of the reference was found in the hypothesis, "
                "so --excerpt cannot place it; give both sides times, or leave --excerpt out"
            )
        recording = recording._replace(hypothesis=_tokens_between(recording.hypothesis, *found))
    return recording


def _why_partial(recording: Recording, settings: Settings) -> str | None:
    said, heard = recording.reference, recording.hypothesis
    if said.extent and heard.extent:
        (spoken, turns), (claimed, claims) = _speech(said), _speech(heard)
        if _MORE_SPEECH * spoken < claimed and claimed * turns < _OTHER_UNIT * spoken * claims:
            return _outside_in_time(Joins(recording, settings))
    elif said.text and heard.text and len(heard.text.token) > 2 * len(said.text.token):
        found = _find(Joins(recording, settings))
        outside = len(heard.text.token) - (found[1] - found[0]) if found else 0
        if outside >= max(_LEAST_WORDS_OUTSIDE, len(heard.text.token) / 2):
            return f"{outside:,} of the hypothesis's {len(heard.text.token):,} words lie outside it"
    return None


def _speech(side: Transcript) -> tuple[int, int]:
    """How long its turns last together, and how many they are."""
    times, speaker, _ = side.segments if len(side.segments.speaker) else side.loose_words
    return int(np.add.reduce(lengths(times))), len(speaker)


def _outside_in_time(joins: Joins) -> str | None:
    if joins.settings.rules.reference_extent_only and not joins.has_words:
        return None
    # Time that is marked as unscored has been accounted for.
    known = union(np.hstack((joins.turns.reference.times, joins.scope.marked)), _LONGEST_PAUSE)

    def outside(spans: Ints) -> tuple[int, int] | None:
        speech = union(spans)
        whole = int(lengths(speech).sum())
        rest = whole - int(covered(known, speech).sum())
        return (rest, whole) if rest >= _LEAST_OUTSIDE and 2 * rest > whole else None

    if not (found := outside(joins.turns.hypothesis.times)):
        return None
    if (clock := pair_timestamps(joins).clock) and not outside(clock.corrected(joins.turns.hypothesis.times)):
        return None
    rest, whole = (timestamp(each / SECOND) for each in found)
    return f"{rest} of the hypothesis's {whole} of speech lies outside it"


def _by_words(joins: Joins) -> bool:
    return joins.has_words and not (joins.has_times and joins.has_word_times) and all(map(len, joins.words))


def _find(joins: Joins) -> tuple[int, int] | None:
    """The range of the hypothesis's tokens that the reference's text answers to."""
    said, heard = joins.words
    partner = excerpt_partners(said, heard)
    mine = (partner >= 0).nonzero()[0]
    if not len(mine):
        return None
    shift = partner[mine] - mine
    mine = mine[abs(shift - np.sort(shift)[len(shift) // 2]) <= _STRAY * len(said)]
    first = max(int(partner[mine].min() - mine.min()), 0)
    last = min(int(partner[mine].max() + len(said) - 1 - mine.max()), len(heard) - 1)
    return int(heard.source[first : last + 1].min()), int(heard.source[first : last + 1].max()) + 1


def _tokens_between(side: Transcript, start: int, stop: int) -> Transcript:
    assert side.text
    row_size = np.diff(running_total(side.text.row_size).clip(start, stop))
    marks = None if side.text.marks_apart is None else side.text.marks_apart[start:stop]
    return replace(
        side,
        text=replace(
            side.text, token=side.text.token[start:stop], row_size=row_size, marks_apart=marks, history=None
        ),
    )
