"""Live captions in plain sentences."""

from collections.abc import Iterator

from attrib.errors import plural
from attrib.metrics.streaming import IN_TIME, Delay, Streaming
from attrib.report.layout import percent


def _seconds(delay: Delay) -> str:
    return f"{delay.median:.1f} s ({delay.p95:.1f} s at the 95th percentile)"


def summary(live: Streaming) -> Iterator[str]:
    if live.stable_delay:
        yield (
            f"A word is right for good after {_seconds(live.stable_delay)}, "
            f"on {percent(live.covered, 0)} of the reference."
        )
    else:
        yield "There are no delays: they need times of receipt, correct words and the reference's word ends."
    yield (
        f"{live.erasure.rate or 0:.2f} words are erased for each final one, "
        f"and {percent(live.label_changes.rate)} change speaker."
    )


def sentences(live: Streaming) -> Iterator[str]:
    yield from summary(live)
    if live.late:
        words = plural(round(live.late.total), "word")
        yield f"{percent(live.late.rate)} of {words} take over {IN_TIME:g} s, or never come right."
    overlap = live.by_region.get("overlap")
    for opening, delay in (
        ("A word first shows right after", live.first_delay),
        ("In overlap it is right for good after", overlap.stable_delay if overlap else None),
        ("It is under the right speaker for good after", live.speaker_delay),
        ("A turn is final after", live.final_delay),
    ):
        if delay:
            yield f"{opening} {_seconds(delay)}."
    if wrong := live.wrong_seconds:
        yield (
            f"Text that was taken back stood for {wrong.text:,.0f} word-seconds, "
            f"and labels that were changed for {wrong.speaker:,.0f}."
        )
