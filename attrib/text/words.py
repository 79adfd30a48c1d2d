"""The words that are scored: normalised, numbered, and spread over their rows' times."""

from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate, chain

import msgspec
import numpy as np

from attrib import limits
from attrib.arrays import Ints, Mask, expand, running_total
from attrib.errors import InputError
from attrib.lexicon import Lexicon
from attrib.settings import Settings
from attrib.spans import SECOND, breaks, lengths
from attrib.text.basic import basic, characters, holds_tag, is_sign, is_tag, opens_tag
from attrib.text.conventions import runs_on, without_marks
from attrib.text.order import row_places
from attrib.text.own import own_rule
from attrib.text.phrases import Rule, optional_rule, rewrite, whisper_rule
from attrib.transcript import Text

_LONGEST_TAG = 8
# A file that times this share of its tokens has word times.
_MOSTLY = 0.8
_PHRASE_PAUSE = 2 * SECOND
_STOPS = tuple(".!?;:")


class Words(msgspec.Struct, frozen=True, dict=True):
    """One side's words, row by row in order of the rows' starts."""

    text: Text
    token: Ints
    # The token of `text` that each word stems from, and its row.
    source: Ints
    row: Ints
    speaker: Ints
    lexicon: Lexicon
    # Set once words have been left out or reordered, since the others must stay where they were.
    fixed: Ints | None = None
    # How many of the file's tokens were tags, or inside one.
    in_tags: int = 0
    # How many tokens of `text` each word stands for, if some have been joined.
    span: Ints | None = None

    def __len__(self) -> int:
        return len(self.token)

    @property
    def timed(self) -> bool:
        return self.text.times is not None

    @cached_property
    def placed(self) -> Ints:
        """Starts, ends and midpoints."""
        if self.fixed is not None:
            return self.fixed
        assert self.text.times is not None
        spellings = self.lexicon.numbers
        sizes = np.fromiter(map(len, spellings), np.int64, len(spellings))
        return spread(self.text.times, self.row, sizes[self.token])

    @property
    def times(self) -> Ints:
        return self.placed[:2]

    @property
    def middle(self) -> Ints:
        middle: Ints = self.placed[2]
        return middle

    @cached_property
    def row_times(self) -> Ints:
        """The span of each word's row, within which it surely lies."""
        assert self.text.times is not None
        return self.text.times.take(self.row, axis=1)

    def first_heard(self, speakers: int) -> Ints:
        """The speakers in order of their first words."""
        first = np.full(speakers, len(self))
        # Of repeated indices the last is kept.
        first[self.speaker[::-1]] = np.arange(len(self))[::-1]
        return first.argsort(kind="stable")

    @cached_property
    def streams(self) -> Ints:
        """The words in order of speaker, each speaker's in their own order."""
        return self.speaker.astype(np.int16).argsort(kind="stable")

    @cached_property
    def follower(self) -> Ints:
        """The next word of each word's speaker, or -1."""
        order = self.streams
        speaker, follower = self.speaker[order], np.full(len(self), -1)
        follower[order[:-1]] = np.where(speaker[1:] == speaker[:-1], order[1:], -1)
        return follower

    def stream_bounds(self, speakers: int) -> list[int]:
        """Where each speaker's words begin in `streams`, and where the last one's end."""
        return [0, *accumulate(np.bincount(self.speaker, minlength=speakers).tolist())]

    @cached_property
    def by_time(self) -> tuple[Ints, Ints]:
        """The words in order of their midpoints, and those midpoints."""
        order = self.middle.argsort(kind="stable")
        return order, self.middle[order]

    @cached_property
    def measured(self) -> Mask:
        """Whether each start, and each end, is a time that the file carries and not an estimate."""
        row_ends = self.text.row_size.cumsum()[self.row]
        measured = self.text.measured.take(self.row, axis=1)
        measured[0] &= self.source == row_ends - self.text.row_size[self.row]
        measured[1] &= self.source == row_ends - 1
        # A token can hold several words, of which only the outer edges are measured.
        new_row = self.row[1:] != self.row[:-1]
        measured[0, 1:] &= new_row
        measured[1, :-1] &= new_row
        return measured

    @cached_property
    def estimated(self) -> bool:
        """Whether the file gives times for segments only, give or take a few words."""
        return bool(np.count_nonzero(self.text.measured[0]) < _MOSTLY * len(self.text.token))

    def breaks(self, order: Ints, pause: int) -> Mask:
        return breaks(self.speaker, self.times if self.timed else None, order, pause)

    def keep(self, which: Mask | Ints) -> "Words":
        which = which.nonzero()[0] if which.dtype == bool else which
        columns = self.token[which], self.source[which], self.row[which], self.speaker[which]
        return Words(self.text, *columns, self.lexicon, self.placed.take(which, axis=1), self.in_tags)

    def written(self, words: Ints) -> list[str]:
        """The tokens behind some words, as the file has them."""
        first = self.source[words]
        every = first if self.span is None else expand(first, first + self.span[words])[1]
        sources = list(dict.fromkeys(every.tolist()))
        vocabulary, token = self.text.vocabulary, self.text.token
        written = [vocabulary[each] for each in token[sources].tolist()]
        for at in range(len(sources) - 1, 0, -1):
            # A sign between two of the words is not scored, but `x < 5` means nothing without it.
            if sources[at] - sources[at - 1] == 2 and is_sign(between := vocabulary[token[sources[at] - 1]]):
                written.insert(at, between)
        return written


def make_words(text: Text, lexicon: Lexicon, settings: Settings) -> Words:
    row_of = text.row_of()
    source = np.arange(len(text.token))
    in_tags = 0
    if settings.normalize in ("basic", "spoken"):
        token, source, in_tags = _basic_words(without_marks(text, row_of), row_of, lexicon)
    elif settings.normalize == "none":
        token = lexicon.number(text.vocabulary).take(text.token)
    else:
        normalizer = whisper_rule() if settings.normalize == "whisper" else own_rule(settings.normalize)
        token, source = _apply(
            normalizer, text, text.vocabulary, text.token, source, lexicon, by_segment=True
        )
    if rule := optional_rule(settings):
        token, source = _apply(rule, text, lexicon.spellings(), token, source, lexicon, by_segment=False)
    if settings.unit == "characters":
        token, word = _split(list(map(characters, lexicon.spellings())), token, lexicon)
        source = source[word]
    if len(token) > limits.WORDS or len(lexicon.numbers) > 2 * limits.WORDS:
        raise InputError(f"more than {limits.WORDS:,} {settings.unit} on one side; split the recording")
    row = row_of[source]
    words = Words(text, token, source, row, text.speaker[row], lexicon, in_tags=in_tags)
    # meeteval leaves rows that start together in the file's order.
    if settings.normalize == "none" or (places := row_places(text, word_level=not words.estimated)) is None:
        return words
    return words.keep(places[row].argsort(kind="stable"))


def spread(times: Ints, row: Ints, characters: Ints) -> Ints:
    """Starts, ends and midpoints of words that share their row's time by their length, as in meeteval."""
    total = running_total(characters)
    row_total = total[running_total(np.bincount(row, minlength=times.shape[1]))]
    before = 2 * (total[:-1] - row_total[row])
    halves = np.array((before, before + 2 * characters, before + characters))
    # Whole ticks apart from the rest, so that a word exactly at the collar stays exactly there.
    parts = np.maximum(2 * (row_total[1:] - row_total[:-1]), 1)
    whole, rest = np.divmod(lengths(times), parts)
    placed: Ints = times[0][row] + whole[row] * halves + (rest[row] * halves / parts[row]).astype(np.int64)
    return placed


def _basic_words(text: Text, row_of: Ints, lexicon: Lexicon) -> tuple[Ints, Ints, int]:
    """The words, their tokens, and the number of tokens in tags."""
    pieces = list(map(basic, text.vocabulary))
    words, source = _split(pieces, text.token, lexicon)
    everything = "".join(text.vocabulary)
    if not any(opener in everything for opener in "[<{("):
        return words, source, 0
    inside = np.zeros(len(text.token), bool)
    inside[_long_tags(text, row_of)] = True
    tags = np.array([not token.isalpha() and holds_tag(token) for token in text.vocabulary])
    kept = ~inside[source]
    return words[kept], source[kept], int((inside | tags[text.token]).sum())


def _split(pieces: Sequence[Sequence[str]], token: Ints, lexicon: Lexicon) -> tuple[Ints, Ints]:
    """Replace each token by its pieces. Returns their numbers, and the place of each one's token."""
    numbers = lexicon.number(list(chain.from_iterable(pieces)))
    if len(numbers) == len(pieces) and all(pieces):
        return numbers.take(token), np.arange(len(token))
    bounds = running_total(np.fromiter(map(len, pieces), np.int64, len(pieces)))
    source, piece = expand(bounds.take(token), bounds[1:].take(token))
    return numbers[piece], source


def _long_tags(text: Text, row_of: Ints) -> list[int]:
    """Tokens inside tags that hold spaces, whether in one row or a word to a row."""
    openers = np.array([opens_tag(token) for token in text.vocabulary])
    inside: list[int] = []
    for first in openers[text.token].nonzero()[0].tolist():
        tag = text.vocabulary[text.token[first]]
        for last in range(first + 1, min(first + _LONGEST_TAG, len(text.token))):
            if not runs_on(text, row_of, last - 1):
                break
            tag += " " + text.vocabulary[text.token[last]]
            if is_tag(tag):
                inside += range(first, last + 1)
                break
    return inside


def _apply(
    rule: Rule,
    text: Text,
    spellings: list[str],
    token: Ints,
    source: Ints,
    lexicon: Lexicon,
    *,
    by_segment: bool,
) -> tuple[Ints, Ints]:
    """Run a rule over phrases, which end at a pause, and with each segment or else sentence."""
    row_of = text.row_of()
    order = text.speaker[row_of[source]].argsort(kind="stable")
    row = row_of[source[order]]
    this, following = row[:-1], row[1:]
    ends = breaks(text.speaker, text.times, row, _PHRASE_PAUSE)
    if by_segment:
        ends |= (this != following) & (text.row_size[this] + text.row_size[following] > 2)
    else:
        stops = np.array([token.rstrip("\"'”’»)").endswith(_STOPS) for token in text.vocabulary], bool)
        written = source[order]
        ends |= stops[text.token[written[:-1]]] & (written[:-1] != written[1:])
    bounds = [0, *(ends.nonzero()[0] + 1).tolist(), len(order)]
    words, origin = rewrite([spellings[number] for number in token[order].tolist()], bounds, rule)
    new_source = source[order][origin]
    back = new_source.argsort(kind="stable")
    return lexicon.number(words)[back], new_source[back]
