import json

import pandas as pd
import pytest
from pyannote.core import Annotation, Segment, Timeline

import attrib
from tests.formats.samples import BY_WORD, FILES, SEGMENTS, TURNS
from tests.support import optional, records, rows_of, turns_of


def test_annotation_and_timeline():
    annotation = Annotation(uri="m")
    for who, start, end in TURNS:
        annotation[Segment(start, end)] = who
    assert turns_of(attrib.load(annotation)["m"]) == sorted(TURNS)
    assert attrib.score(annotation, Annotation(), Timeline([Segment(1, 3)])).total.der.missed == 1.5


def test_textgrid_object(write):
    grid = optional("textgrid").TextGrid.fromFile(write("m.TextGrid", attrib_textgrid(write)))
    assert rows_of(*attrib.load(grid).values()) == SEGMENTS


def attrib_textgrid(write):
    source = write("source.stm", FILES["m.stm"])
    attrib.convert(source, source.with_suffix(".TextGrid"))
    return source.with_suffix(".TextGrid").read_bytes()


@pytest.mark.parametrize(
    "make", [records, list, lambda rows: pd.DataFrame(records(rows)), lambda rows: {"m": rows}]
)
def test_rows_in_memory(make):
    assert rows_of(*attrib.load(make(SEGMENTS)).values()) == SEGMENTS


def test_something_else_is_refused():
    with pytest.raises(attrib.InputError, match="cannot read a float"):
        attrib.load(1.5)


def test_a_segment_that_lacks_a_time_takes_its_words():
    def segment(start, end, *times):
        words = [{"word": "so", "start": at, "end": at + 1} for at in times]
        return {"start": start, "end": end, "speaker": "x", "text": "so so", "words": words}

    [heard] = attrib.load({"segments": [segment(None, 4, 1, 2), segment(6, None, 7, 8)]}).values()
    assert turns_of(heard) == [("x", 1, 4), ("x", 6, 9)]


@pytest.mark.parametrize("name", ["results", "segments", "words", "diarization", "monologues"])
@pytest.mark.parametrize("make", [records, list, lambda rows: pd.DataFrame(records(rows))])
def test_a_recording_may_be_named_like_part_of_a_reply(name, make):
    corpus = attrib.load({name: make(SEGMENTS), "m": make(SEGMENTS[:1])})
    assert {key: rows_of(each) for key, each in corpus.items()} == {name: SEGMENTS, "m": SEGMENTS[:1]}
    assert set(attrib.load({name: [], "m": make(SEGMENTS)})) == {name, "m"}


@pytest.mark.parametrize("side", [{"results": records(SEGMENTS)}, {"segments": SEGMENTS, "words": SEGMENTS}])
def test_rows_that_no_service_writes_are_recordings(side):
    assert set(attrib.load(side)) == set(side)


@pytest.mark.parametrize(
    "reply",
    [
        *(reply for reply in BY_WORD.values() if isinstance(reply, dict)),
        {"segments": records(SEGMENTS)},
        {"segments": records(SEGMENTS), "word_segments": records(SEGMENTS)},
        {"segments": records(SEGMENTS), "speakers": [{"speaker": "A"}], "warnings": []},
        {"diarization": records(TURNS), "exclusiveDiarization": records(TURNS)},
    ],
)
def test_a_reply_in_memory_is_one_recording_as_its_file_is(reply, write):
    [saved] = attrib.load(write("m.json", json.dumps(reply))).values()
    [(name, held)] = attrib.load(reply).items()
    assert name not in reply
    assert turns_of(held) == turns_of(saved)
