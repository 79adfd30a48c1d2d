"""What a measure declares about itself. The options, totals, comparisons and tables all come from this."""

from collections.abc import Callable, Mapping, Sequence
from enum import Enum
from typing import TYPE_CHECKING, Any, NamedTuple

from attrib.matching.joins import Joins
from attrib.metrics.counts import pool
from attrib.settings import Settings

if TYPE_CHECKING:
    from attrib.metrics.findings import Finding


class Needs(Enum):
    """What both sides must have."""

    NOTHING = "nothing"
    TIMES = "times"
    STARTS = "times, or words with start times"
    WORDS = "words"
    WORD_TIMES = "words with times"
    EITHER = "times or words"

    def lacking(self, joins: Joins) -> str | None:
        reference = joins.reference
        if not joins.has_times and (
            self is Needs.TIMES or (self is Needs.STARTS and not joins.has_word_times)
        ):
            side, text = (
                ("hypothesis", joins.hypothesis.text) if reference.timed else ("reference", reference.text)
            )
            return (
                f"the {side} has {'no times' if text is None or text.times is None else 'start times only'}"
            )
        if self in (Needs.WORDS, Needs.WORD_TIMES) and not joins.has_words:
            return f"the {'reference' if reference.text is None else 'hypothesis'} has no words"
        if self is Needs.WORD_TIMES and not joins.has_word_times:
            untimed = reference.text is not None and reference.text.times is None
            return f"the {'reference' if untimed else 'hypothesis'}'s words have no times"
        if self is Needs.EITHER and not (joins.has_times or joins.has_words):
            return "the sides share neither times nor words"
        return None


def what_it_has(joins: Joins) -> tuple[object, ...]:
    """All that `Needs.lacking` goes by."""
    said, heard = joins.reference.text, joins.hypothesis.text
    texts = said and said.times is None, heard and heard.times is None
    return joins.has_times, joins.reference.timed, joins.has_words, *texts


def added(samples: Sequence[Any], _: Settings) -> Any:
    return samples[0] if len(samples) == 1 else pool(samples)


class Field(NamedTuple):
    """One field of `Scores`: a sample from each recording, and how samples become the field's value.

    A recording's own value is its sample pooled alone, so a total is always its recordings pooled.
    """

    sample: Callable[[Joins], Any]
    # None for what belongs to one recording, as anything about its speakers' labels does.
    pool: Callable[[Sequence[Any], Settings], Any] | None = added
    # Beyond what its measure needs.
    needs: Needs = Needs.NOTHING


class Figure(NamedTuple):
    """A rate that is a headline: it gets intervals, comparisons, slices and a row in the tables."""

    # The path of its `Rate` in the scores, or one of its measure's shortcuts.
    name: str
    title: str
    short: str
    # What its denominator counts: `second` for speaker time.
    unit: str
    higher_is_better: bool = False
    # Which of the four questions it answers, from 0; or 4, for live captions.
    question: int = 0
    # Whether it earns a column in the table of recordings when there are others.
    by_recording: bool = True
    # Its denominator is what the sides share, so that saying nothing does not count against a system.
    of_matches: bool = False
    # The path of what it was counted on, if that can differ between systems. Only like is compared with like.
    basis: str = ""
    # The first edition of the definitions that has it as it is now.
    since: int = 1


class Measure(NamedTuple):
    name: str
    needs: Needs
    fields: Mapping[str, Field]
    figures: tuple[Figure, ...] = ()
    # Otherwise it runs only when `--with` or `--only` names it.
    default: bool = True
    # Reasons beyond `needs` why it, or a part of it under another name, cannot be given.
    missing: Callable[[Joins], dict[str, str]] | None = None
    findings: "Callable[[Joins], list[Finding]] | None" = None
    # The title of each kind of finding that it makes.
    finding_titles: Mapping[str, str] = {}
    # Short names for `--require`, and their paths in the scores.
    shortcuts: Mapping[str, str] = {}
    # Paths of figures that each recording has alone. A requirement takes the worst, without its sign.
    per_recording: tuple[str, ...] = ()


def headline(
    figure: Figure, needs: Needs, sample: Callable[[Joins], Any], *, default: bool = True
) -> Measure:
    """The usual measure: one rate, whose counts add."""
    return Measure(figure.name, needs, {figure.name: Field(sample)}, (figure,), default)
