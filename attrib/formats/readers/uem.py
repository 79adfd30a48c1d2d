"""UEM: recording, channel, start and end of each region to score."""

from attrib.formats.parsing.numbers import is_time, seconds
from attrib.formats.parsing.rows import Rows, make_rows
from attrib.formats.parsing.source import Source


def recognises(lines: list[str]) -> bool:
    return all(len(fields := line.split()) == 4 and all(map(is_time, fields[2:])) for line in lines)


def read(source: Source) -> Rows:
    places, recordings, starts, ends = [], [], [], []
    for number, line in source.lines((";", "#")):
        fields = line.rsplit(None, 3)
        if len(fields) < 4 or (len(line.split()) > 4 and any(map(is_time, fields[0].split()[2:]))):
            source.problem(number, "not a UEM line; write RECORDING 1 START END, or begin a comment with ;;")
            continue
        places.append(number)
        recordings.append(fields[0])
        starts.append(fields[2])
        ends.append(fields[3])
    start, end = seconds(source, places, {"start": starts, "end": ends})
    return make_rows(places, start, end, recording=recordings)
