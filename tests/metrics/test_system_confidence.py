import pytest

import attrib
from tests.support import distinct_words, records, word_rows


def confidence(said, heard, claims):
    rows = [row | {"confidence": claim} for row, claim in zip(records(heard), claims, strict=True)]
    return attrib.score(records(said), rows).total.confidence


@pytest.mark.parametrize(("start", "right"), [(14, True), (15, True), (15.1, False), (20, False)])
def test_a_turn_is_right_if_its_person_speaks_in_half_of_it(write, start, right):
    line = "SPEAKER m 1 {} {} <NA> <NA> {} {} <NA>\n".format
    heard = line(0, 12, "x", 0.9) + line(start, 10, "x", 0.7) + line(31, 29, "y", 0.8)
    found = attrib.score(records([("A", 0, 20), ("B", 20, 60)]), write("m.rttm", heard)).total.confidence
    assert (found.speakers.count, found.speakers.errors) == (3, 0 if right else 1)
    assert found.speakers.brier == pytest.approx((0.1**2 + 0.2**2 + (0.3 if right else 0.7) ** 2) / 3)


def test_bands_calibration_and_review_of_a_worked_case():
    said = word_rows("A", distinct_words(20))
    claims = [0.0] + [0.3] * 4 + [0.9] * 5 + [1.0] * 10
    heard = [("x", *row[1:3], "oops" if at in (0, 1, 2, 3, 19) else row[3]) for at, row in enumerate(said)]
    found = confidence(said, heard, claims).words
    assert [(band.low, band.high, band.count, band.confidence, band.right) for band in found.bands] == [
        pytest.approx(band)
        for band in [(0, 0.1, 1, 0, 0), (0.3, 0.4, 4, 0.3, 1 / 4), (0.9, 1, 15, 14.5 / 15, 14 / 15)]
    ]
    assert found.calibration_error == pytest.approx((0 + 0.2 + 0.5) / 20)
    assert found.brier == pytest.approx((3 * 0.09 + 0.49 + 5 * 0.01 + 1) / 20)
    # Two words are reviewed: the one at 0, and one of the four at 0.3, of which three are wrong.
    assert (found.errors, found.errors_after_review) == (5, 5 - 1 - 3 / 4)
