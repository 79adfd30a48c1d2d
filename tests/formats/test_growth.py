"""Inputs whose cost could grow with their square: each is read rightly, or refused."""

import json
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import attrib
from attrib.formats.assembly.join_files import assemble
from attrib.formats.assembly.parts import Part
from attrib.formats.parsing.rows import Document, make_rows

FILE = st.tuples(
    st.integers(0, 6), st.integers(0, 4), st.sets(st.sampled_from(["", *"abcd"]), min_size=1, max_size=2)
)


def are_rivals(one, other):
    shared = min(one[0] + one[1], other[0] + other[1]) - max(one[0], other[0])
    ours, theirs = one[2], other[2]
    return shared > 0 and bool(ours & theirs or {""} in (ours, theirs) or len(ours) == len(theirs) == 2)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(FILE, min_size=2, max_size=4))
def test_files_are_refused_just_when_some_pair_gives_the_same_thing(files):
    parts = []
    for start, length, speakers in files:
        size = len(speakers)
        rows = make_rows(range(size), [start] * size, [start + length] * size, sorted(speakers))
        parts.append(Part("m.rttm", "m", False, Document("RTTM", rows, transcribes=False)))
    if any(are_rivals(*pair) for pair in combinations(files, 2)):
        with pytest.raises(attrib.InputError, match="both give turns"):
            assemble(parts, [])
    else:
        assert len(assemble(parts, []).segments.speaker) == sum(len(each[2]) for each in files)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.text("ab ", max_size=4), max_size=8))
def test_deltas_give_the_words_of_their_whole_text(deltas):
    deltas = ["x", *deltas]
    kind = "conversation.item.input_audio_transcription.delta"
    [transcript] = attrib.load([{"type": kind, "item_id": "1", "delta": each} for each in deltas]).values()
    assert " ".join(transcript.text.rows()).split() == "".join(deltas).split()


def test_objects_with_a_key_each_are_refused(write):
    items = [{"start": at, "end": at + 1, "text": "so", f"key{at}": 1} for at in range(1200)]
    with pytest.raises(attrib.InputError, match="over 1,000 different keys"):
        attrib.load(write("m.json", json.dumps(items)))
