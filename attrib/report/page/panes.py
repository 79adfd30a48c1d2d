"""The text and figures of one recording's views, which `scripts/panes.js` lays out."""

from typing import Any

from attrib.decisions.figures import find, word_figure
from attrib.metrics.registry import FIGURES
from attrib.metrics.scores import Scores
from attrib.report import answers, grids, phrases, remarks, streaming
from attrib.report.page.cards import cards
from attrib.report.page.matrix import name_matrix, word_matrix
from attrib.report.page.overview import problems

_MOST_NOTES = 40


def panes(recording: str, scores: Scores) -> dict[str, Any]:
    return {
        "figures": [
            _figure(scores, name)
            for name in ("der", word_figure(scores), "click")
            if name and find(scores, name)
        ],
        "problems": list(problems(scores)),
        "timing": _timing(recording, scores),
        "live": list(streaming.sentences(scores.streaming)) if scores.streaming else None,
        "names": _names(scores),
        "scores": {
            "cards": cards(scores, {recording: scores}),
            "headlines": grids.headlines(scores),
            "speakers": grids.speakers(scores),
            "regions": grids.regions(scores),
            "coverage": list(remarks.left_out(scores)),
        },
    }


def _figure(scores: Scores, name: str) -> dict[str, str]:
    figure, counts = FIGURES[name], find(scores, name)
    title = f"{figure.title}, {phrases.denominator(counts, figure.unit)}"
    return {"short": figure.short, "rate": grids.rate(counts), "title": title}


def _timing(recording: str, scores: Scores) -> dict[str, Any]:
    if not (timing := scores.timing):
        return {"warnings": [], "lacking": phrases.not_measured(scores, "timing")}
    return {
        "warnings": list(answers.clock_warnings(scores, answers.clock_faults({recording: scores}))),
        "sentences": list(answers.clicking(scores, {})),
        "bySpeaker": grids.clicks("Speaker", timing.click_by_speaker),
        "byRegion": grids.clicks("Region", timing.click_by_region),
    }


def _names(scores: Scores) -> dict[str, Any]:
    labels = scores.names or []
    return {
        "lacking": None
        if labels
        else f"No names: {scores.unavailable.get('names', 'no label was measured')}.",
        "sentences": [*answers.trusting_names(scores), *(scores.name_notes or [])[:_MOST_NOTES]],
        "labels": labels,
        "confidence": grids.labels(labels),
        "seconds": name_matrix(scores),
        "words": word_matrix(scores),
    }
