"""The scorecard."""

from collections.abc import Iterable, Iterator

from attrib.decisions.figures import find
from attrib.errors import plural, some, timestamp
from attrib.metrics.attribution import Matrix
from attrib.metrics.findings import Finding
from attrib.metrics.registry import FIGURES, FINDING_TITLES
from attrib.report import grids, sentences, streaming
from attrib.report.layout import WIDTH, clip, printable, table, wrap
from attrib.result import NamesRecord, ResultRecord, System

Section = tuple[str, Iterable[str]]
_MOST_ROWS = 20
_TOP_FINDINGS = 5


def scorecard(result: ResultRecord, *, bold: bool = False) -> str:
    first = result.systems[0]
    sections = _one_system(first) if len(result.systems) == 1 else _several_systems(result)
    sections.append(("References", _sentences(sentences.references(result))))
    sections.append(("Requirements", _sentences(sentences.requirements(result))))
    return _assemble(sentences.title(result), sections, result.signature, bold)


def name_card(names: NamesRecord) -> str:
    sections: list[Section] = [
        (
            recording,
            [*_grid(grids.labels(each.names), None), *_matrix(each.time_matrix), *_sentences(each.notes)],
        )
        for recording, each in names.recordings.items()
    ]
    return _assemble("Which person is each label?", sections, names.signature, bold=False)


def _assemble(title: str, sections: list[Section], signature: str, bold: bool) -> str:
    blocks = [wrap(title, 0)]
    for heading, parts in sections:
        if body := "\n".join(parts):
            heading = wrap(heading, 0)
            blocks.append(f"\x1b[1m{heading}\x1b[0m\n{body}" if bold else f"{heading}\n{body}")
    # One line in the JSON; here it may fold after a bar.
    blocks.append(wrap(signature.replace("|", "| "), 0).replace("| ", "|"))
    return "\n\n".join(blocks)


def _sentences(lines: Iterable[str]) -> Iterator[str]:
    return (wrap(line, 2, 4) for line in lines)


def _grid(grid: grids.Grid, most: int | None = _MOST_ROWS) -> Iterator[str]:
    shown = grid.rows[: most and most + 1]
    if len(shown) > 1:
        yield table(shown, grid.align)
    if len(shown) < len(grid.rows):
        yield wrap(f"--html, --csv and --json have {len(grid.rows) - len(shown):,} more.")


def _one_system(system: System) -> list[Section]:
    total = system.total
    who, overlap, clicks, names = sentences.QUESTIONS
    return [
        (who, _who_said_what(system)),
        (overlap, [*_grid(grids.regions(total)), *_sentences(sentences.talking_at_once(total))]),
        (clicks, _sentences(sentences.clicking(total, sentences.clock_faults(system.recordings)))),
        (names, [*_sentences(sentences.trusting_names(total)), *_names(system)]),
        ("Live captions", _sentences(streaming.sentences(total.streaming) if total.streaming else ())),
        ("The system's own confidence", _sentences(sentences.own_confidence(total))),
        ("Worth a listen", _findings(system.findings, len(system.recordings) > 1)),
        ("By recording", _recordings(system)),
        ("Slices", _slices(system)),
        ("Coverage", _sentences([*sentences.left_out(total), *sentences.verification(system)])),
    ]


def _who_said_what(system: System) -> Iterator[str]:
    headlines = grids.headlines(system.total)
    if rows := headlines.rows[1:]:
        yield table(rows, headlines.align)
    measured = [name for name in ("der", "tcpwer") if name in system.intervals]
    if ranges := [f"{FIGURES[name].short} {grids.interval(system, name)}%" for name in measured]:
        yield wrap(f"95% intervals over recordings: {', '.join(ranges)}.")
    yield from _sentences([*sentences.who_said_what(system.total), *sentences.spread(system)])
    yield from _grid(grids.speakers(system.total))


def _matrix(matrix: Matrix | None) -> Iterator[str]:
    people = sorted({person for row in (matrix or {}).values() for person in row})
    if matrix and len(people) <= 7 and len(matrix) <= _MOST_ROWS:
        rows = [[label, *(f"{row.get(person, 0):.0f}" for person in people)] for label, row in matrix.items()]
        yield table([["Seconds shared", *people], *rows], "<" + ">" * len(people))


def _names(system: System) -> Iterator[str]:
    several = len(system.recordings) > 1
    if len(system.recordings) <= 3:
        for recording, scores in system.recordings.items():
            if scores.names:
                yield from [wrap(f"{recording}:")] if several else []
                yield from _grid(grids.labels(scores.names))
                yield from () if several else _matrix(scores.time_matrix)
                yield from _sentences((scores.name_notes or [])[:_MOST_ROWS])
        return
    notes = [
        f"{key}: {note}" for key, scores in system.recordings.items() for note in scores.name_notes or []
    ]
    yield from _sentences(notes[:3])
    if system.total.naming:
        more = f", and {plural(len(notes) - 3, 'more note')}" if len(notes) > 3 else ""
        yield wrap(f"--html, --csv and --json give each label's verdict{more}.")


def _findings(findings: list[Finding], several: bool) -> Iterator[str]:
    for each in findings[:_TOP_FINDINGS]:
        where = [each.recording] * several + ([] if each.time is None else [timestamp(each.time)])
        who = f" ({some(each.speakers or each.labels, 3)})" if each.speakers or each.labels else ""
        yield wrap(f"{' '.join(where)}  {FINDING_TITLES[each.kind]}{who}: {each.detail}".strip(), 2, 4)
        for side, text in (("said ", each.reference), ("heard", each.hypothesis)):
            if text:
                yield clip(f"    {side}  {printable(text)}", WIDTH)
    if len(findings) > _TOP_FINDINGS:
        yield wrap(f"--html, --csv and --json list all {len(findings):,} findings.")


def _recordings(system: System) -> Iterator[str]:
    measures, recordings = grids.recording_measures(system)[:5], list(system.recordings.items())
    if len(recordings) < 2 or not measures:
        return
    if len(recordings) > _MOST_ROWS:
        worse = 1 if FIGURES[measures[0]].higher_is_better else -1
        recordings.sort(key=lambda each: worse * (getattr(find(each[1], measures[0]), "rate", None) or 0))
        del recordings[5:]
        yield wrap(f"The 5 worst of {len(system.recordings):,} by {FIGURES[measures[0]].short}:")
    rows = [[key, *(grids.rate(find(scores, name)) for name in measures)] for key, scores in recordings]
    yield table(
        [["Recording", *(FIGURES[name].short for name in measures)], *rows], "<" + ">" * len(measures)
    )


def _slices(system: System) -> list[str]:
    return [line for grid in grids.slices(system) for line in _grid(grid, None)]


def _several_systems(result: ResultRecord) -> list[Section]:
    sections: list[Section] = [("Systems", _grid(grids.systems(result), None))]
    sections += [(duel.title, [*_grid(duel.grid), *_sentences(duel.notes)]) for duel in grids.duels(result)]
    for system in result.systems:
        total, faults = system.total, sentences.clock_faults(system.recordings)
        lines = [
            *sentences.trusting_names(total),
            *sentences.spread(system),
            *sentences.finding_overlap(total),
        ]
        lines += [f"{key} {timing.fault}." for key, timing in list(faults.items())[:3]]
        if result.settings.only:
            lines += [*sentences.who_said_what(total), *sentences.own_confidence(total)]
        lines += [*sentences.left_out(total), *sentences.verification(system)]
        sections.append((system.name, [*_sentences(lines), *_slices(system)]))
    return sections
