"""Transcripts, or any named tiers, as a TextGrid."""

from collections.abc import Mapping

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
        for start, end, label in sorted(intervals, key=lambda interval: interval[0]):
            if not any(not layer or layer[-1][1] <= start for layer in layers):
                layers.append([])
            # Praat allows no empty interval either.
            next(layer for layer in layers if not layer or layer[-1][1] <= start).append(
                (start, max(end, start + 1), label)
            )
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
    for number, (name, layer) in enumerate(layers, 1):
        filled, reached = [], first
        for start, end, label in [*layer, (last, last, "")]:
            filled += [each for each in ((reached, start, ""), (start, end, label)) if each[1] > each[0]]
            reached = end
        lines.append(
            f'item [{number}]:\nclass = "IntervalTier"\nname = {_quoted(name)}\n{extent}\nintervals: '
            f"size = {len(filled)}"
        )
        lines += [
            f"intervals [{at}]:\nxmin = {decimal(start)}\nxmax = {decimal(end)}\ntext = {_quoted(label)}"
            for at, (start, end, label) in enumerate(filled, 1)
        ]
    return "\n".join(lines) + "\n"


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'
