"""ELAN's .eaf: tiers of annotations that point at time slots, or at other annotations."""

import re
from functools import cache
from typing import TYPE_CHECKING

from attrib.errors import quote
from attrib.formats.parsing.numbers import seconds
from attrib.formats.parsing.rows import Document, Row, from_list
from attrib.formats.parsing.source import Source
from attrib.formats.parsing.tiers import Tier, read_tiers
from attrib.formats.parsing.xml_tree import xml_root

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

# Tiers hang on tiers a few deep. A bound keeps a circle of references from running for ever.
_DEEPEST_REFERENCE = 20


def recognises(lines: list[str]) -> bool:
    return lines[0].startswith("<") and any("<ANNOTATION_DOCUMENT" in line for line in lines)


def read(source: Source) -> Document:
    root = xml_root(source, "ANNOTATION_DOCUMENT", "ELAN")
    ids: list[str] = []

    def place_of(identifier: str) -> int:
        ids.append(identifier)
        return len(ids) - 1

    lines = cache(lambda: _lines_of_ids(source))
    source.locate = lambda place: f"{source.name}:{lines().get(ids[place], 1)}"
    slots = {slot.get("TIME_SLOT_ID", ""): slot.get("TIME_VALUE") for slot in root.iter("TIME_SLOT")}
    [values] = seconds(source, list(map(place_of, slots)), {"TIME_VALUE": list(slots.values())})
    time = dict(zip(slots, ((values + _origin(source, root)) / 1000).tolist(), strict=True))
    annotations = {each.get("ANNOTATION_ID", ""): each for each in root.iterfind("TIER/ANNOTATION/*")}
    tiers = []
    for tier in root.iter("TIER"):
        rows: list[Row] = []
        previous = None
        for annotation in tier.iterfind("ANNOTATION/*"):
            place, anchor = place_of(annotation.get("ANNOTATION_ID", "")), annotation
            for _ in range(_DEEPEST_REFERENCE):
                anchor = annotations.get(anchor.get("ANNOTATION_REF", "?"), anchor)
            refs = [anchor.get(f"TIME_SLOT_REF{edge}", "?") for edge in (1, 2)]
            text = (annotation.findtext("ANNOTATION_VALUE") or "").strip()
            if not all(ref in time for ref in refs):
                source.problem(
                    place, f"annotation {quote(text)} points at no time slot; save the file again from ELAN"
                )
            elif anchor is previous:
                # Subdivisions with no times of their own make up their parent's text.
                rows[-1] = rows[-1]._replace(text=f"{rows[-1].text} {text}")
            else:
                rows.append(Row(place, time[refs[0]], time[refs[1]], text=text))
                previous = anchor
        name, participant = tier.get("TIER_ID", ""), tier.get("PARTICIPANT", "").strip()
        tiers.append(Tier(name, from_list(rows), participant, tier.get("PARENT_REF")))
    owners = {tier.name: tier.participant for tier in tiers}
    owned = [
        tier._replace(participant=tier.participant or owners.get(tier.parent or "", "")) for tier in tiers
    ]
    return read_tiers(source, "ELAN", owned)


def _lines_of_ids(source: Source) -> dict[str, int]:
    found = list(re.finditer(r'_ID="([^"]*)"', source.text))
    lines = source.lines_at(each.start() for each in found)
    # Of two with one id, the first counts.
    return {each[1]: line for each, line in zip(found[::-1], lines[::-1], strict=True)}


def _origin(source: Source, root: "Element") -> float:
    """Milliseconds into the media at which ELAN's clock starts. The audio outranks the video."""
    media = sorted(root.iter("MEDIA_DESCRIPTOR"), key=lambda each: "audio" not in each.get("MIME_TYPE", ""))
    origin = media[0].get("TIME_ORIGIN", "0") if media else "0"
    if not re.fullmatch(r"-?\d{1,12}", origin):
        raise source.failure(f"TIME_ORIGIN is {quote(origin)}; write it as whole milliseconds")
    if int(origin):
        source.notices.append(f"times were moved by the media's TIME_ORIGIN of {int(origin) / 1000:g} s")
    return int(origin)
