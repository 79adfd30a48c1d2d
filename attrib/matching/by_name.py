"""The mapping that takes labels at their word."""

import numpy as np

from attrib.arrays import Ints
from attrib.text.labels import is_name, name_key
from attrib.transcript import Corpus


def map_by_name(people: tuple[str, ...], labels: tuple[str, ...]) -> Ints:
    exact = {label: number for number, label in enumerate(labels) if is_name(label)}
    loose = {name_key(label): at for label, at in exact.items() if label not in people}
    found = [exact[name] if name in exact else loose.pop(name_key(name), -1) for name in people]
    return np.array(found, np.int64)


def shares_names(reference: Corpus, hypothesis: Corpus) -> bool:
    people, labels = (
        {
            name_key(name)
            for name in {name for each in side.values() for name in each.speakers}
            if is_name(name)
        }
        for side in (reference, hypothesis)
    )
    return not people.isdisjoint(labels)
