"""A reference with alternatives, resolved to the plain transcript that fits one hypothesis best."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from attrib.arrays import Ints
from attrib.lexicon import Lexicon
from attrib.matching.joins import Joins, Recording
from attrib.matching.words.best_path import Slot, best_path
from attrib.matching.words.join import gain_of
from attrib.settings import Settings
from attrib.text.words import make_words
from attrib.transcript import NO_TEXT, Choice, Text, Transcript


def resolved(recording: Recording, settings: Settings) -> Recording:
    """Fitted once whoever spoke and once by speaker. The fewer errors of WER and cpWER together decide."""
    reference = recording.reference
    if not reference.choices:
        return recording

    def taking(taken: dict[int, int]) -> Joins:
        return Joins(recording._replace(reference=_plain(reference, taken)), settings)

    first = taking({})
    if not first.has_words:
        return first.recording
    heard = first.words.hypothesis
    places = _places(first, reference.choices)
    in_order = heard.token[first.whoever_spoke.order]
    fits = [first, taking(_fit(places, in_order))]
    if max(first.shape) > 1:
        by_speaker: dict[int, int] = {}
        for person, label in enumerate(fits[-1].stream_alignment.mapping.tolist()):
            own = [place for place in places if place.speaker == person]
            by_speaker |= _fit(own, heard.token[heard.speaker == label])
        fits.append(taking(by_speaker))
    return min(fits, key=_errors).recording


class _Place(NamedTuple):
    token: int
    speaker: int
    slot: Slot
    # Its number among the choices, or None for a plain word.
    choice: int | None = None


def _places(joins: Joins, choices: Sequence[Choice]) -> list[_Place]:
    """The reference in order, as the words that are scored."""
    said = joins.words.reference
    others = iter(_numbered(joins, [each.words for choice in choices for each in choice.others]))
    owner = {token: number for number, choice in enumerate(choices) for token in choice.tokens}
    firsts: list[list[int]] = [[] for _ in choices]
    plain = []
    for word, (token, speaker) in enumerate(zip(said.source.tolist(), said.speaker.tolist(), strict=True)):
        if token in owner:
            firsts[owner[token]].append(word)
        else:
            plain.append(_Place(token, speaker, [said.token[word : word + 1]]))
    open_places = [
        _Place(choice.at, choice.speaker, [said.token[first], *(next(others) for _ in choice.others)], number)
        for number, (choice, first) in enumerate(zip(choices, firsts, strict=True))
    ]
    return sorted([*open_places, *plain], key=lambda place: place.token)


def _numbered(joins: Joins, phrases: Sequence[Sequence[str]]) -> list[Ints]:
    """Each phrase's words under the text rules. A speaker apiece keeps a rule from joining two."""
    apart = replace(
        NO_TEXT, speaker=np.arange(len(phrases)), times=None, measured=np.zeros((2, len(phrases)), bool)
    )
    words = make_words(_with_rows(apart, phrases), joins.lexicon, joins.settings)
    return np.split(words.token, words.row.searchsorted(np.arange(1, len(phrases))))


def _fit(places: list[_Place], heard: Ints) -> dict[int, int]:
    if all(place.choice is None for place in places):
        return {}
    path = best_path([place.slot for place in places], heard)
    return {
        place.choice: taken for place, taken in zip(places, path, strict=True) if place.choice is not None
    }


def _plain(reference: Transcript, taken: dict[int, int]) -> Transcript:
    """With the alternatives that are taken in place of the first ones. Turns stay as they are."""
    text = reference.text or NO_TEXT
    entries: list[tuple[int, int, str]] = []
    replaced: set[int] = set()
    for number, choice in enumerate(reference.choices):
        if which := taken.get(number):
            words, hosts = choice.others[which - 1]
            entries += [(choice.at, row, word) for word, row in zip(words, hosts, strict=True)]
            replaced.update(choice.tokens)
    entries += [
        (at, row, text.vocabulary[token])
        for at, (row, token) in enumerate(zip(text.row_of().tolist(), text.token.tolist(), strict=True))
        if at not in replaced
    ]
    rows: list[list[str]] = [[] for _ in text.row_size]
    for _, row, word in sorted(entries, key=lambda entry: entry[0]):
        rows[row].append(word)
    return replace(reference, text=_with_rows(text, rows), choices=())


def _with_rows(text: Text, rows: Sequence[Sequence[str]]) -> Text:
    lexicon = Lexicon()
    token = lexicon.number([word for row in rows for word in row])
    sizes = np.fromiter(map(len, rows), np.int64, len(rows))
    return replace(text, vocabulary=lexicon.spellings(), token=token, row_size=sizes, marks_apart=None)


def errors_of(joins: Joins, partner: Ints) -> int:
    return sum(map(len, joins.words)) - gain_of(*joins.words, partner)


def _errors(joins: Joins) -> int:
    return errors_of(joins, joins.whoever_spoke.partner) + errors_of(joins, joins.stream_alignment.partner)
