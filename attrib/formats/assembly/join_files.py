"""The rows that one side has for one recording, from however many files, joined into a transcript."""

from itertools import combinations

from attrib.errors import InputError, plural, quote
from attrib.formats.assembly.parts import Part
from attrib.formats.assembly.turns import transcript_of_turns
from attrib.formats.parsing.rows import Document, concatenate
from attrib.transcript import Transcript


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
    summaries = []
    for part in parts:
        rows = part.document.text if part.document.transcribes else part.document.turns
        if rows.size:
            summaries.append((part, set(rows.speaker), rows.times[0].min(), rows.times[1].max()))
    for (a, a_speakers, a_start, a_end), (b, b_speakers, b_start, b_end) in combinations(summaries, 2):
        apart = min(a_end, b_end) - max(a_start, b_start) <= 0
        several = min(len(a_speakers), len(b_speakers)) > 1
        clash = several or a_speakers & b_speakers or {""} in (a_speakers, b_speakers)
        if a.document.transcribes == b.document.transcribes and clash and not apart:
            what = "words" if a.document.transcribes else "turns"
            raise InputError(
                f"{a.file} and {b.file} both give {what} for recording {recording}; "
                "keep one, or if each holds one speaker, name them with --pattern '{recording}_{speaker}'"
            )
