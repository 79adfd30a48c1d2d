"""Files that say when each row starts, and not when it ends."""

import numpy as np

from attrib import limits
from attrib.arrays import Ints, running_total
from attrib.formats.parsing.rows import Rows
from attrib.formats.parsing.source import Source
from attrib.spans import SECOND

# Seconds a word, for a file too short to show its own pace.
_USUAL_PACE = 0.4
# A row runs to the next start, unless that makes it this much faster or slower than the file's pace.
_FASTEST, _SLOWEST = 0.5, 1.5


def estimate_ends(source: Source, rows: Rows) -> None:
    """They stay marked as not measured, as do the starts of rows that lack one."""
    starts = rows.times[0]
    words = np.array([len(text.split()) for text in rows.text.tolist()])
    known, before = abs(starts) <= limits.LATEST_SECOND, running_total(words)[:-1]
    if not known.any():
        return
    missing = np.isnan(starts)
    starts[missing] = np.interp(before[missing], before[known], starts[known])
    recording = running_total(rows.recording[1:] != rows.recording[:-1])
    order = np.lexsort((starts, recording))
    room = np.full(rows.size, np.nan)
    room[order[:-1]] = np.where(
        np.diff(recording[order]) == 0, np.diff(np.where(known | missing, starts, np.nan)[order]), np.nan
    )
    paced = (room > 0) & (words > 0)
    pace = float(np.median(room[paced] / words[paced])) if paced.any() else _USUAL_PACE
    # Words follow one another, where a long turn may go on under someone's "yeah".
    least = np.where(words > 1, _FASTEST * pace * words, 0)
    rows.times[1] = starts + np.where(np.isnan(room), pace * words, room.clip(least, _SLOWEST * pace * words))
    source.notices.append("there are start times only, which give no speaker time (DER)")


def rounding_of(starts: Ints) -> int:
    """The step of the stamps, if they are whole seconds or minutes."""
    steps = (60 * SECOND, SECOND) if len(set(starts.tolist())) > 2 else (SECOND,)
    return next((step for step in steps if not (starts % step).any()), 0)
