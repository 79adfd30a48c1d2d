"""Everything that was measured, for the terminal, and the card of names."""

from collections.abc import Iterator

from attrib.decisions.figures import find
from attrib.errors import plural
from attrib.metrics.attribution import Matrix
from attrib.metrics.findings import Finding
from attrib.metrics.registry import FIGURES
from attrib.report import answers, changes, grids, phrases, remarks, streaming
from attrib.report.cards import MOST_ROWS, Section, assemble, finding_line, quotes, tabled, wrapped
from attrib.report.layout import table, wrap
from attrib.result import NamesRecord, ResultRecord, System

_TOP_FINDINGS = 5
# What fits the width: the figures of a recording, and the people of a matrix.
_MOST_FIGURES, _MOST_PEOPLE = 5, 7
# Up to this many recordings get a table of labels each, and a longer list of remarks is cut to as many.
_FEW = 3
_WORST_RECORDINGS = 5


def full_card(result: ResultRecord) -> str:
    sections = _one_system(result.system()) if len(result.systems) == 1 else several_systems(result)
    sections.append(("What changed", [line for each in result.changes for line in changes.lines(each)]))
    return assemble(phrases.title(result), [*sections, *asked_for(result)], result.signature)


def asked_for(result: ResultRecord, most_people: int | None = None) -> Iterator[Section]:
    """What only an option brings."""
    for system in result.systems:
        name = f": {system.name}" if len(result.systems) > 1 else ""
        yield from ((heading + name, body) for heading, body in _asked_of(system, most_people))
    yield "References", wrapped(remarks.references(result))
    yield "Requirements", wrapped(remarks.requirements(result))


def name_card(names: NamesRecord) -> str:
    sections: list[Section] = [
        (
            recording,
            [*tabled(grids.labels(each.names), None), *_matrix(each.time_matrix), *wrapped(each.notes)],
        )
        for recording, each in names.recordings.items()
    ]
    return assemble("Which person is each label?", sections, names.signature)


def chosen_measures(system: System) -> list[Section]:
    total = system.total
    who, overlap, clicks, names = answers.QUESTIONS
    return [
        (who, _who_said_what(system)),
        (overlap, [*tabled(grids.regions(total)), *wrapped(answers.talking_at_once(total))]),
        (clicks, wrapped(answers.clicking(total, answers.clock_faults(system.recordings)))),
        (names, [*wrapped(answers.trusting_names(total)), *_names(system)]),
        ("Live captions", wrapped(streaming.sentences(total.streaming) if total.streaming else ())),
        ("The system's own confidence", wrapped(answers.own_confidence(total))),
        ("Coverage", wrapped(remarks.left_out(total))),
    ]


def _one_system(system: System) -> list[Section]:
    return [
        *chosen_measures(system),
        ("Worth a listen", _findings(system.findings, len(system.recordings) > 1)),
        ("By recording", _recordings(system)),
    ]


def _asked_of(system: System, most_people: int | None) -> Iterator[Section]:
    slices = [line for grid in grids.slices(system) for line in tabled(grid, None)]
    yield "Slices", [*slices, *wrapped(remarks.macro(system))]
    if found := system.total.linked:
        from attrib.report import linked

        yield (
            "People across meetings",
            [*wrapped(linked.sentences(found)), *tabled(linked.people(found), most_people)],
        )
    yield "Verification", wrapped(remarks.verification(system))


def _who_said_what(system: System) -> Iterator[str]:
    headlines = grids.headlines(system.total)
    if rows := headlines.rows[1:]:
        yield table(rows, headlines.align)
    measured = [name for name in ("der", "tcpwer") if name in system.intervals]
    if ranges := [f"{FIGURES[name].short} {grids.interval(system, name)}%" for name in measured]:
        yield wrap(f"95% intervals over recordings: {', '.join(ranges)}.")
    yield from wrapped([*answers.who_said_what(system.total), *remarks.spread(system)])
    yield from tabled(grids.speakers(system.total))


def _matrix(matrix: Matrix | None) -> Iterator[str]:
    people = sorted({person for row in (matrix or {}).values() for person in row})
    if matrix and len(people) <= _MOST_PEOPLE and len(matrix) <= MOST_ROWS:
        rows = [[label, *(f"{row.get(person, 0):.0f}" for person in people)] for label, row in matrix.items()]
        yield table([["Seconds shared", *people], *rows], "<" + ">" * len(people))


def _names(system: System) -> Iterator[str]:
    several = len(system.recordings) > 1
    if len(system.recordings) <= _FEW:
        for recording, scores in system.recordings.items():
            if scores.names:
                yield from [wrap(f"{recording}:")] if several else []
                yield from tabled(grids.labels(scores.names))
                yield from () if several else _matrix(scores.time_matrix)
                yield from wrapped((scores.name_notes or [])[:MOST_ROWS])
        return
    notes = [
        f"{key}: {note}" for key, scores in system.recordings.items() for note in scores.name_notes or []
    ]
    yield from wrapped(notes[:_FEW])
    if system.total.naming:
        more = f", and {plural(len(notes) - _FEW, 'more note')}" if len(notes) > _FEW else ""
        yield wrap(f"--html, --csv and --json give each label's verdict{more}.")


def _findings(findings: list[Finding], several: bool) -> Iterator[str]:
    for each in findings[:_TOP_FINDINGS]:
        yield wrap(finding_line(each, several=several), 2, 4)
        yield from quotes(each)
    if len(findings) > _TOP_FINDINGS:
        yield wrap(f"--html, --csv and --json list all {len(findings):,} findings.")


def _recordings(system: System) -> Iterator[str]:
    measures, recordings = grids.recording_measures(system)[:_MOST_FIGURES], list(system.recordings.items())
    if len(recordings) < 2 or not measures:
        return
    if len(recordings) > MOST_ROWS:
        worse = 1 if FIGURES[measures[0]].higher_is_better else -1
        recordings.sort(key=lambda each: worse * (find(each[1], f"{measures[0]}.rate") or 0))
        del recordings[_WORST_RECORDINGS:]
        yield wrap(
            f"The {_WORST_RECORDINGS} worst of {len(system.recordings):,} by {FIGURES[measures[0]].short}:"
        )
    rows = [[key, *(grids.rate(find(scores, name)) for name in measures)] for key, scores in recordings]
    yield table(
        [["Recording", *(FIGURES[name].short for name in measures)], *rows], "<" + ">" * len(measures)
    )


def several_systems(result: ResultRecord) -> list[Section]:
    sections: list[Section] = [("Systems", tabled(grids.systems(result), None))]
    sections += [
        (duel.title, [*tabled(duel.grid), *wrapped(duel.notes)]) for duel in grids.duels(result.comparisons)
    ]
    for system in result.systems:
        total, faults = system.total, answers.clock_faults(system.recordings)
        lines = [
            *answers.trusting_names(total),
            *remarks.spread(system),
            *answers.finding_overlap(total),
        ]
        lines += [f"{key} {timing.fault}." for key, timing in list(faults.items())[:_FEW]]
        if result.settings.only:
            lines += [*answers.who_said_what(total), *answers.own_confidence(total)]
        lines += remarks.left_out(total)
        sections.append((system.name, wrapped(lines)))
    return sections
