"""What each TextGrid or ELAN tier is: a speaker's words or utterances, overlap, or something else."""

import re
from fnmatch import fnmatchcase
from itertools import compress, filterfalse
from typing import NamedTuple

import numpy as np

from attrib.errors import InputError, quote, some
from attrib.formats.parsing.rows import Document, Rows, concatenate, is_word_level, share_during
from attrib.formats.parsing.source import Source
from attrib.text.basic import is_unintelligible
from attrib.text.languages import fillers

# A name's kind is the first that it matches.
_KINDS = {
    "other": r"notes?|comments?|remarks?|gestures?|gaze|translations?|transl|gloss(?:es)?|ft|"
    r"events?|noises?|sounds?|laughter|topics?|pos|tones?|pitch|emotions?|annotations?|actions?|errors?|"
    r"dialogue acts?|morph\w*|gls|lit|title",
    "words": r"words?|tokens?|wrd|ort-mau|ort",
    "phones": r"phones?|phonemes?|phon|syllables?|mau|kan",
    "overlap": r"overlaps?",
    "utterances": r"utterances?|utts?|phrases?|sentences?|segments?|turns?|"
    r"transcript(?:ion)?s?|text|tx|orth\w*|speech|ipus?",
}
_SPEECH = ("words", "utterances", None)
# Aligners' marks for silence, and the pauses of conversation analysis.
_PAUSES = r"(?:(?:sil|sp|<sil>|<eps>|<p:>|[#_]|\([\d.,: -]+\))(?:\s+|$))*+"
# What a listener says, or what stands for speech, is no code.
_SPOKEN = r"yes|yeah|no|ok(?:ay)?|oh|m+-?hm+|uh-huh|ja|oui|sí|xxx|sounding"
# A coding scheme has a short list of labels, and speech soon outgrows it.
_MOST_CODES = 12
# Phones and syllables are briefer than this, and utterances longer.
_LONGEST_PHONE = 0.5
# Nobody takes this long over a typical single word.
_LONGEST_WORD = 1.5


class Tier(NamedTuple):
    name: str
    rows: Rows
    participant: str = ""
    # The name of the ELAN tier that this one hangs on.
    parent: str | None = None
    # A key of _KINDS, or None for a speaker's tier that does not say what it holds.
    kind: str | None = None
    speaker: str = ""


def read_tiers(source: Source, format: str, tiers: list[Tier]) -> Document:
    tiers = [_named(_without_pauses(tier)) for tier in tiers]
    if source.options.tiers:
        tiers = _chosen(source, tiers)
    else:
        tiers = _without_codes(source, _by_descent(source, tiers))
        _refuse_rivals(source, tiers)
    speech: dict[str, dict[str, list[Rows]]] = {}
    marks, named, skipped, guessed = [], [], [], []
    sounding: dict[str, Rows] = {}
    unowned_text = any(tier.kind in ("words", "utterances") and not tier.speaker for tier in tiers)
    for tier in tiers:
        rows = tier.rows
        if not rows.size or tier.kind == "phones":
            continue
        if tier.kind == "overlap":
            rows.text[:] = "overlap"
            marks.append(rows)
        elif tier.kind == "other":
            skipped.append(tier.name)
        elif _holds_names(tier.name, rows, unowned_text):
            named.append(rows._replace(speaker=rows.text))
        elif set(rows.text) == {"sounding"}:
            # Praat's silence detector says when, and not what.
            rows.speaker[:] = tier.speaker
            sounding[tier.name] = rows
        else:
            if tier.kind is None and not tier.participant and not source.options.tiers:
                guessed.append(tier.name)
            rows.speaker[:] = tier.speaker
            speech.setdefault(tier.speaker, {}).setdefault(_level(tier), []).append(rows)
    if speech or named:
        skipped += sounding
    else:
        named += sounding.values()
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
        turns=concatenate(turns),
        segments=concatenate(segments),
        words=concatenate(words),
        marks=concatenate(marks),
        transcribes=bool(speech) or not named,
        unit_known=True,
    )


def _without_pauses(tier: Tier) -> Tier:
    texts = tier.rows.text.tolist()
    spoken = set(filterfalse(re.compile(_PAUSES).fullmatch, set(texts)))
    rows = tier.rows.take(np.array([text in spoken for text in texts], bool))
    # Praat's label is also a word, where a tier lists words.
    if "silent" in spoken and not is_word_level(rest := rows.take(rows.text != "silent")):
        rows = rows if re.search(r"(?i)\bwords?\b", tier.name) else rest
    return tier._replace(rows=rows)


def _named(tier: Tier) -> Tier:
    """The tier with the kind and speaker that its name suggests."""
    # `Ann - words (2)` holds what would overlap in `Ann - words`.
    if layer := re.fullmatch(r"(?s)(.*(?:words|utterances|speakers)) \(\d+\)", tier.name):
        tier = tier._replace(name=layer[1])
    name = tier.name.strip().strip('"')
    if aligned := re.fullmatch(r"(?is)(.+) - (word|utterance)s?", name):
        return tier._replace(kind=f"{aligned[2].lower()}s", speaker=tier.participant or aligned[1])
    for kind, words in _KINDS.items():
        pattern = rf"(?i)(?:^|[\s_.:@(\[/-]+)(?:{words})(?:$|[\s_.:@)\]/-]+)"
        if re.search(pattern, name) and (kind != "phones" or _is_phonetic(tier.rows)):
            return tier._replace(kind=kind, speaker=tier.participant or re.sub(pattern, " ", name).strip())
    return tier._replace(speaker=tier.participant or tier.name.strip())


def _level(tier: Tier) -> str:
    return tier.kind or ("words" if is_word_level(tier.rows) else "utterances")


def _typical_seconds(rows: Rows) -> float:
    return float(np.median(np.nan_to_num(rows.times[1] - rows.times[0])))


def _is_phonetic(rows: Rows) -> bool:
    """Tells phones from `Mau` and `Bo (phone)`, who say whole words."""
    symbols = all(len(each.rstrip("012:ː")) <= 2 for text in set(rows.text) for each in text.split())
    return symbols or _typical_seconds(rows) < _LONGEST_PHONE


def _chosen(source: Source, tiers: list[Tier]) -> list[Tier]:
    chosen = [tier for tier in tiers if _is_chosen(tier.name, source)]
    if not chosen:
        raise source.failure(f"--tiers matches none of {some((tier.name for tier in tiers), 10)}; correct it")
    # A glob may catch notes beside the speech. A name in full is meant.
    chosen = [tier._replace(kind=tier.kind or ("other" if tier.parent else None)) for tier in chosen]
    only_other = all(tier.kind == "other" for tier in chosen)
    return [
        tier._replace(kind=None, speaker=tier.participant or tier.name.strip())
        if tier.kind in ("other", "phones") and (only_other or tier.name in source.options.tiers)
        else tier
        for tier in chosen
    ] + [tier for tier in tiers if tier.name.casefold() == "overlap" and not _is_chosen(tier.name, source)]


def _by_descent(source: Source, tiers: list[Tier]) -> list[Tier]:
    """Of a tier and those that hang on it, one holds the speech, and perhaps one more times its words."""
    children: dict[str | None, list[Tier]] = {}
    for tier in tiers:
        children.setdefault(tier.parent, []).append(tier)
    kept: dict[str, Tier] = {}
    for root in children.pop(None, []) if len(children) > 1 else []:
        speech, speaker = root, root.speaker
        while speech.name in children and (_holds_ids(speech.rows) or _is_coded(speech.rows)):
            below = [each for each in children[speech.name] if each.rows.size and each.kind in _SPEECH]
            below = [each for each in below if each.kind == "utterances"] or below
            if len(below) > 1:
                raise _undecided(source, below)
            if not below:
                speech = speech._replace(kind="other") if _holds_ids(speech.rows) else speech
                break
            kept[speech.name] = speech._replace(kind="other")
            del children[speech.name]
            speech = below[0]
            speaker = speech.participant or speaker.rpartition("@")[2]
        kept[speech.name] = speech._replace(speaker=speaker)
        for each in children.get(speech.name, []) if speech.kind in _SPEECH else []:
            finer = each.rows.size > speech.rows.size and _level(each) == "words" != _level(speech)
            if finer and _letters(each.rows) == _letters(speech.rows):
                kept[each.name] = each._replace(kind="words", speaker=speaker)
                break
    return [kept.get(tier.name, tier._replace(kind="other") if tier.parent else tier) for tier in tiers]


def _letters(rows: Rows) -> list[str]:
    return sorted(filter(str.isalnum, "".join(rows.text).casefold()))


def _holds_ids(rows: Rows) -> bool:
    """Whether the labels, if there are any, are all like `harbour_001`."""
    return all(re.search(r"\d\w?$", text) and len(text.split()) <= 2 for text in rows.text)


def _is_coded(rows: Rows) -> bool:
    labels = {text.casefold().strip(".,?!") for text in rows.text}
    if not 0 < len(labels) <= _MOST_CODES:
        return False
    if any(
        label in fillers(None) or re.fullmatch(_SPOKEN, label) or is_unintelligible(label) for label in labels
    ):
        return False
    repeated = rows.size >= 3 * len(labels) and all(len(label.split()) <= 2 for label in labels)
    return repeated or all(len(label) == 1 and label.isascii() for label in labels)


def _without_codes(source: Source, tiers: list[Tier]) -> list[Tier]:
    """Beside tiers of real text, one of a few repeated labels codes something else, such as gaze."""
    coded = [
        tier.kind is None and _is_coded(tier.rows) and not _holds_names(tier.name, tier.rows, True)
        for tier in tiers
    ]
    spoken = [tier for tier, codes in zip(tiers, coded, strict=True) if not codes and tier.kind in _SPEECH]
    if not any(len(set(tier.rows.text)) > _MOST_CODES or " " in "".join(tier.rows.text) for tier in spoken):
        return tiers
    speakers = {tier.speaker for tier in spoken}
    for tier in compress(tiers, coded):
        owned = speakers & {tier.speaker, *re.split(r"[\W_]+", tier.name)}
        if not owned and _typical_seconds(tier.rows) < _LONGEST_WORD:
            raise source.failure(
                f"tier {quote(tier.name)} has only {some(sorted(set(tier.rows.text)))}, which may be codes "
                "or a listener's words; name the tiers of speech with --tiers"
            )
    return [tier._replace(kind="other") if codes else tier for tier, codes in zip(tiers, coded, strict=True)]


def _refuse_rivals(source: Source, tiers: list[Tier]) -> None:
    """Two tiers of one speaker at the same times are two versions, such as a text and its translation."""
    first: dict[tuple[str, str], Tier] = {}
    for tier in tiers:
        if tier.rows.size and tier.kind in _SPEECH:
            rival = first.setdefault((tier.speaker, _level(tier)), tier)
            if rival.name != tier.name and share_during(tier.rows.times, rival.rows.times) > 0.5:
                raise _undecided(source, [rival, tier])


def _undecided(source: Source, tiers: list[Tier]) -> InputError:
    names = some((tier.name for tier in tiers), 10)
    return source.failure(f"any of the tiers {names} may hold what was said; choose with --tiers")


def _is_chosen(name: str, source: Source) -> bool:
    return any(name == glob or fnmatchcase(name.casefold(), glob.casefold()) for glob in source.options.tiers)


def _holds_names(name: str, rows: Rows, unowned_text: bool) -> bool:
    """Whether the tier's labels are speakers, not text: a few short ones that recur, under a fitting name."""
    if name.strip().casefold() not in ("speaker", "speakers", "diarization", "diarisation"):
        return False
    labels = set(rows.text)
    short = all(len(label.split()) <= 3 for label in labels)
    return name.strip().casefold() != "speaker" or (short and (unowned_text or 2 * len(labels) <= rows.size))
