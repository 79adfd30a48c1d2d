"""How often a measure prefers the transcript that every voter did: python -m tests.benchmarks.hats"""

import csv

import attrib
from tests.support import SHARED


def unanimous(data):
    """The reference, the voters' choice and the other transcript."""
    with (data / "hats" / "hats.tsv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    return [
        (row["reference"], row[f"hyp{chosen}"], row[f"hyp{other}"])
        for row in rows
        for chosen, other in ("AB", "BA")
        if int(row[f"nbr{other}"]) == 0
    ]


def agreement(cases, measure):
    """A tie counts as a miss."""
    reference, *systems = (
        {f"case{at}": [{"speaker": "A", "text": text}] for at, text in enumerate(texts)}
        for texts in zip(*cases, strict=True)
    )
    chosen, other = (attrib.score(reference, each, only=measure).recordings for each in systems)
    wins = sum(getattr(chosen[key], measure).rate < getattr(other[key], measure).rate for key in reference)
    return wins / len(cases)


if __name__ == "__main__":
    cases = unanimous(SHARED / "data")
    for measure in ("wer", "cer", "meaning"):
        print(f"{measure}: {agreement(cases, measure):.1%} of {len(cases)}")
