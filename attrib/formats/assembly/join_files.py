"""The rows that one side has for one recording, from however many files, joined into a transcript."""

from collections.abc import Iterator

import numpy as np

from attrib.errors import InputError, plural, quote
from attrib.formats.assembly.parts import Part
from attrib.formats.assembly.turns import transcript_of_turns
from attrib.formats.parsing.rows import Document, concatenate
from attrib.transcript import Transcript

# What a file may give besides a speaker of some name.
_SEVERAL, _NAMELESS, _ANY = range(3)


def assemble(parts: list[Part], notices: list[str]) -> Transcript:
    recording = parts[0].recording
    where, document = f"{parts[0].file}: recording {recording}", parts[0].document
    if len(parts) > 1:
        _refuse_rivals(recording, parts)
        where = f"{parts[0].file} and {plural(len(parts) - 1, 'more file')}: recording {recording}"
        document = _joined([part.document for part in parts])
    if document.transcribes:
        from attrib.formats.assembly.text import transcript_of_text

        diarized = any(_is_diarization(part.document) for part in parts)
        transcript = transcript_of_text(where, document, notices, diarized=diarized)
    else:
        transcript = transcript_of_turns(where, document)
    try:
        "".join(
            (recording, *transcript.speakers, *(transcript.text.vocabulary if transcript.text else ()))
        ).encode()
    except UnicodeEncodeError as error:
        raise InputError(
            f"{where} holds {quote(error.object[error.start])}, which is no character; remove it"
        ) from None
    return transcript


def _is_diarization(document: Document) -> bool:
    return not document.transcribes and document.turns.size > 0


def _joined(documents: list[Document]) -> Document:
    """Turns from files of their own take the place of those that came with the words."""
    logs = [each.history for each in documents if each.transcribes]
    return Document(
        "several files",
        turns=concatenate([each.turns for each in list(filter(_is_diarization, documents)) or documents]),
        segments=concatenate([each.segments for each in documents]),
        words=concatenate([each.words for each in documents]),
        marks=concatenate([each.marks for each in documents]),
        transcribes=bool(logs),
        history=logs[0] if len(logs) == 1 else None,
    )


def _refuse_rivals(recording: str, parts: list[Part]) -> None:
    """Files join when they add different things. Two versions of one thing would count it twice."""
    # For each thing given so far, the file that gives it for longest, and until when.
    latest: dict[tuple[bool, object], tuple[float, int]] = {}
    for start, end, at, speakers in sorted(_spans(parts), key=lambda span: span[0]):
        transcribes = parts[at].document.transcribes
        # Two files of several speakers are rivals, and one that names nobody is the rival of any.
        gives: list[object] = [*speakers, *([_SEVERAL] if len(speakers) > 1 else [])]
        nameless = speakers == {""}
        for thing in (*gives, _ANY if nameless else _NAMELESS):
            until, other = latest.get((transcribes, thing), (start, at))
            if until > start:
                raise InputError(
                    f"{parts[min(at, other)].file} and {parts[max(at, other)].file} both give "
                    f"{'words' if transcribes else 'turns'} for recording {recording}; "
                    "keep one, or if each holds one speaker, name them with --pattern '{recording}_{speaker}'"
                )
        for thing in (*gives, _ANY, *([_NAMELESS] if nameless else [])):
            latest[transcribes, thing] = max(latest.get((transcribes, thing), (end, at)), (end, at))


def _spans(parts: list[Part]) -> Iterator[tuple[float, float, int, set[str]]]:
    """Each part's start, end, index and speakers. One with no times may be anywhere."""
    for at, part in enumerate(parts):
        rows = part.document.text if part.document.transcribes else part.document.turns
        if rows.size:
            start, end = (
                (-np.inf, np.inf) if np.isnan(rows.times).any() else (rows.times.min(), rows.times.max())
            )
            if start < end:
                yield start, end, at, set(rows.speaker.tolist())
