"""What each TextGrid or ELAN tier is: a speaker's words or utterances, overlap, or something else."""

import re
from fnmatch import fnmatchcase
from typing import NamedTuple

import numpy as np

from attrib.errors import some
from attrib.formats.parsing.rows import Document, Rows, concatenate, is_word_level
from attrib.formats.parsing.source import Source

_KINDS = {
    "words": r"words?|tokens?|wrd|ort|ort-mau",
    "utterances": r"utterances?|utts?|phrases?|sentences?|segments?|turns?|"
    r"transcript(?:ion)?s?|text|tx|speech|ipus?",
    "phones": r"phones?|phonemes?|phon|syllables?|mau|kan",
    "overlap": r"overlaps?",
    "other": r"notes?|comments?|remarks?|gestures?|gaze|translations?|transl|gloss(?:es)?|ft|"
    r"events?|noises?|sounds?|laughter|topics?|pos|tones?|pitch|emotions?|annotations?|actions?|errors?|"
    r"dialogue acts?|morph\w*",
}
_SILENCE = frozenset(["sil", "sp", "<sil>", "<eps>", "<p:>", "#"])


class Tier(NamedTuple):
    name: str
    rows: Rows
    participant: str = ""
    # An ELAN tier that hangs on another.
    dependent: bool = False


def _kind_and_speaker(tier: Tier) -> tuple[str | None, str]:
    name = tier.name.strip().strip('"')
    if aligned := re.fullmatch(r"(?is)(.+) - (word|utterance)s?", name):
        return f"{aligned[2].lower()}s", tier.participant or aligned[1]
    for kind in ("other", "phones", "overlap", "words", "utterances"):
        pattern = rf"(?i)(?:^|[\s_.:@(\[/-]+)(?:{_KINDS[kind]})(?:$|[\s_.:@)\]/-]+)"
        if re.search(pattern, name):
            return kind, tier.participant or re.sub(pattern, " ", name).strip()
    return ("other" if tier.dependent else None), tier.participant or name


def read_tiers(source: Source, format: str, tiers: list[Tier]) -> Document:
    if source.options.tiers:
        chosen = [tier for tier in tiers if _is_chosen(tier.name, source)]
        if not chosen:
            raise source.failure(
                f"--tiers matches none of {some((tier.name for tier in tiers), 10)}; correct it"
            )
        tiers = chosen + [
            tier for tier in tiers if tier.name.casefold() == "overlap" and not _is_chosen(tier.name, source)
        ]
    kinds = [_kind_and_speaker(tier) for tier in tiers]
    speech: dict[str, dict[str, list[Rows]]] = {}
    marks, named, skipped, guessed = [], [], [], []
    unowned_text = any(kind in ("words", "utterances") and not speaker for kind, speaker in kinds)
    for tier, (kind, speaker) in zip(tiers, kinds, strict=True):
        rows = tier.rows.take(
            np.array([bool(text) and text not in _SILENCE for text in tier.rows.text], bool)
        )
        if not rows.size or (kind == "phones" and tier.name not in source.options.tiers):
            continue
        if kind == "overlap":
            rows.text[:] = "overlap"
            marks.append(rows)
        elif (
            kind == "other"
            and not (source.options.tiers and not any(each != "other" for each, _ in kinds))
            and tier.name not in source.options.tiers
        ):
            skipped.append(tier.name)
        elif _holds_names(tier.name, rows, unowned_text):
            named.append(rows._replace(speaker=rows.text))
        else:
            if kind is None and not tier.participant and not source.options.tiers:
                guessed.append(tier.name)
            if kind not in ("words", "utterances"):
                kind, speaker = (
                    "words" if is_word_level(rows) else "utterances",
                    tier.participant or tier.name.strip(),
                )
            rows.speaker[:] = speaker
            speech.setdefault(speaker, {}).setdefault(kind, []).append(rows)
    if skipped:
        source.notices.append(
            f"tiers that are not speech were left out: {some(skipped, 10)}; choose with --tiers"
        )
    if guessed:
        source.notices.append(
            f"each of these tiers was taken as a speaker: {some(guessed, 20)}; choose with --tiers"
        )
    turns = named
    segments: list[Rows] = []
    words: list[Rows] = []
    for speaker, levels in speech.items():
        if any(len(parts) > 1 for parts in levels.values()):
            source.notices.append(f"several tiers belong to {speaker or 'no speaker'}, and were read as one")
        words += levels.get("words", [])
        if "words" not in levels:
            (words if unowned_text and not speaker and named else segments).extend(levels["utterances"])
        elif speaker or not named:
            turns = turns + levels.get("utterances", [])
    return Document(
        format,
        concatenate(turns),
        concatenate(segments),
        concatenate(words),
        concatenate(marks),
        bool(speech) or not named,
    )


def _is_chosen(name: str, source: Source) -> bool:
    return any(name == glob or fnmatchcase(name.casefold(), glob.casefold()) for glob in source.options.tiers)


def _holds_names(name: str, rows: Rows, unowned_text: bool) -> bool:
    """Whether the tier's labels are speakers, not text: a few short ones that recur, under a fitting name."""
    if name.strip().casefold() not in ("speaker", "speakers", "diarization", "diarisation"):
        return False
    labels = set(rows.text)
    short = all(len(label.split()) <= 3 for label in labels)
    return name.strip().casefold() != "speaker" or (short and (unowned_text or 2 * len(labels) <= rows.size))
