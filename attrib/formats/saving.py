"""Saving a corpus in another format, and saying what that format cannot hold."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from attrib.arrays import Ints
from attrib.errors import InputError, plural, some
from attrib.formats.assembly.validate import validate
from attrib.formats.loading import make_corpus
from attrib.formats.namesakes import reading_of
from attrib.formats.parsing.source import Source
from attrib.formats.readers.detect import read_document
from attrib.formats.writers.disk import file_names, refuse_inputs, write_whole
from attrib.formats.writers.lines import Transcripts
from attrib.formats.writers.targets import FORMATS, Format
from attrib.spans import NO_SPANS, ticks, union
from attrib.transcript import NO_TEXT, Text, Transcript

# Writing widens an empty TextGrid interval by one tick.
_TOLERANCE = 1


def save(side: Transcripts, out: Path, to: str | None, join_gap: float, inputs: tuple[str, ...]) -> list[str]:
    """Write one file, or with `to` a folder of them. Returns what was lost."""
    by_suffix = {each.suffix.casefold(): name for name, each in FORMATS.items()} | {".seglst": "seglst"}
    named = None if out.is_dir() else by_suffix.get(out.suffix.casefold())
    name = to or named
    if name not in FORMATS or (named and named != name):
        suffixes = ", ".join(each.suffix for each in FORMATS.values())
        raise InputError(
            f"{out}: cannot tell what to write; "
            f"end it in one of {suffixes}, or give a folder and --to {'|'.join(FORMATS)}"
        )
    target = FORMATS[name]
    if target.needs_times and (untimed := [key for key, each in side.items() if not each.timed]):
        raise InputError(
            f"{some(untimed)} has no times or only starts, and {name} needs both ends; write .json or .csv"
        )
    if named and target.one_recording and len(side) > 1:
        raise InputError(
            f"{out}: holds one recording, and there are {len(side)}; give a folder and --to {name}"
        )
    files: dict[Path, Transcripts] = {out: side}
    if not named:
        files = {out / (stem + target.suffix): {key: side[key]} for key, stem in file_names(side).items()}
    losses: dict[str, list[str]] = {}
    texts = {}
    for path, part in files.items():
        refuse_inputs(path, inputs)
        texts[path] = target.write(part, ticks(join_gap))
        for recording, loss in _losses(part, texts[path], target, ticks(join_gap)):
            losses.setdefault(loss, []).append(recording)
    for path, text in texts.items():
        write_whole(path, text)
    return [f"{name} cannot hold {loss} ({some(keys, 3)})" for loss, keys in losses.items()]


def _losses(side: Transcripts, text: str, target: Format, join_gap: int) -> Iterator[tuple[str, str]]:
    """Found by reading back what was written, so the list cannot fall out of step with the writers."""
    source = Source(f"output{target.suffix}", text.removeprefix("\ufeff").replace("\r\n", "\n"))
    document = read_document(source)
    validate(source, document)
    back = make_corpus([reading_of(source, document, next(iter(side), ""), guessed=False)])
    for recording, old in side.items():
        new = back.get(recording) or back.get("_".join(recording.split()))
        if new is None:
            yield recording, "a recording with nothing in it" if old.empty else "this id as it is"
            continue
        if recording not in back:
            yield recording, "spaces in ids, which became underscores"
        if target.suffix == ".stm" and "unscored" in old.marks:
            yield recording, "unscored spans except as comments, which other scorers skip"
        yield from ((recording, loss) for loss in _differences(old, new, join_gap))


def _differences(old: Transcript, new: Transcript, join_gap: int) -> Iterator[str]:
    before, after = old.text or NO_TEXT, new.text or NO_TEXT
    has_words = bool(len(after.token))
    if len(before.token) and not has_words:
        yield f"words: {plural(len(before.token), 'word')} left out"
    elif sorted(filter(None, before.rows())) != sorted(filter(None, after.rows())):
        yield "all of the text as written"
    if old.text is None and new.text is not None:
        yield "turns without a transcript: they will read as turns in which no word was heard"
    if set(old.speakers) - set(new.speakers):
        yield "some speakers' names as written"
    if has_words and not _close(_spoken_times(before), _spoken_times(after)):
        yield "times finer than a millisecond or below zero"
    elif not _close(old.turns(join_gap).times, new.turns(join_gap).times):
        yield "the turns exactly, apart from the words: DER may change"
    if (
        has_words
        and before.times is not None
        and before.measured.sum() < after.measured.sum()
        and not before.measured.all()
    ):
        yield "which times are only estimates"
    if any(had and not has for had, has in zip(_confidences(old), _confidences(new), strict=True)):
        yield "confidences"
    for kind, spans in old.marks.items():
        if kind not in new.marks or not _close(union(spans), union(new.marks[kind])):
            yield f"{kind.replace('_', '-')} spans as such"


def _confidences(transcript: Transcript) -> list[bool]:
    """Whether it has them for its words, their speakers and its turns."""
    text = transcript.text or NO_TEXT
    return [
        each is not None
        for each in (text.confidence, text.speaker_confidence, transcript.segments.confidence)
    ]


def _spoken_times(text: Text) -> Ints:
    return NO_SPANS if text.times is None else text.times[:, text.row_size > 0]


def _close(a: Ints, b: Ints) -> bool:
    return a.shape == b.shape and bool((abs(np.sort(a) - np.sort(b)) <= _TOLERANCE).all())
