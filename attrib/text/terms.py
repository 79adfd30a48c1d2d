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
        phrases, spellings = term_phrases(settings), np.array(words.lexicon.spellings(), object)
        said, speaker = spellings[words.token[words.streams]].tolist(), words.speaker[words.streams]
        found = [
            (at, stop)
            for at, word in enumerate(said)
            for phrase in phrases.get(word, ())
            if tuple(said[at : (stop := at + len(phrase))]) == phrase and speaker[at] == speaker[stop - 1]
        ]
    return np.array(found, np.int64).reshape(-1, 2).T
