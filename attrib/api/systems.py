"""Which systems a call's `hypothesis` holds, and what each is called."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from attrib.engine.pairing import match_ids
from attrib.errors import storable
from attrib.option_kinds import is_path
from attrib.transcript import Corpus


def _is_side(value: Any) -> bool:
    return is_path(value) or isinstance(value, Corpus)


def is_plain_dict(hypothesis: Any) -> bool:
    return isinstance(hypothesis, Mapping) and bool(hypothesis) and not isinstance(hypothesis, Corpus)


def systems_of_dict(hypothesis: Mapping[Any, Any], reference: Corpus) -> dict[str, Any]:
    """A dict's keys are systems, unless it is a service's reply or they are the reference's recordings."""
    from attrib.formats.readers.objects import is_collection, is_json_list

    by_name = {str(name): side for name, side in hypothesis.items()}
    if all(map(_is_side, by_name.values())):
        return by_name
    nested = all(
        is_plain_dict(side)
        and (
            match_ids(reference, set(map(str, side)))
            or (is_collection(side) and not any(map(is_json_list, side.values())))
        )
        for side in by_name.values()
    )
    several = nested or (len(by_name) > 1 and is_collection(hypothesis))
    return by_name if several and not match_ids(reference, by_name) else systems_of_list(hypothesis)


def systems_of_list(hypothesis: Any) -> dict[str, Any]:
    several = isinstance(hypothesis, list | tuple) and hypothesis and all(map(_is_side, hypothesis))
    sides = list(hypothesis) if several else [hypothesis]
    short = [_name_of(side, 1) for side in sides]
    named: dict[str, Any] = {}
    for side, name in zip(sides, short, strict=True):
        name = base = name if short.count(name) == 1 else _name_of(side, 2)
        while name in named:
            name = f"{base} ({sum(each.startswith(base) for each in named) + 1})"
        named[name] = side
    return named


def _name_of(side: Any, parts: int) -> str:
    if not is_path(side):
        return side.name if isinstance(side, Corpus) else "hypothesis"
    path = Path(os.path.abspath(side))  # noqa: PTH100 (links are not to be resolved)
    name = "/".join(path.parts[-parts:]) if parts > 1 or path.is_dir() else path.stem
    return storable(name)
