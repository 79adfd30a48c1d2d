"""Everything that can change a score, frozen, and the signature made from it."""

import zlib
from collections.abc import Iterable
from typing import Annotated, NamedTuple

import msgspec

from attrib import limits
from attrib.errors import InputError, storable
from attrib.option_kinds import (
    Choice,
    ChoiceOrFunction,
    File,
    Flag,
    Language,
    Model,
    Number,
    Option,
    Options,
    Several,
    Switch,
    Words,
)
from attrib.version import __version__


class Rules(NamedTuple):
    """Where the scorers of DER and JER differ."""

    # Without a UEM, only the time from the reference's first edge to its last is scored.
    reference_extent_only: bool = False
    # Speakers are mapped on what is left once collars and overlap have gone.
    maps_on_scored_time: bool = False
    # A speaker who overlaps themself counts once per turn.
    counts_each_turn: bool = False
    scores_non_lexical: bool = False
    collars_on_empty_turns: bool = True
    # JER takes DER's mapping and scope, where dscore has a mapping of its own and no collar.
    jer_follows_der: bool = False


CONVENTIONS = {
    "standard": Rules(),
    "md-eval": Rules(reference_extent_only=True),
    "pyannote": Rules(
        maps_on_scored_time=True,
        counts_each_turn=True,
        scores_non_lexical=True,
        collars_on_empty_turns=False,
        jer_follows_der=True,
    ),
}
LANGUAGES = ("de", "en", "es", "fr", "it", "nl", "pt")


def _seconds(help: str) -> Number:
    return Number("SECONDS", help, most=limits.OPTION_SECONDS)


class ReadOptions(Options, frozen=True, kw_only=True):
    pattern: Annotated[
        str | None, Option("PATTERN", "Take ids and speakers from file names: '{recording}_{speaker}'.")
    ] = None
    tiers: Annotated[tuple[str, ...], Several("GLOB", "Read only these TextGrid or ELAN tiers.")] = ()
    encoding: Annotated[
        tuple[str, ...], Several("[GLOB=]NAME", "For files that are not UTF-8: cp1252, or '*.stm=cp1252'.")
    ] = ()
    columns: Annotated[
        tuple[str, ...],
        Several("ROLE=NAME", "What a column or JSON key holds: recording=call_id, or ignore=notes."),
    ] = ()
    time_unit: Annotated[
        tuple[str, ...],
        Several("[GLOB=]UNIT", "For times that do not name their unit: s, ms, or '*.csv=ms'."),
    ] = ()
    start_time: Annotated[
        str | None, Option("H:MM:SS", "When the recording began, for files stamped with the time of day.")
    ] = None
    skip_bad_rows: Annotated[bool, Flag("Leave out rows that cannot be read, and count them.")] = False
    no_audit: Annotated[
        bool, Flag("Accept files whose rate of speech or repeats look like a misreading.")
    ] = False


USUAL_READING = ReadOptions()


class Settings(Options, frozen=True, kw_only=True, rename={"with_": "with"}):
    convention: Annotated[str, Choice(tuple(CONVENTIONS), "Whose rules DER and JER follow.")] = "standard"
    collar: Annotated[float, _seconds("Leave out this much on each side of a reference boundary.")] = 0.0
    skip_overlap: Annotated[bool, Flag("Leave overlapping speech out of DER.")] = False
    join_gap: Annotated[float, _seconds("Join words into turns across pauses up to this long.")] = 0.3
    word_collar: Annotated[float, _seconds("How far apart two words may be for tcpWER.")] = 5.0
    normalize: Annotated[
        str, ChoiceOrFunction(("spoken", "basic", "none", "whisper"), "How text is normalised.")
    ] = "spoken"
    language: Annotated[str | None, Language("CODE", "The language of fillers, negations and numbers.")] = (
        None
    )
    unit: Annotated[str, Choice(("words", "characters"), "What the word measures count.")] = "words"
    numbers: Annotated[str | None, Choice(LANGUAGES, "Write this language's numbers as digits.")] = None
    drop_fillers: Annotated[bool, Flag("Leave out uh, um and the like.")] = False
    # These three hold what their files say. A group of spellings counts as its first.
    equivalents: Annotated[
        tuple[tuple[str, ...], ...], File("PATH", "Spellings that count as one, a group a line.")
    ] = ()
    terms: Annotated[tuple[str, ...], File("PATH", "Words and phrases that matter most, one a line.")] = ()
    people: Annotated[
        tuple[tuple[str, ...], ...], File("PATH", "Who is who across meetings: a name, then aliases, a line.")
    ] = ()
    meaning_model: Annotated[str, Model("NAME", "The sentence-transformers model of --with meaning.")] = (
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    )
    click_early: Annotated[float, _seconds("A click this early still lands.")] = 2.0
    click_late: Annotated[float, _seconds("A click this late still lands.")] = 0.5
    threshold: Annotated[float, Number("P", "Confidence needed to name a label.", most=1)] = 0.95
    excerpt: Annotated[bool | None, Switch("Whether the reference covers only a part of each recording.")] = (
        None
    )
    only: Annotated[
        tuple[str, ...] | None, Words("LIST", "Compute only these, such as der,jer,cpwer,tcpwer.")
    ] = None
    with_: Annotated[tuple[str, ...], Words("LIST", "Compute these too.")] = ()

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.terms and self.unit == "characters":
            raise InputError("--terms counts words; leave out --unit characters")

    @property
    def rules(self) -> Rules:
        return CONVENTIONS[self.convention]

    def signature(self, *, uem: bool, read_with: Iterable[ReadOptions]) -> str:
        """`read_with` has each side's options, since a side may have been loaded beforehand."""
        readings = list(read_with)
        parts = {
            "attrib": __version__,
            "convention": self.convention,
            "collar": f"{self.collar:g}",
            "overlap": "skipped" if self.skip_overlap else "scored",
            "uem": "yes" if uem else "no",
            "excerpt": self.excerpt and "yes",
            "join-gap": f"{self.join_gap:g}",
            "word-collar": f"{self.word_collar:g}",
            "normalize": self.normalize,
            "language": self.language,
            "unit": self.unit != "words" and self.unit,
            "numbers": self.numbers,
            "fillers": self.drop_fillers and "dropped",
            "equivalents": self.equivalents and _digest(self.equivalents),
            "terms": self.terms and _digest(self.terms),
            "people": self.people and _digest(self.people),
            "meaning-model": "meaning" in (*(self.only or ()), *self.with_) and _listed([self.meaning_model]),
            "click": f"-{self.click_early:g}..{self.click_late:g}",
            "threshold": f"{self.threshold:g}",
            "tiers": _listed(glob for each in readings for glob in each.tiers),
            "pattern": _listed(each.pattern for each in readings),
            "columns": _listed(choice for each in readings for choice in each.columns),
            "time-unit": _listed(choice for each in readings for choice in each.time_unit),
            "start-time": _listed(each.start_time for each in readings),
            "bad-rows": any(each.skip_bad_rows for each in readings) and "skipped",
        }
        return "|".join(f"{key}:{value}" for key, value in parts.items() if value)


def _listed(values: Iterable[str | None]) -> str:
    return storable(",".join(sorted(set(filter(None, values)))).replace("|", "%7C"))


def _digest(value: object) -> str:
    return f"{zlib.crc32(msgspec.json.encode(value)):08x}"
