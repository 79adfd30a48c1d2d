"""Signs that a file which could be read was read wrongly, and the option that sets its unit of time."""

import numpy as np

from attrib.arrays import Array, running_total
from attrib.errors import InputError, quote
from attrib.formats.opening import choice_for, for_this_file
from attrib.formats.parsing.numbers import UNITS
from attrib.formats.parsing.rows import Document, Rows
from attrib.formats.parsing.source import Source

# Seconds: no speech is this slow or this fast a word, and no typical turn is this long.
_SLOWEST_WORD, _FASTEST_WORD, _LONGEST_TURN = 80, 0.012, 500
# Less than this says nothing of a whole file.
_FEWEST_ROWS, _FEWEST_WORDS = 4, 8
_SAMPLE = 100


def apply_time_unit(source: Source, document: Document) -> bool:
    """Returns whether the option had a unit for this file."""
    if (unit := choice_for(source.name, source.options.time_unit)) is None:
        return False
    if unit.lower() not in UNITS:
        raise InputError(f"--time-unit has {quote(unit)}; choose from s, ms, cs, us, ticks, min")
    if not document.unit_known:
        for kind, rows in document.filled():
            setattr(document, kind, rows._replace(times=rows.times * UNITS[unit.lower()]))
    return True


def audit(source: Source, document: Document, *, is_unit_given: bool) -> None:
    text = document.text
    if not (is_unit_given or document.unit_known) and (doubt := _wrong_unit(text, document.turns)):
        sign, unit = doubt
        raise source.failure(
            f"{sign}, so its times may be {'milliseconds' if unit == 'ms' else 'minutes'}; "
            f"give --time-unit {for_this_file(source.name, unit)}, or s if they are seconds"
        )
    if (row := _doubled(text)) is not None:
        raise source.failure(
            "most of the speech overlaps a copy of itself, as with two channels, two tiers "
            "or partial results; keep one copy, choose with --tiers, or give --no-audit to score both",
            int(text.place[row]),
        )


def _typical(values: Array) -> float:
    return float(np.sort(values)[(len(values) - 1) // 2])


def _wrong_unit(text: Rows, turns: Rows) -> tuple[str, str] | None:
    rows = text if text.size else turns
    every = slice(None, None, rows.size // _SAMPLE + 1)
    times = rows.times[:, every]
    length = times[1] - times[0]
    if not text.size:
        long = (
            rows.size >= _FEWEST_ROWS
            and _typical(length) > _LONGEST_TURN
            and np.ptp(length)
            and not (times % 1).any()
        )
        return (f"a typical turn lasts {_typical(length):,.0f} s", "ms") if long else None
    words = np.array([len(each.split()) for each in rows.text[every].tolist()])
    spoken = (words > 0) & (length > 0)
    if spoken.sum() < 2:
        return None
    pace = _typical(length[spoken] / words[spoken])
    if pace > _SLOWEST_WORD:
        return f"a typical word lasts {pace:,.0f} s", "ms"
    if pace < _FASTEST_WORD and spoken.sum() >= _FEWEST_ROWS and _typical(words) > 1:
        return f"a typical word lasts {pace:.2g} s", "min"
    return None


def _doubled(text: Rows) -> int | None:
    """A row that repeats the one before it at the same time, if most rows are in such pairs."""
    if text.size < _FEWEST_ROWS:
        return None
    recording = running_total(text.recording[1:] != text.recording[:-1])
    order = np.lexsort((text.times[0], recording))
    starts, ends = text.times.take(order, axis=1)
    # Mostly within the one before.
    within = ((starts[1:] + ends[1:]) / 2 < ends[:-1]) | (
        (starts[1:] == starts[:-1]) & (ends[1:] > starts[1:])
    )
    at = (within & (recording[order[1:]] == recording[order[:-1]])).nonzero()[0]
    if 4 * len(at) <= text.size:
        return None
    pairs = zip(
        order[at + 1].tolist(), text.text[order[at]].tolist(), text.text[order[at + 1]].tolist(), strict=True
    )
    copies = {
        row: later for row, earlier, later in pairs if earlier and f"{later} ".startswith(f"{earlier} ")
    }
    varied = sum(len(each.split()) for each in set(copies.values())) >= _FEWEST_WORDS
    return next(iter(copies)) if varied and 4 * len(copies) > text.size else None
