"""A headline as the sum of its causes."""

from typing import NamedTuple

from attrib.metrics.scores import Scores

_MOST_NAMED = 5
_WORD_TITLES = {
    "loops": "Repetition loops",
    "wrong_speaker": "Right words, wrong speaker",
    "mistimed": "Right words, wrong time",
    "duplicated": "Words given to two speakers",
    "misheard": "Misheard words",
    "missed": "Missed words",
    "added": "Added words",
}
_TIME_TITLES = {
    "missed": "Missed speech",
    "false_alarm": "Speech that is not there",
    "confusion": "Speech under the wrong speaker",
}


class Part(NamedTuple):
    """In words or seconds."""

    title: str
    errors: float
    in_overlap: float


def parts(scores: Scores, figure: str) -> list[Part]:
    """Largest first. Empty if the figure's causes were not measured in all of its recordings."""
    found = []
    if figure == "der" and scores.der:
        overlap = scores.overlap.regions["overlap"].der if scores.overlap else None
        found = [
            Part(title, getattr(scores.der, name), getattr(overlap, name, 0))
            for name, title in _TIME_TITLES.items()
        ]
    elif (words := (scores.causes or {}).get(figure)) and (whole := getattr(scores, figure)):
        found = [Part(_WORD_TITLES[name], each.errors, each.in_overlap) for name, each in words.items()]
        found = found if sum(each.errors for each in found) == whole.errors else []
    return sorted(found, key=lambda each: -each.errors)


def main_parts(scores: Scores, figure: str) -> list[Part]:
    found = [each for each in parts(scores, figure) if each.errors]
    if len(rest := found[_MOST_NAMED:]) < 2:
        return found
    others = Part("Other causes", sum(each.errors for each in rest), sum(each.in_overlap for each in rest))
    return [*found[:_MOST_NAMED], others]


def points(amounts: list[float], whole: float) -> list[str]:
    """Hundredths of a point, rounded so that they sum to the headline as it is printed."""
    exact = [10_000 * amount / whole for amount in amounts]
    rounded = [int(each) for each in exact]
    spare = round(100 * float(f"{100 * (sum(amounts) / whole):.2f}")) - sum(rounded)
    for at in sorted(range(len(exact)), key=lambda at: rounded[at] - exact[at])[:spare]:
        rounded[at] += 1
    return [f"{each / 100:.2f}" for each in rounded]
