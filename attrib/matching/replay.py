"""A live history played again, to follow each word of the final state back to when it first showed."""

import math
from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

import msgspec
import numpy as np

from attrib.arrays import Floats, Mask
from attrib.history import History, Update
from attrib.text.basic import basic

# A word that comes back within this many places of where it stood is the same word.
_NEARBY = 3


class Replay(NamedTuple):
    """The arrays are by token of the text, and in seconds. They are NaN without times of receipt."""

    first_shown: Floats
    # Since when it has stood unchanged; under its last label too; and as part of a final result.
    stable: Floats
    labelled: Floats
    final: Floats
    relabelled: Mask
    # Of the final state.
    words: int
    erased: int
    wrong_text_seconds: float
    wrong_speaker_seconds: float


class _Shown(msgspec.Struct):
    word: str
    speaker: str
    first_shown: float
    stable: float
    labelled: float
    final: float = math.nan
    relabelled: bool = False


class _Line:
    def __init__(self) -> None:
        self.shown: list[_Shown] = []
        self.final = 0
        # Words that were taken back: where each stood, and when it first showed.
        self.gone: dict[str, tuple[int, float]] = {}
        self.erased, self.wrong_text, self.wrong_speaker = 0, 0.0, 0.0

    def apply(self, update: Update, words: list[str]) -> None:
        now, old = update.received, self.shown[update.kept :]
        survivors = self._survivors(old, words, update.kept, now) if old else {}
        del self.shown[update.kept :]
        for at, (word, speaker) in enumerate(zip(words, update.speakers, strict=True)):
            if (shown := survivors.get(at)) is None:
                place, first = self.gone.get(word, (-math.inf, now))
                shown = _Shown(
                    word, speaker, first if abs(place - update.kept - at) <= _NEARBY else now, now, now
                )
            elif shown.speaker != speaker:
                # Having no label yet is not having a wrong one.
                self.wrong_speaker += now - shown.labelled if shown.speaker and word else 0
                shown.speaker, shown.labelled, shown.relabelled = speaker, now, bool(word)
            self.shown.append(shown)
        for shown in self.shown[min(self.final, update.kept) : update.final]:
            shown.final = now if math.isnan(shown.final) else shown.final
        self.final = update.final

    def _survivors(self, old: list[_Shown], words: list[str], kept: int, now: float) -> dict[int, _Shown]:
        """The words that stay on screen, by their new place."""
        from rapidfuzz.distance import Levenshtein

        before = [each.word for each in old]
        same = next(
            (at for at, pair in enumerate(zip(before, words, strict=False)) if pair[0] != pair[1]), len(words)
        )
        self.erased += sum(map(bool, before[same:]))
        blocks = Levenshtein.editops(before, words).as_matching_blocks()
        place = {block.a + step: block.b + step for block in blocks for step in range(block.size)}
        for at, each in enumerate(old):
            if at not in place and each.word:
                self.wrong_text += now - each.stable
                self.gone[each.word] = kept + at, each.first_shown
        return {new: old[at] for at, new in place.items()}


def replay(history: History, *, as_written: bool) -> Replay:
    """Unless words are taken as written, a change of case or punctuation is none."""
    spell: Callable[[str], str] = str if as_written else lambda token: " ".join(basic(token))
    lines: defaultdict[int, _Line] = defaultdict(_Line)
    for update in history.updates:
        lines[update.line].apply(update, list(map(spell, update.words)))
    shown = [each for _, line in sorted(lines.items()) for each in line.shown]
    columns = np.empty((5, len(shown)))
    columns[:, history.token] = (
        np.array(
            [(each.first_shown, each.stable, each.labelled, each.final, each.relabelled) for each in shown]
        )
        .reshape(-1, 5)
        .T
    )
    return Replay(
        first_shown=columns[0],
        stable=columns[1],
        labelled=columns[2],
        final=columns[3],
        relabelled=columns[4] > 0,
        words=sum(bool(each.word) for each in shown),
        erased=sum(line.erased for line in lines.values()),
        wrong_text_seconds=math.fsum(line.wrong_text for line in lines.values()),
        wrong_speaker_seconds=math.fsum(line.wrong_speaker for line in lines.values()),
    )
