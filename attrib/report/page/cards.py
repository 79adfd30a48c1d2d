"""The four answers, each cut down to one figure and its denominator."""

from msgspec import Struct, structs

from attrib.errors import plural
from attrib.metrics.scores import Scores
from attrib.metrics.timing import Timing
from attrib.report import answers, grids, phrases
from attrib.report.layout import duration, percent


class Part(Struct):
    """A piece of a bar. `kind` picks its colour and pattern."""

    kind: str
    name: str
    amount: float
    text: str


class Lead(Struct):
    figure: str
    caption: str
    parts: tuple[Part, ...] = ()
    warning: str = ""


class Card(Struct):
    question: str
    lead: Lead
    details: list[str]


def cards(scores: Scores, recordings: dict[str, Scores]) -> list[Card]:
    faults = answers.clock_faults(recordings)
    leads = {
        "der": _who(scores),
        "overlap": _overlap(scores),
        "timing": _clicks(scores, faults),
        "names": _names(scores),
    }
    details = (
        answers.who_said_what(scores),
        answers.talking_at_once(scores),
        answers.clicking(scores, faults),
        [*answers.trusting_names(scores), *answers.own_confidence(scores)],
    )
    return [
        Card(question, lead or Lead("", phrases.not_measured(scores, measure)), list(lines))
        for question, (measure, lead), lines in zip(answers.QUESTIONS, leads.items(), details, strict=True)
    ]


def _counted(*parts: tuple[str, str, int]) -> tuple[Part, ...]:
    return tuple(Part(kind, name, count, f"{count:,}") for kind, name, count in parts)


def _timed(*parts: tuple[str, str, float]) -> tuple[Part, ...]:
    return tuple(Part(kind, name, seconds, duration(seconds)) for kind, name, seconds in parts)


def _who(scores: Scores) -> Lead | None:
    if (words := scores.attribution) and (total := words.reference_words):
        where = (
            " once the names are corrected"
            if answers.has_wrong_names(scores)
            else ", and under the right speaker"
        )
        return Lead(
            phrases.share(words.correct, total),
            f"of {plural(total, 'word')} are right{where}.",
            _counted(
                *((kind, kind.replace("_", " "), count) for kind, count in structs.asdict(words).items())
            ),
        )
    if der := scores.der:
        parts = _timed(
            ("correct", "correct", der.total - der.missed - der.confusion),
            ("wrong_speaker", "wrong speaker", der.confusion),
            ("missed", "missed", der.missed),
            ("added", "false alarm", der.false_alarm),
        )
        return Lead(grids.rate(der), f"{phrases.denominator(der)} is wrong (DER).", parts)
    for title, rate, size in grids.headlines(scores).rows[1:2]:
        return Lead(rate, f"{size}: {title}.")
    return None


def _overlap(scores: Scores) -> Lead | None:
    if not (overlap := scores.overlap):
        return None
    if not overlap.detection.reference_seconds:
        return Lead("None", answers.NO_OVERLAP)
    inside, outside = overlap.regions["overlap"], overlap.regions["single"]
    by_words = inside.words and inside.words.length
    together, alone = (each.words if by_words else each.der for each in (inside, outside))
    sizes = [phrases.denominator(each).removeprefix("of ") for each in (together, alone) if each]
    kept = overlap.kept
    outcomes = (
        ("correct", "overlaps with both kept", kept.both),
        ("missed", "newcomer lost", kept.first_only),
        ("wrong_speaker", "first speaker lost", kept.second_only),
        ("misrecognized", "both lost", kept.neither),
    )
    return Lead(
        grids.rate(together),
        f"{'word error' if by_words else 'DER'} in overlap ({sizes[0]}), "
        f"against {grids.rate(alone)} when one person speaks ({sizes[1]}).",
        _counted(*outcomes),
        "This system never gives two speakers at once." if overlap.one_at_a_time else "",
    )


def _clicks(scores: Scores, faults: dict[str, Timing]) -> Lead | None:
    if not (timing := scores.timing):
        return None
    if not (click := timing.click).total:
        return Lead("", "Nothing to click on: the system has none of the reference's items.")
    warning = answers.clocks_off(scores, faults) if faults else ""
    outcomes = (
        ("correct", "land", click.landed),
        ("missed", "too early", click.early),
        ("misrecognized", "too late", click.late),
    )
    return Lead(
        grids.rate(click),
        f"{phrases.denominator(click, 'click')} land, "
        f"on {percent(timing.covered)} of the reference's {answers.BASES[timing.basis]}.",
        _counted(*outcomes),
        f"The clock {timing.fault}." if timing.fault else warning,
    )


def _names(scores: Scores) -> Lead | None:
    if not (naming := scores.naming):
        return None
    parts = _timed(
        ("correct", "safely named", naming.named_speech - naming.misnamed_speech),
        ("wrong_speaker", "someone else's", naming.misnamed_speech),
        ("missed", "not safe to name", naming.speech - naming.named_speech),
    )
    if naming.contradicted:
        errors = scores.identification or scores.word_identification
        cost = (
            f"Taken as given, they put the error at {grids.rate(errors)} {phrases.denominator(errors)}."
            if errors
            else ""
        )
        return Lead("No.", answers.wrong_names(naming), (), cost)
    return Lead(
        f"{naming.named_labels:,} of {naming.labels:,}",
        f"labels can safely be named: {percent(naming.named_share)} of {duration(naming.speech)} of speech.",
        parts,
    )
