"""A file as an XML tree, with nothing fetched or expanded."""

from typing import TYPE_CHECKING

from attrib.formats.parsing.source import Source

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element


def xml_root(source: Source, tag: str, program: str) -> "Element":
    from xml.etree import ElementTree

    remedy = f"save it again from {program}"
    if "<!ENTITY" in source.text:
        raise source.failure(f"declares XML entities, which {program} never does; {remedy}")
    try:
        root = ElementTree.fromstring(source.text.lstrip())
    except ElementTree.ParseError as error:
        raise source.failure(f"not valid XML ({error}); {remedy}", error.position[0]) from None
    if root.tag != tag:
        raise source.failure(f"XML, but not from {program}; export it as CSV or TextGrid", 1)
    return root
