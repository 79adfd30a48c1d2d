"""Transcripts, or any named tiers, as a TextGrid."""

from collections.abc import Mapping
from functools import cache
from itertools import pairwise
from operator import itemgetter

from attrib.formats.writers.lines import Transcripts, decimal, lines_of, turn_lines
from attrib.transcript import NO_SPEAKER

Interval = tuple[int, int, str]
Layers = list[tuple[str, list[Interval]]]


def textgrid(side: Transcripts, join_gap: int) -> str:
    [transcript] = side.values()
    tiers: dict[str, list[Interval]] = {}
    turns = [line[:3] for line in turn_lines(transcript, transcript.segments)]
    spare = dict.fromkeys(turns)
    lines = [line for line in lines_of(transcript, join_gap) if line.text]
    # A speaker whose every row is one of their turns has utterances; the others have words.
    by_word = {line.speaker for line in lines if line[:3] not in spare}
    for line in lines:
        level = "words" if line.speaker in by_word else "utterances"
        tiers.setdefault(f"{line.speaker} - {level}" if line.speaker else level, []).append(
            (line.start or 0, line.end or 0, line.text)
        )
        if level == "utterances":
            spare.pop(line[:3], None)
    if spare:
        tiers["speakers"] = [
            (start or 0, end or 0, name or NO_SPEAKER)
            for start, end, name in turns
            if (start, end, name) in spare
        ]
    if "overlap" in transcript.marks:
        tiers["overlap"] = [(start, end, "overlap") for start, end in transcript.marks["overlap"].T.tolist()]
    return textgrid_of(tiers)


def layered(tiers: Mapping[str, list[Interval]]) -> Layers:
    """Praat allows no overlap in a tier, nor praatio a name twice, so what overlaps goes to `name (2)`."""
    found: Layers = []
    for name, intervals in tiers.items():
        layers: list[list[Interval]] = [[]]
        for start, end, label in sorted(intervals, key=itemgetter(0)):
            for layer in layers:
                if not layer or layer[-1][1] <= start:
                    break
            else:
                layers.append(layer := [])
            # Praat allows no empty interval either.
            layer.append((start, end if end > start else start + 1, label))
        found += [(f"{name} ({at})" if at > 1 else name, layer) for at, layer in enumerate(layers, 1)]
    return found


def extent_of(layers: Layers) -> tuple[int, int]:
    first = min([0, *(layer[0][0] for _, layer in layers if layer)])
    return first, max([first + 1, *(layer[-1][1] for _, layer in layers if layer)])


def textgrid_of(tiers: Mapping[str, list[Interval]]) -> str:
    """Praat's long form."""
    layers = layered(tiers)
    first, last = extent_of(layers)
    extent = f"xmin = {decimal(first)}\nxmax = {decimal(last)}"
    lines = [
        'File type = "ooTextFile"\nObject class = "TextGrid"\n',
        extent,
        f"tiers? <exists>\nsize = {len(layers)}\nitem []:",
    ]
    # Tiers share most of their edges and labels, so each is formatted once.
    seconds, quoted = cache(decimal), cache(_quoted)
    for number, (name, layer) in enumerate(layers, 1):
        edges, labels = _filled(layer, first, last)
        lines.append(
            f'item [{number}]:\nclass = "IntervalTier"\nname = {quoted(name)}\n{extent}\nintervals: '
            f"size = {len(labels)}"
        )
        intervals = zip(pairwise(map(seconds, edges)), map(quoted, labels), strict=True)
        lines += [
            f"intervals [{at}]:\nxmin = {start}\nxmax = {end}\ntext = {label}"
            for at, ((start, end), label) in enumerate(intervals, 1)
        ]
    return "\n".join(lines) + "\n"


def _filled(layer: list[Interval], first: int, last: int) -> tuple[list[int], list[str]]:
    """The edges and labels of a tier, with an empty interval in each gap."""
    edges, labels = [first], []
    for start, end, label in layer:
        if start > edges[-1]:
            edges.append(start)
            labels.append("")
        edges.append(end)
        labels.append(label)
    return ([*edges, last], [*labels, ""]) if last > edges[-1] else (edges, labels)


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'
