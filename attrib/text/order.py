"""An order for rows that start together, which neither the file's lines nor its labels decide."""

import zlib

import numpy as np

from attrib.arrays import Ints, running_total
from attrib.transcript import Text


def row_places(text: Text, *, word_level: bool) -> Ints | None:
    """Each row's place by start, end and content, or None if no two start together.

    One speaker's words with the same times have no order but the file's, so a word-level file keeps it.
    """
    if text.times is None or not (text.times[0, 1:] == text.times[0, :-1]).any():
        return None
    starts, ends = text.times
    by_time = np.lexsort((ends, starts))
    if np.diff(text.times.take(by_time, axis=1)).any(axis=0).all():
        return by_time.argsort()
    spelling = np.array([zlib.crc32(token.encode()) for token in text.vocabulary], np.int64)[text.token]
    bounds = running_total(text.row_size)
    position = np.arange(1, len(spelling) + 1) - bounds[:-1].repeat(text.row_size)
    content = np.diff(running_total(spelling * position)[bounds])
    # All that a speaker says stands in for their name. The sums may wrap round, and are as good a key.
    voice = np.zeros(int(text.speaker.max()) + 1, np.int64)
    np.add.at(voice, text.speaker, (content + 1) * (starts + 1) + ends)
    keys = (text.speaker, voice[text.speaker], ends, starts)
    return np.lexsort(keys if word_level else (content, *keys)).argsort()
