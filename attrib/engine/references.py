"""From a reference with alternatives, or several references, to the plain one that a system is scored on."""

from collections.abc import Sequence

from attrib.engine.pairing import pair_ids, pair_uem
from attrib.errors import InputError
from attrib.formats.loading import Uem
from attrib.matching.alternatives import errors_of, resolved
from attrib.matching.joins import Joins, Recording
from attrib.matching.other_references import with_alternatives
from attrib.result import Disagreement
from attrib.settings import Settings
from attrib.transcript import Corpus, Transcript


def other_versions(reference: Corpus, others: Sequence[Corpus]) -> dict[str, list[Transcript]]:
    """By recording, the other references that have words for it."""
    versions: dict[str, list[Transcript]] = {}
    for other in others:
        usable = {
            key: other[its_key]
            for key, its_key in pair_ids(reference, other).items()
            if all(side.text and len(side.text.token) for side in (reference[key], other[its_key]))
        }
        if not usable:
            raise InputError(
                f"--also-reference needs words in both {reference.name} and {other.name}; give transcripts"
            )
        for key, transcript in usable.items():
            versions.setdefault(key, []).append(transcript)
    return versions


def fitted(recording: Recording, others: Sequence[Transcript], settings: Settings) -> Recording:
    recording = resolved(recording, settings)
    if not others:
        return recording
    plain = [resolved(recording._replace(reference=other), settings).reference for other in others]
    return resolved(with_alternatives(recording, plain, settings), settings)


def disagreement(
    reference: Corpus, versions: dict[str, list[Transcript]], uem: Uem | None, settings: Settings
) -> Disagreement:
    errors = words = 0
    regions = {} if uem is None else pair_uem(reference, uem, [])
    for key, others in versions.items():
        for other in others:
            joins = Joins(
                resolved(Recording(key, reference[key], other, regions.get(key)), settings), settings
            )
            errors += errors_of(joins, joins.whoever_spoke.partner)
            words += len(joins.words.reference)
    return Disagreement(
        errors=errors, words=words, rate=errors / words if words else None, recordings=len(versions)
    )
