import numpy as np
import pytest

import attrib
from tests.support import DEMO, rows_of, word_rows


def test_erasure_is_as_sltev_and_simulstream_count(data):
    result = attrib.score(DEMO / "reference", data / "live/demo-pocketsphinx.jsonl", normalize="none")
    assert result.total.streaming.erasure.fraction == (541, 351)


def message(received, segment, final, speaker, start, end, word):
    words = [{"word": word, "start": start, "end": end}]
    return {"received": received, "segment": segment, "final": final, "speaker": speaker, "words": words}


def test_planted_delays_revisions_and_label_changes_are_recovered(data):
    rows = [row for row in rows_of(attrib.load(data / "ami-word-timed/ref")["ES2008a"]) if row[3].isalpha()]
    lags, log = np.random.default_rng(0).integers(10, 90, len(rows)) / 100, []
    at = np.arange(len(rows))
    misheard, mislabelled = at % 5 == 0, at % 7 == 1
    right = lags + 0.5 * misheard
    for number, (who, start, end, word) in enumerate(rows):
        first = "other" if mislabelled[number] else who
        log += [message(end + lags[number], number, False, first, start, end, "zzz")] * int(misheard[number])
        log.append(message(end + right[number], number, False, first, start, end, word))
        log.append(message(end + right[number] + 1, number, True, who, start, end, word))
    live = attrib.score(
        rows, sorted(log, key=lambda each: each["received"]), normalize="none"
    ).total.streaming
    for found, planted in (
        (live.first_delay, right),
        (live.stable_delay, right),
        (live.speaker_delay, right + mislabelled),
    ):
        assert (found.median, found.p95, found.words) == pytest.approx(
            (*np.percentile(planted, (50, 95)), len(rows))
        )
    assert (live.erasure.erased, live.label_changes.changed, live.covered) == (
        misheard.sum(),
        mislabelled.sum(),
        1,
    )
    assert (live.wrong_seconds.text, live.wrong_seconds.speaker) == pytest.approx(
        (0.5 * misheard.sum(), mislabelled.sum())
    )
    for split in (live.by_region, live.by_speaker):
        assert sum(each.stable_delay.words for each in split.values()) == len(rows)


SAID = word_rows("Ann", "we meet on friday", step=1)


def logged(*steps):
    return [{"received": at, "segment": 0, "final": at == steps[-1][0], "text": text} for at, text in steps]


def test_a_word_that_goes_and_comes_back():
    live = attrib.score(SAID[:1], logged((1, "we"), (2, "he"), (4, "We."))).total.streaming
    assert (
        live.first_delay.median,
        live.stable_delay.median,
        live.erasure.erased,
        live.wrong_seconds.text,
    ) == (0.2, 3.2, 2, 3)


def test_saying_little_is_not_fast():
    systems = {
        "whole": logged((1, "we"), (2, "we meet"), (3, "we meet on"), (9, "we meet on friday")),
        "terse": logged((0.9, "w"), (1, "we")),
    }
    result = attrib.score(
        SAID,
        {name: attrib.load(log) for name, log in systems.items()},
        require="streaming.stable_delay.p95<=2",
    )
    assert [(each.total.streaming.covered, each.total.streaming.late.rate) for each in result.systems] == [
        (1, 0.25),
        (0.25, 0.75),
    ]
    assert [each.passed for each in result.requirements] == [False, True]
    assert {each.measure: each.difference for each in result.comparisons}["streaming.late"] == -0.5
