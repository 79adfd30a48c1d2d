"""Everything that one run reads."""

from collections.abc import Mapping
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from attrib.api.shell_globs import gather, refuse_two_globs
from attrib.api.systems import is_plain_dict, systems_of_dict, systems_of_list
from attrib.engine.executors import load_all
from attrib.errors import InputError
from attrib.formats.files import STDIN
from attrib.formats.loading import Uem, load, load_uem
from attrib.option_kinds import is_path
from attrib.options import Execution, References
from attrib.settings import ReadOptions, Settings
from attrib.transcript import Corpus

if TYPE_CHECKING:
    from attrib.formats.lists import SliceTable

_LISTS = ("equivalents", "terms", "people", "slices", "baseline")


class Inputs(NamedTuple):
    reference: Corpus
    systems: dict[str, Corpus]
    uem: Uem | None
    slices: "SliceTable | None"
    paths: list[str]
    other_references: list[Corpus]


def read_settings(options: Mapping[str, Any]) -> Settings:
    """With what the files of terms, equivalents and people say in place of their paths."""
    equivalents, terms, people = map(options.get, ("equivalents", "terms", "people"))
    if equivalents is None and terms is None and people is None:
        return Settings.of({**options, "equivalents": (), "terms": (), "people": ()})
    from attrib.formats.lists import read_equivalents, read_people, read_terms

    encodings = ReadOptions.of(options).encoding
    return Settings.of(
        {
            **options,
            "equivalents": read_equivalents(equivalents, encodings),
            "terms": read_terms(terms, encodings),
            "people": read_people(people, encodings),
        }
    )


def read_inputs(reference: Any, hypothesis: Any, uem: Any, options: Mapping[str, Any]) -> Inputs:
    reading = ReadOptions.of(options)
    if is_plain_dict(hypothesis):
        reference = load(reference, reading)
        systems = systems_of_dict(hypothesis, reference)
    else:
        systems = systems_of_list(hypothesis)
    also = References.of(options).also_reference
    if [str(each) for each in (reference, uem, *also, *systems.values()) if is_path(each)].count(STDIN) > 1:
        raise InputError("standard input can be read only once; give a file for the other")
    read = partial(load, options=reading)
    said, *heard = load_all(read, [reference, *systems.values()], Execution.of(options).jobs)
    if isinstance(hypothesis, list | tuple) and len(heard) > 1 and all(map(is_path, hypothesis)):
        if is_path(reference):
            refuse_two_globs(reference, said, hypothesis, heard)
        gathered = gather(said, hypothesis, heard, read)
        systems, heard = systems_of_list([path for path, _ in gathered]), [side for _, side in gathered]
    regions = None if uem is None else load_uem(uem, reading)
    slices = None
    if options.get("slices") is not None:
        from attrib.formats.lists import read_slices

        slices = read_slices(options["slices"], said, reading.encoding)
    others = [read(each) for each in also]
    paths = [
        *said.paths,
        *(regions.paths if regions else ()),
        *(path for side in (*others, *heard) for path in side.paths),
        *(str(options[name]) for name in _LISTS if is_path(options.get(name))),
    ]
    return Inputs(said, dict(zip(systems, heard, strict=True)), regions, slices, paths, others)
