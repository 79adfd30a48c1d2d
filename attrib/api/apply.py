"""`attrib.apply`: write a reference or a hypothesis with the corrections of a review log."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from attrib.api.keywords import takes
from attrib.corrections.derived import stale_lines
from attrib.corrections.draft import Draft
from attrib.corrections.ledger import Change, Ledger, Unplaced
from attrib.corrections.log import Judgement, judgements, read_log, review_seconds
from attrib.corrections.placing import labels_of, side_of
from attrib.corrections.recording import correct
from attrib.engine.pairing import match_ids
from attrib.errors import InputError, quote, some
from attrib.formats.checksums import watching_inputs
from attrib.formats.files import list_files
from attrib.formats.loading import READABLE, load
from attrib.formats.opening import open_source
from attrib.formats.saving import save
from attrib.formats.writers.disk import file_names, refuse_inputs, refuse_same_file, write_whole
from attrib.formats.writers.targets import FORMATS
from attrib.options import APPLY, Applying
from attrib.settings import ReadOptions, Settings
from attrib.sides import Side
from attrib.spans import SECOND
from attrib.transcript import Corpus


@takes(*APPLY)
def apply(log: Any, file: Any, out: Any, **options: Any) -> Ledger:
    """Write `file` to `out` with the log's corrections. Returns the ledger, which is also written."""
    if not out:
        raise InputError("--out is missing; say where to write the corrected copy")
    asked, reading, out = Applying.of(options), ReadOptions.of(options), Path(out)
    ledger_path = Path(asked.ledger or f"{out.resolve()}.ledger.json")
    refuse_same_file(out=out, ledger=ledger_path)
    with watching_inputs() as checksums:
        review, corpus = read_log(Path(log)), load(file, reading)
        before = checksums((str(log), *corpus.paths))
    notices = list(corpus.notices)
    listed = [each for path in asked.derived for each in list_files(Path(path), READABLE | {".md"}, notices)]
    derived = [open_source(each.path, reading) for each in listed]
    inputs = (*before, *(source.name for source in derived))
    refuse_inputs(ledger_path, inputs)

    judged = _of_system(judgements(review), asked.system)
    ids = _ids({event.about.recording for event in review.events}, corpus)
    drafts = {recording: Draft(corpus[own]) for recording, own in ids.items()}
    side = Side[asked.side.upper()] if asked.side else side_of(drafts, judged)
    if side is Side.HYPOTHESIS:
        judged = _of_one_system(judged, corpus)
    fixed = dict(corpus.transcripts)
    refused = {
        each: "the file has no such recording" for each in _wanted(judged) if each.about.recording not in ids
    }
    done: dict[Judgement, list[Change]] = {}
    for recording, own in ids.items():
        here = [each for each in judged if each.about.recording == recording]
        labels = labels_of(drafts[recording], here) if side is Side.HYPOTHESIS else {}
        corrected = correct(corpus[own], _wanted(here), side, labels)
        fixed[own] = corrected.transcript
        done |= corrected.changes
        refused |= corrected.refused
    changes = sorted(
        (one for each in done.values() for one in each), key=lambda one: (one.recording, one.time or 0)
    )

    to = options.get("to")
    notices += save(fixed, out, to, Settings.of(options).join_gap, inputs)
    written = (
        [out / (stem + FORMATS[to].suffix) for stem in file_names(fixed).values()]
        if to and out.is_dir()
        else [out]
    )
    seconds = review_seconds(review)
    ledger = Ledger(
        side=side.name.lower(),
        changes=changes,
        unplaced=[_unplaced(each, why) for each, why in refused.items()],
        unchanged=sum(not each for each in done.values()),
        stale=[line for source in derived for line in stale_lines(source, changes)],
        review_minutes=sum(seconds.values()) / 60 if seconds else None,
        minutes_per_audio_hour=_minutes_per_hour(seconds, ids, corpus),
        before=before,
        after=checksums(map(str, written)),
        notices=notices,
    )
    write_whole(ledger_path, ledger.to_json() + "\n")
    return ledger


def _ids(recordings: set[str], corpus: Corpus) -> dict[str, str]:
    """The file's own id for each of the log's recordings, paired as in scoring."""
    if len(recordings) == len(corpus) == 1 and corpus.guessed_ids:
        return dict(zip(recordings, corpus, strict=True))
    return match_ids(sorted(recordings), corpus.transcripts)


def _wanted(judged: Iterable[Judgement]) -> list[Judgement]:
    return [each for each in judged if (each.correction or each.speaker) and each.status != "dismissed"]


def _of_system(judged: list[Judgement], system: str | None) -> list[Judgement]:
    systems = sorted({each.about.system for each in judged})
    if system and system not in systems:
        raise InputError(f"--system has {quote(system)}; the log has {some(systems) or 'no findings'}")
    return [each for each in judged if system in (None, each.about.system)]


def _of_one_system(judged: list[Judgement], corpus: Corpus) -> list[Judgement]:
    """One system's quotes say nothing about another's output."""
    systems = sorted({each.about.system for each in judged})
    if len(systems) > 1 and corpus.name not in systems:
        raise InputError(f"the log is about {some(systems)}; say which {corpus.name} is with --system")
    return _of_system(judged, corpus.name) if len(systems) > 1 else judged


def _unplaced(judged: Judgement, why: str) -> Unplaced:
    return Unplaced(
        recording=judged.about.recording,
        time=judged.about.time,
        system=judged.about.system,
        reviewer=judged.reviewer,
        correction=judged.correction,
        speaker=judged.speaker,
        why=why,
    )


def _minutes_per_hour(seconds: dict[str, float], ids: dict[str, str], corpus: Corpus) -> float | None:
    """Over the reviewed recordings that the file has times for, each up to the end of its speech."""
    ends = {key: extent[1] for key in seconds if key in ids and (extent := corpus[ids[key]].extent)}
    audio = sum(ends.values()) / SECOND
    return 60 * sum(seconds[key] for key in ends) / audio if audio > 0 else None
