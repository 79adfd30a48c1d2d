import pytest

import attrib
from tests.support import score
from tests.text.test_rules import words


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "also (.) wir fa:hren (0.5) mor::gen ((lacht laut)) .hh nach=berlin",
            "also wir fahren morgen nach berlin",
        ),
        ("(.) at 10:30 [we go] [noise] <<laughing> so> <very slow>", "at 10 30 we go so very slow"),
        ("a loss of (0.5) at 10:30", "a loss of 0.5 at 10 30"),
        ("use std::map in a .h file", "use std map in a h file"),
        ("so [laughter-cold] [door slams] %HESITATION ((coughs)) (( here ))", "so cold uh here"),
        ("好<$>的", "好 的"),
        ("I oʻzbek ٢٥ ٢٫٥ جميـــل", "i o'zbek 25 2.5 جميل"),
    ],
)
def test_marks(text, expected):
    assert words(text) == expected


def test_turkish_capitals():
    assert words("İzmir'de Işık KIRMIZI") == words("izmir'de ışık kırmızı")


@pytest.mark.parametrize(
    ("first", "second", "start", "said", "in_tags"),
    [
        ("wir fahren [nach Berlin]", "[ja genau] das", 2, 7, 0),
        ("wir fah[ren heute]", "[ja] das [noise]", 2, 5, 1),
        ("we go [paper rustles]", "[chair creaks] yes", 9, 3, 4),
        ("we go [paper rustles]", "[paper rustles] yes", 2, 3, 4),
        ("we go [laughs]", "[door slams] yes", 2, 3, 3),
    ],
)
def test_brackets_hold_speech_when_they_pair_up(first, second, start, said, in_tags):
    rows = [("Ann", 0, 3, first), ("Bo", start, start + 2, second)]
    counts = score(rows, rows).total.coverage.words
    assert (counts.reference_words, counts.reference_in_tags) == (said, in_tags)


def test_overlap_on_adjacent_untimed_turns(write):
    said = write("r.txt", "Ann: we go [to town]\nBo: [yes] fine\nAnn: good\n")
    heard = write("h.txt", "Ann: we go to town\nBo: yes fine\nAnn: good\n")
    assert attrib.score(said, heard).total.cpwer.errors == 0
