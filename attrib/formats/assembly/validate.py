"""Checks that every format's rows must pass, and the repairs that lose nothing."""

import unicodedata
from collections import Counter
from itertools import chain

import numpy as np

from attrib import limits
from attrib.arrays import Array
from attrib.errors import InputError, plural, quote
from attrib.formats.assembly.start_times import estimate_ends
from attrib.formats.parsing.rows import Document, Rows
from attrib.formats.parsing.source import Source


def validate(source: Source, document: Document) -> None:
    untimed = all(np.isnan(rows.times).all() for rows in (document.segments, document.words))
    if not untimed:
        for rows in (document.segments, document.words):
            if rows.size and np.isnan(rows.times[1]).all():
                estimate_ends(source, rows)
        _estimate_missing(source, document.words)
    for rows in (document.turns, document.marks, *(() if untimed else (document.segments, document.words))):
        check_times(source, rows, repair=document.from_service)
    if source.problems:
        _skip_or_refuse(source, document)
    if not document.exact_labels:
        for column in ("speaker", "recording"):
            _unify_spellings(
                source,
                [
                    getattr(rows, column)
                    for rows in (document.turns, document.segments, document.words, document.marks)
                ],
            )


def _skip_or_refuse(source: Source, document: Document) -> None:
    for kind in ("turns", "segments", "words", "marks"):
        rows = getattr(document, kind)
        setattr(document, kind, rows.take(~np.isin(rows.place, list(source.bad_places))))
    first, *others = source.problems
    if not (document.turns.size or document.segments.size or document.words.size):
        raise InputError(first, *others)
    if not source.options.skip_bad_rows:
        raise InputError(f"{first}, or give --skip-bad-rows", *others)
    source.notices.append(
        f"{plural(len(source.bad_places), 'row')} could not be read, and went unscored. {first}"
    )


def _unify_spellings(source: Source, columns: list[Array]) -> None:
    """`Ann`, `ann` and `Ann.` are one, under the commonest.

    Single letters are not: some systems need all 52.
    """
    usual: dict[str, str] = {}
    for label, _ in Counter(chain.from_iterable(column.tolist() for column in columns)).most_common():
        key = " ".join(unicodedata.normalize("NFKC", label).casefold().split()).rstrip(".:")
        if len(key) > 1 and usual.setdefault(key, label) != label:
            source.notices.append(f"{quote(label)} was taken as another spelling of {quote(usual[key])}")
            for column in columns:
                column[column == label] = usual[key]


def check_times(source: Source, rows: Rows, *, repair: bool = False) -> None:
    if not rows.size:
        return
    start, end = rows.times
    possible = (abs(rows.times) <= limits.LATEST_SECOND).all(axis=0)
    backwards = possible & (end < start)
    if repair and backwards.any():
        source.notices.append(
            f"{plural(int(backwards.sum()), 'item')} that ended before the start got zero length"
        )
        end[backwards], rows.measured[1, backwards], backwards[:] = start[backwards], False, False
    for at in (~possible | backwards).nonzero()[0].tolist():
        if backwards[at]:
            problem = (
                f"runs from {start[at]:g} to {end[at]:g}, a duration of {end[at] - start[at]:g}; "
                "it must be 0 or more seconds"
            )
        elif np.isnan(rows.times[:, at]).any():
            problem = "has no start or no end time; give both, as the other rows do"
        else:
            problem = (
                f"runs from {start[at]:g} to {end[at]:g}; give seconds, at most {limits.LATEST_SECOND:g}"
            )
        source.problem(rows.place[at], problem)


def _estimate_missing(source: Source, words: Rows) -> None:
    """Place words that have no times between their neighbours. They stay marked as not measured."""
    missing = np.isnan(words.times)
    if not missing.any() or missing.all():
        return
    edges = words.times.T.ravel()
    known = (~np.isnan(edges)).nonzero()[0]
    # Infinite neighbours are reported by `check_times`.
    with np.errstate(invalid="ignore"):
        filled = np.interp(np.arange(len(edges)), known, edges[known]).reshape(-1, 2).T
    np.copyto(filled[0], np.minimum(filled[0], filled[1]), where=missing[0])
    np.copyto(filled[1], np.maximum(filled[0], filled[1]), where=missing[1])
    words.times[missing] = filled[missing]
    words.measured[:, missing.any(axis=0)] = False
    source.notices.append(
        "words with no times were placed between their neighbours, and are no evidence of timing"
    )
