"""What must hold for every measure, whichever are added."""

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import attrib
from attrib.decisions.figures import find
from attrib.metrics.counts import Counts, pool
from attrib.metrics.registry import FIGURES, FINDING_TITLES, MEASURES
from attrib.metrics.scores import Scores
from tests.metrics.stand_in_model import stand_in_model  # noqa: F401
from tests.support import DEMO, distinct_words, records, segment_lists, turn_lists, word_rows

EVERY = list(MEASURES)


def untimed(rows):
    return [{"speaker": who, "text": text} for who, _, _, text in rows]


def sides(people, labels):
    return st.one_of(
        st.tuples(segment_lists(people, 1).map(records), segment_lists(labels, 1).map(records)),
        st.tuples(turn_lists(people, 1).map(records), turn_lists(labels, 1).map(records)),
        st.tuples(segment_lists(people, 1).map(untimed), segment_lists(labels, 1).map(records)),
    )


def corpus(pairs):
    return [attrib.load({f"m{at}": pair[side] for at, pair in enumerate(pairs)}) for side in (0, 1)]


CORPORA = st.lists(sides(["Ann", "Bo"], ["Ann", "x", "y"]), min_size=2, max_size=3).map(corpus)


def assert_alone_as_in_full(reference, hypothesis):
    full = attrib.score(reference, hypothesis, with_=EVERY)
    for name, measure in MEASURES.items():
        alone = attrib.score(reference, hypothesis, only=name)
        for mine, theirs in zip(
            *((each.total, *each.recordings.values()) for each in (alone, full)), strict=True
        ):
            for field in measure.fields:
                assert getattr(mine, field) == getattr(theirs, field), name
            assert mine.unavailable.get(name) == theirs.unavailable.get(name)
    assert (
        attrib.score(reference, hypothesis, only="findings").findings
        == attrib.score(reference, hypothesis).findings
    )


@settings(max_examples=25)
@given(CORPORA)
def test_a_measure_alone_equals_the_full_run(loaded):
    assert_alone_as_in_full(*loaded)


def test_alone_with_a_clock_fault_in_one_recording_of_two():
    said = records(word_rows("Ann", distinct_words(40)))
    late = records(word_rows("x", distinct_words(40), start=9))
    reference, hypothesis = corpus([(said, late), (said, said[:30])])
    assert_alone_as_in_full(reference, hypothesis)
    corrected = attrib.score(reference, hypothesis, only="timing").total.timing.corrected.tcpwer
    assert (corrected.errors, corrected.length) == (10, 80)


def test_alone_on_the_demo():
    assert_alone_as_in_full(attrib.load(DEMO / "reference"), attrib.load(DEMO / "planted"))


@settings(max_examples=60)
@given(CORPORA)
def test_a_total_is_its_recordings_pooled(loaded):
    result = attrib.score(*loaded, with_=EVERY)
    for name in FIGURES:
        parts = [counts.fraction for each in result.recordings.values() if (counts := find(each, name))]
        total = find(result.total, name)
        assert list(total.fraction if total else ()) == pytest.approx(
            [sum(each) for each in zip(*parts, strict=True)]
        )
    for measure in MEASURES.values():
        for name, field in measure.fields.items():
            values = [
                value for each in result.recordings.values() if (value := getattr(each, name)) is not None
            ]
            assert (getattr(result.total, name) is not None) == bool(values and field.pool)
            if values and isinstance(values[0], Counts):
                assert getattr(result.total, name) == pool(values)


def test_every_field_of_the_scores_belongs_to_one_measure():
    fields = [name for measure in MEASURES.values() for name in measure.fields]
    assert sorted([*fields, "coverage", "unavailable"]) == sorted(Scores.__struct_fields__)


def test_every_finding_of_the_demo_has_a_title():
    kinds = {each.kind for each in attrib.score(DEMO / "reference", DEMO / "planted").findings}
    assert kinds and kinds <= FINDING_TITLES.keys()


@pytest.mark.parametrize("name", [name for name, measure in MEASURES.items() if measure.figures])
def test_two_systems_show_any_one_measure(name):
    result = attrib.score(DEMO / "reference", [DEMO / "planted", DEMO / "whisper"], only=name)
    for figure in MEASURES[name].figures:
        counts = find(result.total, figure.name)
        assert counts is None or f"{counts.rate:.2%}" in str(result)
    assert msgspec.json.decode(result.to_json())["settings"]["only"] == [name]
