"""Telling people's names from the labels that diarizers make up."""

import re
import unicodedata
from functools import lru_cache

from attrib.transcript import NO_SPEAKER

_ROLES = "speaker|spkr|spk|channel|cluster|guest|participant|person|talker|unknown|unnamed|user|voice|label"


def name_key(label: str) -> str:
    """Equal for spellings of one name, such as `Ann Lee` and `ann_lee`."""
    return " ".join(unicodedata.normalize("NFKC", label).casefold().replace("_", " ").split())


@lru_cache(maxsize=1 << 14)
def is_name(label: str) -> bool:
    anonymous = rf"(?:{_ROLES})?[ #-]*(?:[\d. ]+|[a-z])?|(?:s|sp|ch)[ -]*\d+|uu|unk|speech"
    return label != NO_SPEAKER and not re.fullmatch(anonymous, name_key(label))


def name_parts(label: str) -> frozenset[str]:
    """The words of a name, in any order, as in `Lee, Ann`. A made-up label has none."""
    return frozenset(re.findall(r"[^ ,()]+", name_key(label)) if is_name(label) else ())


def could_be_one_person(name: str, other: str) -> bool:
    """True of `Ann` and `Ann Lee`, and of a made-up label and anyone."""
    parts, other_parts = name_parts(name), name_parts(other)
    return parts <= other_parts or other_parts <= parts
