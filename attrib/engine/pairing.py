"""Which hypothesis and which UEM go with each reference recording, and what a user should know about that."""

import unicodedata
from collections import Counter
from collections.abc import Collection, Iterator

from attrib import limits
from attrib.arrays import Ints
from attrib.errors import InputError, plural, some
from attrib.formats.files import without_audio_suffix
from attrib.formats.loading import Uem
from attrib.matching.by_name import shares_names
from attrib.matching.joins import Recording
from attrib.metrics.identification import IDENTIFICATION
from attrib.metrics.names import NAMES
from attrib.metrics.registry import chosen
from attrib.result import Notice
from attrib.settings import Settings
from attrib.spans import SECOND
from attrib.transcript import NO_SPEAKER, Corpus, Transcript

_ABSENT = Transcript()
# Ratios of the sides' lengths that are near enough to a thousand.
_LIKE_MILLISECONDS = 300, 3000


def loose_id(recording: str) -> str:
    from urllib.parse import unquote

    name = unquote(recording).replace("\\", "/").rpartition("/")[2]
    return unicodedata.normalize("NFC", without_audio_suffix(name)).casefold()


def match_ids(wanted: Collection[str], offered: Collection[str]) -> dict[str, str]:
    """Equal ids, then those equal but for letter case, a folder or an audio suffix, where only one fits."""
    matched = {recording: recording for recording in wanted if recording in offered}
    if len(matched) < min(len(wanted), len(offered)):
        left, right = (
            {each: loose_id(each) for each in side if each not in matched} for side in (wanted, offered)
        )
        left_count, right_count = Counter(left.values()), Counter(right.values())
        by_key = {key: each for each, key in right.items()}
        matched |= {
            each: by_key[key] for each, key in left.items() if left_count[key] == right_count[key] == 1
        }
    return matched


def pair_ids(reference: Corpus, hypothesis: Corpus) -> dict[str, str]:
    if len(reference) == len(hypothesis) == 1 and (reference.guessed_ids or hypothesis.guessed_ids):
        return dict(zip(reference, hypothesis, strict=True))
    matched = match_ids(reference.transcripts, hypothesis.transcripts)
    if not matched and not all(each.empty for each in hypothesis.values()):
        raise InputError(
            "no recording id is on both sides: "
            f"the reference has {some(reference)}, and {hypothesis.name} has "
            f"{some(hypothesis)}; rename them to match, or take ids from file names with --pattern"
        )
    return matched


def pair_uem(reference: Corpus, uem: Uem, notices: list[Notice]) -> dict[str, Ints]:
    if len(reference) == len(uem) == 1 and (reference.guessed_ids or "" in uem):
        return dict(zip(reference, uem.values(), strict=True))
    matched = match_ids(reference.transcripts, uem)
    if not matched:
        raise InputError(
            "the UEM has none of the reference's recordings: "
            f"it has {some(uem)}, and the reference has {some(reference)}; rename them to match"
        )
    if unlisted := [recording for recording in reference if recording not in matched]:
        notices.append(Notice("pairing", f"Not in the UEM, and so scored whole: {some(unlisted)}."))
    return {recording: uem[listed] for recording, listed in matched.items()}


def pair(
    reference: Corpus, hypothesis: Corpus, uem: Uem | None, settings: Settings
) -> tuple[list[Recording], list[Notice]]:
    partner = pair_ids(reference, hypothesis)
    notices = [Notice("reading", each) for each in dict.fromkeys((*reference.notices, *hypothesis.notices))]
    regions = {} if uem is None else pair_uem(reference, uem, notices)
    heard = {recording: hypothesis.transcripts[other] for recording, other in partner.items()}
    transcribes = any(each.text is not None for each in heard.values()) or all(
        each.empty for each in heard.values()
    )
    uses_names = any(each in chosen(settings) for each in (NAMES, IDENTIFICATION)) and shares_names(
        reference, hypothesis
    )
    recordings = [
        Recording(
            key,
            said,
            heard.get(key, _ABSENT),
            regions.get(key),
            transcribes=transcribes,
            uses_names=uses_names,
            absent=key not in heard,
        )
        for key, said in reference.transcripts.items()
    ]
    if renamed := [
        f"{other} as {key}" for key, other in partner.items() if other != key and len(reference) > 1
    ]:
        notices.append(Notice("pairing", f"Ids were matched loosely: {some(renamed, 3)}."))
    if extra := sorted(hypothesis.transcripts.keys() - partner.values()):
        notices.append(Notice("pairing", f"Not in the reference, and so not scored: {some(extra)}."))
    affected: dict[str, list[str]] = {}
    for recording in recordings:
        for remark in _remarks(recording):
            affected.setdefault(remark, []).append(recording.id)
    notices += [Notice("pairing", f"{remark}: {some(ids)}.") for remark, ids in affected.items()]
    return recordings, notices


def _remarks(recording: Recording) -> Iterator[str]:
    said, heard, transcribes = recording.reference, recording.hypothesis, recording.transcribes
    if recording.absent:
        yield "No hypothesis, so all is counted as missed"
    elif heard.empty:
        yield "The hypothesis is empty, so all is counted as missed"
    elif len(heard.speakers) == 1 and len(said.speakers) > 1:
        yield "The hypothesis was not diarized: it has one label or none, against several speakers"
    if said.empty:
        yield "The reference is empty"
    if transcribes and said.text is not None and heard.text is None and not heard.empty:
        yield "The hypothesis has turns but no words, so every word is counted as missed"
    for side, transcript in (("reference", said), ("hypothesis", heard)):
        if len(transcript.speakers) > 1 and transcript.speakers[0] == NO_SPEAKER:
            yield f"Some of the {side} has no speaker, and counts as one more, {NO_SPEAKER}"
        if len(set(map(str.casefold, transcript.speakers))) < len(transcript.speakers):
            yield f"Speakers of the {side} that differ only in letter case count as different people"
    untimed = any(side.text is not None and side.text.times is None for side in (said, heard))
    if untimed and transcribes and (recording.uem is not None or "unscored" in said.marks):
        yield "Words with no times cannot be held to the scored region, so all words were scored"
    if said.extent and heard.extent:
        last = max(said.extent[1], heard.extent[1])
        if last - min(said.extent[0], heard.extent[0]) > limits.HOURS * 3600 * SECOND:
            raise InputError(
                f"recording {recording.id}: the two sides lie over {plural(limits.HOURS, 'hour')} apart; "
                "give both in seconds, not milliseconds, and from the start of the recording"
            )
        for side, long, short in (("hypothesis", heard, said), ("reference", said, heard)):
            low, high = _LIKE_MILLISECONDS
            if (
                long.extent
                and short.extent
                and low * short.extent[1] < long.extent[1] < high * short.extent[1]
            ):
                yield (
                    f"The {side} runs about 1,000 times as long as the other side: "
                    "its times may be milliseconds, not seconds"
                )
