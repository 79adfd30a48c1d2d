"""Where a user's terms stand among some words."""

import numpy as np

from attrib.arrays import Ints
from attrib.settings import Settings
from attrib.text.phrases import term_phrases
from attrib.text.words import Words


def find_terms(words: Words, settings: Settings) -> Ints:
    """Starts above stops, as positions in the streams."""
    found = []
    if settings.terms:
        (ranks, lengths), spellings = term_phrases(settings), words.lexicon.array()
        said, speaker = spellings[words.token[words.streams]].tolist(), words.speaker[words.streams]
        found = sorted(
            (at, ranks[phrase], stop)
            for at, word in enumerate(said)
            for length in lengths.get(word, ())
            if (stop := at + length) <= len(said)
            and (phrase := tuple(said[at:stop])) in ranks
            and speaker[at] == speaker[stop - 1]
        )
    return np.array(found, np.int64).reshape(-1, 3).T[::2]
