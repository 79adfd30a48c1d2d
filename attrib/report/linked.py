"""People across meetings, in sentences and as a table."""

from attrib.errors import plural, some
from attrib.metrics.linked import Linked, LinkedLabel
from attrib.report import grids
from attrib.report.layout import duration


def sentences(linked: Linked) -> list[str]:
    """The headline first."""
    wrong = [
        f"{grids.rate(counts)} of {what}"
        for counts, what in ((linked.der, "speaker time (DER)"), (linked.cpwer, "words (cpWER)"))
        if counts and counts.rate is not None
    ]
    count = sum(each.name is not None for each in linked.people)
    who = f"{count:,} {'person' if count == 1 else 'people'} in {plural(linked.recordings, 'recording')}"
    lines = [
        f"Errors come to {' and '.join(wrong)} when each person must keep one label: {who}."
        if wrong
        else "The reference has no speech to follow across recordings."
    ]
    if changing := [each for each in linked.labels if each.label in linked.changing_labels]:
        largest = max(changing, key=lambda each: each.seconds)
        verb = "changes" if len(changing) == 1 else "change"
        lines.append(f"{plural(len(changing), 'label')} {verb} person between recordings. {_story(largest)}")
    if linked.unused_aliases:
        lines.append(f"No speaker has these aliases from --people: {some(linked.unused_aliases)}.")
    return lines


def _story(label: LinkedLabel) -> str:
    (first, mostly), (second, also), *_ = sorted(label.held_by.items(), key=lambda each: -len(each[1]))
    return f"The label {label.label} is {first} in {some(mostly, 1)}, but {second} in {some(also, 1)}."


def people(linked: Linked) -> grids.Grid:
    """Those who say most come first."""
    named = sorted(
        (each for each in linked.people if each.name is not None),
        key=lambda each: (-(each.der.total if each.der else 0), -(each.cpwer.length if each.cpwer else 0)),
    )
    header = ["Person", "Label", "Recordings"]
    header += ["Speech", "DER"] if linked.der else []
    header += ["Words", "cpWER"] if linked.cpwer else []
    rows = [header]
    for each in named:
        row = [each.name or "", each.label or "-", str(each.recordings)]
        if linked.der:
            row += [duration(each.der.total) if each.der else "-", grids.rate(each.der)]
        if linked.cpwer:
            row += [f"{each.cpwer.length:,}" if each.cpwer else "-", grids.rate(each.cpwer)]
        rows.append(row)
    return grids.Grid(rows, "<<" + ">" * (len(header) - 2))
