import attrib
from tests.support import parts, records


def test_totals_pool_characters_speakers_of_words_and_names():
    said = {
        "one": [("Ann", 0, 4, "red fox"), ("Bob", 4, 6, "ran")],
        "two": [("Ann", 0, 3, "we sat down"), ("Bob", 3, 4, "so")],
    }
    heard = {
        "one": [("Ann", 0, 6, "red box ran")],
        "two": [("Bob", 0, 3, "we sit dawn"), ("Ann", 3, 4, "so")],
    }
    sides = (attrib.load({name: records(rows) for name, rows in side.items()}) for side in (said, heard))
    scores = attrib.score(*sides).total
    assert (scores.cer.errors, scores.cer.length) == (1 + 2, 11 + 14)
    # Swapped labels cost WDER nothing, and identification all 4 s.
    assert (scores.wder.errors, scores.wder.length) == (1 + 0, 3 + 4)
    assert parts(scores.identification) == (6 + 4, 0, 0, 2 + 4)
