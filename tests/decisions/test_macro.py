"""The mean over a slice's values, on recordings whose missed seconds are known."""

import pytest

import attrib
from attrib.decisions.macro import macro
from attrib.formats.lists import SliceTable, read_slices
from tests.support import records


def scored(cases):
    """Each case is a recording's seconds of speech, and how many of them are missed."""
    reference = {name: records([("Ann", 0, length)]) for name, (length, _) in cases.items()}
    hypothesis = {name: records([("x", missed, length)]) for name, (length, missed) in cases.items()}
    return attrib.score(attrib.load(reference), attrib.load(hypothesis), collar=0)


def by_room(result, column="room"):
    return macro(result.system(), read_slices("{room}_{take}", result.recordings, ()), column)


CASES = {"hall_1": (90, 9), "hall_2": (10, 1), "cafe_1": (10, 5)}


def test_recordings_pool_within_a_value_and_values_weigh_the_same():
    found = by_room(scored(CASES | {"hall_2": (10, 3)}), "Room")
    assert (found.column, found.values, found.intervals) == ("room", ["cafe", "hall"], {})
    assert found.rates["der"] == pytest.approx((12 / 100 + 5 / 10) / 2)


def test_a_figure_that_one_value_lacks_has_no_mean():
    sides = {"hall_1": records([("Ann", 0, 9), ("Bo", 5, 9)]), "cafe_1": records([("Ann", 0, 9)])}
    result = attrib.score(attrib.load(sides), attrib.load(sides))
    assert result.total.overlap.regions["overlap"].der.rate == 0
    assert by_room(result).rates["der"] == 0
    assert "overlap.der" not in by_room(result).rates


def test_the_interval_is_the_pooled_one_for_one_value_and_narrows_with_a_second():
    hall = {f"hall_{take}": (100, 20 + take) for take in range(6)}
    alone = scored(hall)
    pooled, one = alone.system().intervals["der"], by_room(alone).intervals["der"]
    assert (one.low, one.high) == pytest.approx((pooled.low, pooled.high))
    two = by_room(scored(hall | {name.replace("hall", "cafe"): case for name, case in hall.items()}))
    assert two.intervals["der"].high - two.intervals["der"].low == pytest.approx(
        (one.high - one.low) / 2**0.5
    )
    assert by_room(scored(hall | {"cafe_1": (10, 5)})).intervals == {}


LISTED = {(name, ""): [name[:4]] for name in CASES}


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (None, "add --slices"),
        (SliceTable(["site"], False, LISTED), "no column 'room'; choose from site"),
        (SliceTable(["room"], True, {("", "Ann"): ["hall"]}), "table of speakers"),
        (SliceTable(["room"], False, LISTED | {("cafe_1", ""): [""]}), "no 'room' for cafe_1;"),
        (SliceTable(["room"], False, {("cafe_1", ""): ["cafe"]}), "no 'room' for hall_1, hall_2;"),
    ],
)
def test_refusals(table, message):
    with pytest.raises(attrib.InputError, match=message):
        macro(scored(CASES).system(), table, "room")
