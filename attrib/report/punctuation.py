"""Punctuation and case in plain sentences."""

from collections.abc import Iterator

from attrib.errors import plural
from attrib.metrics.punctuation import Punctuation
from attrib.report.layout import percent


def sentences(counts: Punctuation) -> Iterator[str]:
    kinds = {
        "sentence end": counts.sentence_ends,
        "comma": counts.commas,
        "question mark": counts.question_marks,
    }
    parts = [
        f"{marks.matched:,} of {plural(marks.reference, noun)} ({marks.hypothesis - marks.matched:,} added)"
        for noun, marks in kinds.items()
        if marks.reference or marks.hypothesis
    ]
    if parts:
        yield f"On the correct words, the system has {', '.join(parts)}."
    if (case := counts.case_errors).total:
        yield f"Case differs in {percent(case.rate)} of {plural(round(case.total), 'correct word')}."
