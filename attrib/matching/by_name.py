"""The mapping that takes labels at their word."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from attrib.arrays import Ints
from attrib.text.labels import is_name, name_key, name_parts
from attrib.transcript import Corpus


def map_by_name(people: tuple[str, ...], labels: tuple[str, ...]) -> Ints:
    """Equal names, then other spellings, then a shorter or longer form that fits nobody else."""
    exact = {label: number for number, label in enumerate(labels) if is_name(label)}
    loose = {name_key(label): exact[label] for label in sorted(exact.keys() - set(people))}
    found = [exact[name] if name in exact else loose.pop(name_key(name), -1) for name in people]
    if loose:
        taken = set(found)
        fits = {(person, label) for person, label in fitting_names(people, labels) if label not in taken}
        per_person, per_label = Counter(person for person, _ in fits), Counter(label for _, label in fits)
        for person, label in fits:
            if found[person] < 0 and per_person[person] == per_label[label] == 1:
                found[person] = label
    return np.array(found, np.int64)


def fitting_names(people: Sequence[str], labels: Sequence[str]) -> Iterator[tuple[int, int]]:
    """The positions of each person and label where one's name has every part of the other's."""
    yield from _contained(people, labels)
    yield from ((person, label) for label, person in _contained(labels, people))


def _contained(short: Sequence[str], long: Sequence[str]) -> Iterator[tuple[int, int]]:
    holders: dict[str, set[int]] = {}
    for at, name in enumerate(long):
        for part in name_parts(name):
            holders.setdefault(part, set()).add(at)
    for at, name in enumerate(short):
        if each_part := sorted((holders.get(part, set()) for part in name_parts(name)), key=len):
            yield from ((at, holder) for holder in set.intersection(*each_part))


def shares_names(reference: Corpus, hypothesis: Corpus) -> bool:
    people, labels = (
        list({name for each in side.values() for name in each.speakers}) for side in (reference, hypothesis)
    )
    return any(fitting_names(people, labels))
