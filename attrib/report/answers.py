"""The answers to the four questions in plain sentences, which the terminal and the page share."""

from collections.abc import Iterator

from attrib.errors import plural, some
from attrib.metrics.confidence import Calibration
from attrib.metrics.names import Naming
from attrib.metrics.orc import AssignedErrors
from attrib.metrics.registry import FIGURES
from attrib.metrics.scores import Scores
from attrib.metrics.timing import Timing
from attrib.report import punctuation
from attrib.report.layout import duration, percent
from attrib.report.phrases import denominator, share

QUESTIONS = (
    "Who said what?",
    "What happens when people talk at once?",
    "If I click a word, do I hear it?",
    "Can I trust the names?",
)


BASES = {"words": "words", "segments": "segments", "activity": "turns"}
NO_OVERLAP = "The reference has no overlap in what was scored."
_MOST_CLOCKS = 5


def has_wrong_names(scores: Scores) -> bool:
    return bool(scores.naming and scores.naming.contradicted)


def who_said_what(scores: Scores) -> Iterator[str]:
    renamed = " once the names are corrected" if has_wrong_names(scores) else ""
    if scores.naming and renamed:
        yield f"{wrong_names(scores.naming)} These figures leave that out."
        yield from names_as_given(scores)
    if (der := scores.der) and der.total:
        missed, false_alarm, confusion = (
            share(part, der.total) for part in (der.missed, der.false_alarm, der.confusion)
        )
        yield f"DER is {missed} missed, {false_alarm} false alarm and {confusion} wrong speaker."
    yield from assigned(scores)
    if words := scores.attribution:
        total = words.reference_words
        yield (
            f"Of {plural(total, 'word')}, {share(words.correct, total)} are correct{renamed}, "
            f"{share(words.wrong_speaker, total)} "
            f"went to the wrong speaker, {share(words.misrecognized, total)} were misrecognized and "
            f"{share(words.missed, total)} missed; "
            f"{words.added:,} were added and {words.duplicated:,} duplicated."
        )
    if (forms := scores.forms) and forms.words:
        yield f"Correct in another written form, such as 20 for twenty: {plural(forms.words, 'word')}."
    if scores.punctuation:
        yield from punctuation.sentences(scores.punctuation)
    if passages := scores.passages:
        added, loops, missing = (
            f"{each.count:,} ({plural(each.words, 'word')})"
            for each in (passages.added, passages.loops, passages.missing)
        )
        yield f"Whole passages: missing {missing}, added in silence {added}, repetition loops {loops}."
    for kind, terms in (scores.terms or {}).items():
        if terms.total:
            yield (
                f"{kind.capitalize()}: {terms.recovered:,} of {terms.total:,} exact, "
                f"{terms.right_speaker:,} also under the right speaker{renamed}."
            )
    yield from effort(scores)
    if (count := scores.speaker_count) and scores.coverage.recordings > 1:
        yield (
            f"The number of speakers is right in {count.right}, "
            f"too low in {count.too_few} and too high in {plural(count.too_many, 'recording')}."
        )
    elif count:
        yield (
            f"The reference has {plural(count.reference, 'speaker')}, "
            f"and the system found {count.hypothesis}."
        )
    if (clusters := scores.clustering) and clusters.purity is not None:
        yield (
            f"Labels have a purity of {percent(clusters.purity)} and a coverage of "
            f"{percent(clusters.coverage)}."
        )
    if (cuts := scores.segmentation) and cuts.purity is not None:
        yield f"Segments have a purity of {percent(cuts.purity)} and a coverage of {percent(cuts.coverage)}."


def effort(scores: Scores) -> Iterator[str]:
    if (work := scores.effort) and work.fixes:
        rate = "" if work.per_hour is None else f", {work.per_hour:,.0f} an hour"
        yield f"To correct: {work.fixes:,} {'fix' if work.fixes == 1 else 'fixes'}{rate}."


def assigned(scores: Scores) -> Iterator[str]:
    for name, figure in FIGURES.items():
        if isinstance(found := getattr(scores, name, None), AssignedErrors):
            plain = "tcpWER" if "tc" in name else "cpWER"
            part = share(found.only_speakers, found.errors + found.only_speakers)
            yield f"By {figure.short}, {part} of {plain}'s errors are only a matter of speakers."
            if not found.exact:
                least = percent(found.least_errors / max(found.length, 1), 2)
                yield f"{figure.short} is the best found and not proven; it is at least {least}."


def finding_overlap(scores: Scores) -> Iterator[str]:
    if not (overlap := scores.overlap):
        return
    detection = overlap.detection
    floor = f"a system with one speaker at a time cannot get DER below {percent(overlap.floor)}."
    if not detection.reference_seconds:
        yield NO_OVERLAP
    elif overlap.one_at_a_time:
        yield f"This system never gives two speakers at once, and {floor}"
    else:
        yield (
            f"It finds {percent(detection.recall)} of the overlap, with a precision of "
            f"{percent(detection.precision)} (F1 {percent(detection.f1)}). Here {floor}"
        )


def talking_at_once(scores: Scores) -> Iterator[str]:
    if not (overlap := scores.overlap):
        return
    silence, kept = overlap.regions["silence"], overlap.kept
    words = f" and {plural(silence.words.insertions, 'extra word')}" if silence.words else ""
    yield (
        f"In {duration(silence.seconds)} of silence it has {duration(silence.der.false_alarm)} of "
        f"speech{words}."
    )
    yield from finding_overlap(scores)
    if total := kept.both + kept.first_only + kept.second_only + kept.neither:
        yield (
            f"Of {plural(total, 'overlap')}, it kept both people in {kept.both:,}, "
            f"only the one already speaking in {kept.first_only:,}, "
            f"only the newcomer in {kept.second_only:,}, and neither in {kept.neither:,}."
        )
    recall = (
        f"{length}, {percent(each.rate, 0)} of {each.total:,}"
        for length, each in overlap.turn_recall.items()
        if each.total
    )
    if by_length := "; ".join(recall):
        yield f"Turns found, by length: {by_length}."
    if overlap.estimated_word_times:
        yield "Word regions rest on estimated times, since some words have only their segment's."


def clicking(scores: Scores, faults: dict[str, Timing]) -> Iterator[str]:
    if not (timing := scores.timing):
        return
    click = timing.click
    if not timing.starts:
        yield (
            f"Nothing to click on: the system has none of the reference's "
            f"{timing.items:,} {BASES[timing.basis]}."
        )
        return
    yield (
        f"{percent(click.rate)} of {plural(click.total, 'click')} land; "
        f"{click.early:,} are too early and {click.late:,} too late. "
        f"That covers {share(timing.measured, timing.items)} of the reference's {timing.items:,} "
        f"{BASES[timing.basis]}."
    )
    ends = f" Ends: {timing.ends.median:.2f} s and {timing.ends.p95:.2f} s." if timing.ends else ""
    starts = timing.starts
    yield (
        f"Starts are off by {starts.median:.2f} s typically, "
        f"{starts.p95:.2f} s at the 95th percentile and {starts.worst:.1f} s at worst.{ends}"
    )
    if timing.pre_roll is None:
        yield "No pre-roll would make 95% of clicks land."
    elif timing.pre_roll:
        yield f"A player that starts {timing.pre_roll:.2f} s early would land 95%."
    if timing.wait:
        yield (
            f"Only segments have times: from a segment's start, a listener waits {timing.wait.median:.1f} s "
            f"for the word typically, and {timing.wait.p95:.1f} s at the 95th percentile."
        )
    yield from clock_warnings(scores, faults)
    yield _clock_outcome(scores, timing)


def clocks_off(scores: Scores, faults: dict[str, Timing]) -> str:
    return f"The clock is off in {len(faults)} of {scores.coverage.recordings} recordings."


def clock_warnings(scores: Scores, faults: dict[str, Timing]) -> Iterator[str]:
    several = scores.coverage.recordings > 1
    if several and faults:
        yield clocks_off(scores, faults)
    for recording, timing in list(faults.items())[:_MOST_CLOCKS]:
        cause = f" Likely cause: {timing.cause}." if timing.cause else ""
        yield f"{recording if several else 'The clock'} {timing.fault}.{cause}"
    if others := list(faults)[_MOST_CLOCKS:]:
        yield f"The others are {some(others)}."


def _clock_outcome(scores: Scores, timing: Timing) -> str:
    if timing.corrected:
        after = ((name, getattr(timing.corrected, name)) for name in ("der", "tcpwer"))
        figures = " and ".join(
            f"{FIGURES[name].short} {percent(counts.rate, 2)}" for name, counts in after if counts
        )
        return f"With the clock corrected: {figures}. The other figures are uncorrected."
    if "clock" in scores.unavailable:
        return f"No clock was fitted: {scores.unavailable['clock']}."
    if timing.offset is None:
        return "No clock fault was found."
    drift = "too short to tell a drift" if timing.drift is None else f"drift {timing.drift:+.2f} s an hour"
    return f"No clock fault: offset {timing.offset:+.2f} s, {drift}, no jumps."


def wrong_names(naming: Naming) -> str:
    carry = "carries" if naming.contradicted == 1 else "carry"
    return f"{naming.contradicted:,} of {plural(naming.labels, 'label')} {carry} the wrong person's name."


def trusting_names(scores: Scores) -> Iterator[str]:
    if not (naming := scores.naming):
        return
    if naming.contradicted:
        yield wrong_names(naming)
    yield from safe_names(naming)
    yield from names_as_given(scores)


def safe_names(naming: Naming) -> Iterator[str]:
    safe = f"{naming.named_labels:,} of {plural(naming.labels, 'label')} can safely be named"
    safe = f"From the evidence, {safe}" if naming.contradicted else safe
    if naming.named_speech:
        yield (
            f"{safe}: {percent(naming.named_share)} of the speech. "
            f"Of that, {percent(naming.misnamed_share)} would carry a wrong name."
        )
    else:
        yield f"{safe}."


def names_as_given(scores: Scores) -> Iterator[str]:
    given = [
        f"{percent(counts.rate, 2)} {denominator(counts)}"
        for counts in (scores.identification, scores.word_identification)
        if counts
    ]
    if given:
        yield f"With the system's names taken as given, the error is {' and '.join(given)}."


def own_confidence(scores: Scores) -> Iterator[str]:
    for what in ("words", "speakers"):
        found: Calibration | None = getattr(scores.confidence, what, None)
        if found:
            yield (
                f"Its confidence in {what} has a calibration error of {found.calibration_error:.3f} and a "
                "Brier score of "
                f"{found.brier:.3f}, over {found.count:,}. Reviewing the least confident tenth leaves "
                f"{found.errors_after_review:,.0f} of {plural(found.errors, 'error')}."
            )


def clock_faults(recordings: dict[str, Scores]) -> dict[str, Timing]:
    return {key: scores.timing for key, scores in recordings.items() if scores.timing and scores.timing.fault}
