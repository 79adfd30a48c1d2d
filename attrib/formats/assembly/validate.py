"""Checks that every format's rows must pass, and the repairs that lose nothing."""

import unicodedata
from collections import Counter
from itertools import chain

import numpy as np

from attrib import limits
from attrib.arrays import Array
from attrib.errors import InputError, plural, quote
from attrib.formats.assembly.start_times import estimate_ends
from attrib.formats.parsing.rows import Document, Rows, objects
from attrib.formats.parsing.source import Source


def validate(source: Source, document: Document) -> None:
    texts = [rows for rows in (document.segments, document.words) if rows.size]
    if all(np.isnan(rows.times).all() for rows in texts):
        texts = []
    for rows in texts:
        if np.isnan(rows.times[1]).all():
            estimate_ends(source, rows)
    if texts:
        _estimate_missing(source, document.words)
    for rows in (document.turns, document.marks, *texts):
        check_times(source, rows, repair=document.from_service)
    if source.problems:
        _skip_or_refuse(source, document)
    if not document.exact_labels:
        _unify_spellings(source, [rows.speaker for _, rows in document.filled()])
        _unify_spellings(source, [rows.recording for _, rows in document.filled()])


def _skip_or_refuse(source: Source, document: Document) -> None:
    for kind, rows in document.filled():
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
    cells = [column.tolist() for column in columns]
    key_of = {
        label: " ".join(unicodedata.normalize("NFKC", label).casefold().split()).rstrip(".:")
        for label in set().union(*cells)
    }
    if len(set(key_of.values())) == len(key_of):
        return
    commonest: dict[str, str] = {}
    usual = {}
    for label, _ in Counter(chain.from_iterable(cells)).most_common():
        usual[label] = commonest.setdefault(key_of[label], label) if len(key_of[label]) > 1 else label
        if usual[label] != label:
            source.notices.append(f"{quote(label)} was taken as another spelling of {quote(usual[label])}")
    for column, labels in zip(columns, cells, strict=True):
        column[:] = objects([usual[label] for label in labels])


def check_times(source: Source, rows: Rows, *, repair: bool = False) -> None:
    if not rows.size:
        return
    start, end = rows.times[0], rows.times[1]
    within, backwards = abs(rows.times) <= limits.LATEST_SECOND, end < start
    if np.count_nonzero(within) == within.size and not np.count_nonzero(backwards):
        return
    possible = within.all(axis=0)
    backwards &= possible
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
