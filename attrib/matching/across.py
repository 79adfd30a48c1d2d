"""One recording's evidence in a form that can be joined to the others', with speakers known by name."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from attrib.arrays import Array, Ints, table
from attrib.lexicon import Lexicon
from attrib.matching.joins import Joins
from attrib.matching.voices import hear_voices
from attrib.sides import Side, Sides
from attrib.text.labels import is_name, name_key
from attrib.text.words import Words
from attrib.transcript import NO_TEXT, Transcript, Turns


class Spoken(NamedTuple):
    spellings: list[str]
    token: Sides[Ints]
    speaker: Sides[Ints]


class Meeting(NamedTuple):
    id: str
    # As the files have them, and once each alias has become its person's name.
    written: Sides[tuple[str, ...]]
    speakers: Sides[tuple[str, ...]]
    timed: Joins | None
    # The reference has times and the hypothesis has none.
    dodges_time: bool
    spoken: Spoken | None
    # Seconds of evidence for naming: by person and label, and by label.
    shared: Array
    evidence: Array


def numbered(names: Iterable[str], among: Sequence[str]) -> Ints:
    position = {name: at for at, name in enumerate(among)}
    return np.array([position[name] for name in names], np.int64)


@lru_cache(maxsize=4)
def _owners(people: tuple[tuple[str, ...], ...]) -> dict[str, str]:
    return {name_key(alias): person[0] for person in people for alias in person}


def meeting(joins: Joins) -> Meeting:
    owners = _owners(joins.settings.people)
    # A system's `speaker 1` has nothing to do with the reference's, so only its names have aliases.
    renamed = Sides(
        [owners.get(name_key(name), name) for name in joins.speakers.reference],
        [owners.get(name_key(name), name) if is_name(name) else name for name in joins.speakers.hypothesis],
    )
    speakers = renamed.map(lambda names: tuple(dict.fromkeys(names)))
    person, label = map(numbered, renamed, speakers)
    shape = len(speakers.reference), len(speakers.hypothesis)
    voices = hear_voices(joins)
    return Meeting(
        id=joins.recording.id,
        written=joins.speakers,
        speakers=speakers,
        timed=_timed(joins, speakers, Sides(person, label)) if joins.has_times else None,
        dodges_time=joins.reference.timed and not joins.has_times,
        spoken=_spoken(joins, Sides(person, label)) if joins.has_words else None,
        shared=table(person[voices.pairs.person], label[voices.pairs.label], shape, voices.pairs.amount),
        evidence=np.bincount(label, voices.evidence, shape[1]),
    )


def _timed(joins: Joins, speakers: Sides[tuple[str, ...]], number: Sides[Ints]) -> Joins:
    """Its turns alone, under the people's own names. Where two aliases overlap, that is one speaker."""
    said, heard = (
        Transcript(names, Turns(turns.times, own[turns.speaker]), marks=side.marks, extent=side.extent)
        for side, names, turns, own in zip(
            (joins.reference, joins.hypothesis), speakers, joins.turns, number, strict=True
        )
    )
    return Joins(joins.recording._replace(reference=said, hypothesis=heard), joins.settings)


def _spoken(joins: Joins, number: Sides[Ints]) -> Spoken:
    said, heard = joins.words
    return Spoken(
        said.lexicon.spellings(),
        Sides(said.token, heard.token),
        Sides(number.reference[said.speaker], number.hypothesis[heard.speaker]),
    )


def end_to_end(parts: Sequence[tuple[Spoken, Sides[Ints]]]) -> Sides[Words]:
    """The words of many recordings as one, given each recording's speakers' numbers in the corpus."""
    lexicon = Lexicon()
    tokens = [lexicon.number(spoken.spellings) for spoken, _ in parts]

    def words(side: Side) -> Words:
        token = np.concatenate([own[part.token[side]] for own, (part, _) in zip(tokens, parts, strict=True)])
        speaker = np.concatenate([number[side][part.speaker[side]] for part, number in parts])
        place = np.arange(len(token))
        return Words(NO_TEXT, token, source=place, row=place, speaker=speaker, lexicon=lexicon)

    return Sides(*map(words, Side))
