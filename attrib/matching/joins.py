"""One recording's two sides, and the joins between them, each made when first asked for."""

from collections.abc import Callable
from functools import cached_property, wraps
from typing import Any, NamedTuple, TypeVar

import msgspec
import numpy as np

from attrib.arrays import Ints, expand
from attrib.matching.assignment import best_mapping_of_pairs
from attrib.matching.by_name import map_by_name
from attrib.matching.time.join import TimeJoin, join_times, weigh
from attrib.matching.time.scope import SILENCE, SINGLE, make_scope
from attrib.matching.words.alignment import Alignment, StreamEdits, edit_streams, pair_off
from attrib.matching.words.forms import Match, find_forms, reworded
from attrib.matching.words.join import (
    WordJoin,
    despite_estimates,
    join_timed,
    join_untimed,
    with_best_mapping,
)
from attrib.matching.words.timed_alignment import align_timed
from attrib.matching.words.whoever import Ordered, align_whoever
from attrib.settings import Settings
from attrib.sides import Side, Sides
from attrib.spans import crossings, ticks
from attrib.text.languages import guess_language
from attrib.text.terms import find_terms
from attrib.text.words import Lexicon, Words, make_words
from attrib.transcript import NO_TEXT, Transcript

T = TypeVar("T")
Made = dict[str, Any]


class Recording(NamedTuple):
    """Everything that scoring one recording needs, apart from the settings."""

    id: str
    reference: Transcript
    hypothesis: Transcript
    uem: Ints | None = None
    # Facts about the system as a whole.
    transcribes: bool = True
    uses_names: bool = False
    absent: bool = False


def once(make: Callable[["Joins"], T], *, kept: bool = False) -> Callable[["Joins"], T]:
    """Make something at most once for a recording, however many measures ask for it."""
    key = f"{make.__module__}.{make.__name__}"

    @wraps(make)
    def remembered(joins: "Joins") -> T:
        store = joins.kept if kept else joins.made
        if key not in store:
            store[key] = make(joins)
        value: T = store[key]
        return value

    return remembered


def kept(make: Callable[["Joins"], T]) -> Callable[["Joins"], T]:
    """As `once`, and the result holds on to it: for what the views show and is slow to make again."""
    return once(make, kept=True)


class Joins:
    def __init__(self, recording: Recording, settings: Settings, kept: Made | None = None) -> None:
        self.recording, self.settings = recording, settings
        self.kept: Made = {} if kept is None else kept
        self.made: Made = {}
        self.reference, self.hypothesis = reference, hypothesis = recording.reference, recording.hypothesis
        self.speakers = Sides(reference.speakers, hypothesis.speakers)
        self.shape = len(reference.speakers), len(hypothesis.speakers)
        self.has_times = reference.timed and hypothesis.timed
        self.has_words = recording.transcribes and (
            reference.text is not None or (reference.empty and hypothesis.text is not None)
        )
        self.has_word_times = self.has_words and all(
            side.text is None or side.text.times is not None for side in (reference, hypothesis)
        )
        # How far apart the rounding of start stamps can put two times that agree.
        self.rounding = max(side.text.rounding if side.text else 0 for side in (reference, hypothesis))
        gap = ticks(settings.join_gap)
        self.turns = Sides(reference.turns(gap), hypothesis.turns(gap))
        self.scope = make_scope(reference, self.turns.reference, recording.uem, settings)

    @cached_property
    def counted_time(self) -> TimeJoin:
        """The time join that DER counts on. It has the same slices as `time`."""
        return self.join_times(stack=self.settings.rules.counts_each_turn)

    @cached_property
    def time(self) -> TimeJoin:
        """The time join in which a speaker counts once."""
        return self.join_times(stack=False) if self.settings.rules.counts_each_turn else self.counted_time

    def join_times(self, *, stack: bool) -> TimeJoin:
        return join_times(*self.turns, self.shape, self.scope.edges(), stack=stack)

    @cached_property
    def durations(self) -> dict[str, Ints]:
        return self.scope.durations(self.counted_time)

    @property
    @kept
    def time_mapping(self) -> Ints:
        stage = "scored" if self.settings.rules.maps_on_scored_time else "mapped"
        time = self.counted_time
        return best_mapping_of_pairs(
            time.person,
            time.label,
            weigh(time.shared_slices, self.durations[stage]),
            self.shape,
            lambda: (
                time.reference.by_activity(self.shape[0]),
                time.hypothesis.by_activity(self.shape[1]),
            ),
        )

    @cached_property
    def name_mapping(self) -> Ints:
        """Each person's label when labels are taken at their word."""
        return map_by_name(*self.speakers)

    @cached_property
    def slice_region(self) -> Ints:
        return self.scope.regions(self.time)

    def at(self, by_slice: Ints, moments: Ints) -> Ints:
        """A value per slice, looked up by time. Outside all slices it is silence."""
        return np.append(by_slice, SILENCE)[self.time.cuts.searchsorted(moments, "right") - 1]

    def speakers_during(self, side: Side, spans: Ints) -> list[tuple[str, ...]]:
        """For each span, who is active in it on one side."""
        names, turns = self.speakers[side], self.turns[side]
        span, turn, _ = crossings(spans, turns.times)
        active: list[set[str]] = [set() for _ in range(spans.shape[1])]
        for at, speaker in zip(span.tolist(), turns.speaker[turn].tolist(), strict=True):
            active[at].add(names[speaker])
        return [tuple(sorted(each)) for each in active]

    @cached_property
    def lexicon(self) -> Lexicon:
        return Lexicon()

    @cached_property
    def language(self) -> str | None:
        given, text = self.settings.language or self.settings.numbers, self.reference.text or NO_TEXT
        return given or guess_language(text.vocabulary)

    @cached_property
    def all_words(self) -> Sides[Words]:
        sides, settings = Sides(self.reference, self.hypothesis), self.settings
        if settings.drop_fillers:
            settings = msgspec.structs.replace(settings, language=self.language)
        return sides.map(lambda side: make_words(side.text or NO_TEXT, self.lexicon, settings))

    @cached_property
    def words_in_scope(self) -> Sides[Words]:
        """Both sides need times for that, or one would lose words that the other keeps."""
        if not self.has_word_times or (self.scope.uem is None and not self.scope.marked.size):
            return self.all_words
        return self.all_words.map(lambda side: side.keep(self.scope.holds_words(side.middle)))

    @property
    @kept
    def same_speech(self) -> list[Match]:
        """The runs that the hypothesis has in another written form."""
        if self.settings.normalize != "spoken" or self.settings.unit != "words":
            return []
        said = self.words_in_scope.reference
        protected = np.zeros(len(said), bool)
        protected[said.streams[expand(*find_terms(said, self.settings))[1]]] = True
        return find_forms(self.words_in_scope, self.language, protected)

    @cached_property
    def words(self) -> Sides[Words]:
        """The words that are scored."""
        said, heard = self.words_in_scope
        return Sides(said, reworded(said, heard, self.same_speech) if self.same_speech else heard)

    @cached_property
    def word_regions(self) -> Sides[Ints]:
        if not self.reference.timed:
            return self.words.map(lambda side: np.full(len(side), SINGLE))
        return self.words.map(lambda side: self.at(self.slice_region, side.middle))

    @cached_property
    def whoever_spoke(self) -> Ordered:
        return align_whoever(self.words, lambda: self.stream_alignment)

    @property
    @kept
    def plain_alignment(self) -> Alignment:
        return with_best_mapping(*self.words, self.whoever_spoke.partner, self.shape)

    @cached_property
    def stream_edits(self) -> StreamEdits:
        return edit_streams(*self.words, self.shape)

    @property
    @kept
    def stream_alignment(self) -> Alignment:
        return pair_off(*self.words, self.shape, self.stream_edits)

    @property
    def word_collar(self) -> int:
        return ticks(self.settings.word_collar) + self.rounding

    @property
    @kept
    def timed_alignment(self) -> Alignment:
        return align_timed(*self.words, self.shape, self.word_collar)

    @property
    def speaker_alignment(self) -> Alignment:
        """tcpWER's alignment, or without times cpWER's."""
        return self.timed_alignment if self.has_word_times else self.stream_alignment

    @property
    @kept
    def word_join(self) -> WordJoin:
        if not self.has_word_times:
            return join_untimed(*self.words, self.plain_alignment)
        alignment = self.timed_alignment
        if any(side.estimated for side in self.words):
            alignment = despite_estimates(*self.words, alignment, self.stream_alignment.partner)
        return join_timed(*self.words, alignment)
