"""One recording's two sides, and the joins between them, each made when first asked for."""

from collections.abc import Callable, Sequence
from functools import cached_property, wraps
from typing import Any, NamedTuple, TypeVar

import msgspec
import numpy as np

from attrib.arrays import Ints, expand
from attrib.errors import InputError, TooLargeError
from attrib.lexicon import Lexicon
from attrib.matching.time.batch import Batch, Made
from attrib.matching.time.scope import OVERLAP, SILENCE, SINGLE, make_scope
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
from attrib.sides import Sides
from attrib.spans import ticks
from attrib.text.languages import guess_language
from attrib.text.terms import find_terms
from attrib.text.words import Words, make_words
from attrib.transcript import NO_TEXT, Transcript

T = TypeVar("T")
B = TypeVar("B", bound=Batch)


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


def once(make: Callable[[B], T], *, kept: bool = False) -> Callable[[B], T]:
    """Make something at most once for a recording or a batch, however many measures ask for it."""
    key = f"{make.__module__}.{make.__name__}"
    refusal = f"{key} is refused"

    @wraps(make)
    def remembered(joins: Any) -> T:
        store = joins.kept if kept else joins.made
        if key not in store:
            # Finding that a limit is passed can be slow too.
            if (reason := joins.made.get(refusal)) is not None:
                raise TooLargeError(reason)
            try:
                store[key] = make(joins)
            except TooLargeError as error:
                joins.made[refusal] = str(error)
                raise
        value: T = store[key]
        return value

    return remembered


def kept(make: Callable[["Joins"], T]) -> Callable[["Joins"], T]:
    """As `once`, and the result holds on to it: for what the views show and is slow to make again."""
    return once(make, kept=True)


def batched(make: Callable[[Batch], Sequence[T]]) -> Callable[["Joins"], T]:
    """From a step that gives something for each member of a batch, one that gives a recording its own."""
    for_all = once(make)

    def own(joins: "Joins") -> T:
        if joins.batch and joins.batch.usable:
            try:
                return for_all(joins.batch)[joins.place]
            except InputError:
                joins.batch.usable = False
        return for_all(joins)[0]

    return own


class Joins(Batch):
    """A recording is also a batch of one, in its own times and numbers."""

    # The larger batch that it is being scored in.
    batch: Batch | None = None
    place = 0

    def __init__(self, recording: Recording, settings: Settings, kept: Made | None = None) -> None:
        self.recording, self.settings, self.made = recording, settings, {}
        self.kept: Made = {} if kept is None else kept
        self.reference, self.hypothesis = reference, hypothesis = recording.reference, recording.hypothesis
        self.has_times = reference.timed and hypothesis.timed
        self.has_words = recording.transcribes and (
            reference.text is not None or (reference.empty and hypothesis.text is not None)
        )
        said, heard = reference.text or NO_TEXT, hypothesis.text or NO_TEXT
        self.has_word_times = self.has_words and said.times is not None and heard.times is not None
        # How far apart the rounding of start stamps can put two times that agree.
        self.rounding = max(said.rounding, heard.rounding)
        gap = ticks(settings.join_gap)
        self.speakers = Sides(reference.speakers, hypothesis.speakers)
        self.shape = len(reference.speakers), len(hypothesis.speakers)
        self.turns = Sides(reference.turns(gap), hypothesis.turns(gap))
        self.scope = make_scope(reference, self.turns.reference, recording.uem, settings)

    @property
    def members(self) -> Sequence["Joins"]:
        return (self,)

    def regions_at(self, moments: Ints) -> Ints:
        """Silence, single, overlap or a crowd, by the reference."""
        cuts, region = _regions(self)
        return np.append(region, SILENCE)[cuts.searchsorted(moments, "right") - 1]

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

    @cached_property
    def terms(self) -> Ints:
        """Where the user's terms stand in the reference's streams."""
        return find_terms(self.words_in_scope.reference, self.settings)

    @property
    @kept
    def same_speech(self) -> list[Match]:
        """The runs that the hypothesis has in another written form."""
        if self.settings.normalize != "spoken" or self.settings.unit != "words":
            return []
        said = self.words_in_scope.reference
        protected = np.zeros(len(said), bool)
        protected[said.streams[expand(*self.terms)[1]]] = True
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
        return self.words.map(lambda side: np.minimum(self.regions_at(side.middle), OVERLAP))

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


@batched
def _regions(batch: Batch) -> list[tuple[Ints, Ints]]:
    """Each recording's cuts, and the regions between them."""
    cuts = batch.by_time(batch.time.cuts).parts(batch.time.cuts)
    regions = batch.slices.parts(batch.slice_crowd)
    return [
        (own - origin, region[: len(own) - 1])
        for own, region, origin in zip(cuts, regions, batch.origins.tolist(), strict=True)
    ]
