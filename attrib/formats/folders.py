"""What a folder holds besides its transcripts: stray notes, our own outputs, and copies."""

import re
from collections.abc import Sequence

import numpy as np

from attrib.formats.files import File, suffix_of
from attrib.formats.parsing.rows import Document, Rows, concatenate
from attrib.formats.parsing.source import Source

_OWN_OUTPUT = (
    r"""\s*\{\s*"schema_version"\s*:|system,recording\b|(?s:File type = "ooTextFile".*name = "reference: )"""
)
_OPENING = 400
# Suffixes that notes have as often as transcripts do.
_ANY_TEXT = (".txt", ".md", ".docx")
# Formats of one output share this much of their words; a corrected copy may not pass for one.
_SAME_WORDS = 0.98


def is_own_output(source: Source) -> bool:
    return bool(re.match(_OWN_OUTPUT, source.text[:_OPENING]))


def may_be_stray(file: File, document: Document | None) -> bool:
    """Text that could not be read, or that has neither times nor people talking."""
    if not file.listed or suffix_of(file.path.name) not in _ANY_TEXT:
        return False
    rows = concatenate([document.turns, document.text]) if document else None
    return rows is None or (bool(np.isnan(rows.times).all()) and len(set(rows.speaker)) < 2)


def copies_among(documents: Sequence[Document]) -> tuple[int, list[int]]:
    """Of files that share a name, the richest, and the others that have the same words."""
    texts = {at: each.text for at, each in enumerate(documents) if each.transcribes}
    if len(texts) < 2:
        return 0, []
    from rapidfuzz.distance import Indel

    from attrib.text.basic import basic

    best = max(texts, key=lambda at: _richness(texts[at], documents[at]))
    words = {
        at: [word for row in rows.text for token in row.split() for word in basic(token)]
        for at, rows in texts.items()
    }
    return best, [
        at
        for at in texts
        if at != best and Indel.normalized_similarity(words[at], words[best], score_cutoff=_SAME_WORDS)
    ]


def _richness(rows: Rows, document: Document) -> tuple[bool, int, int, bool]:
    has_speakers = any(rows.speaker) or any(document.turns.speaker)
    return (
        has_speakers,
        int(rows.measured.sum()),
        int(np.isfinite(rows.confidence).sum()),
        document.from_service,
    )
