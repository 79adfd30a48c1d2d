import pytest

from attrib.report.punctuation import sentences
from tests.support import total


def scored(said, heard, **options):
    return total([("Ann", 0, 4, said)], [("x", 0, 4, heard)], **options)


def test_a_worked_case():
    scores = scored("Well, is it Monday? Yes, it is.", "Well is it monday. Yes, it, was.")
    counts = scores.punctuation
    assert (counts.words, scores.wer.errors) == (6, 1)
    assert (counts.commas.precision, counts.commas.recall) == (0.5, 0.5)
    assert (counts.question_marks.precision, counts.question_marks.recall) == (None, 0)
    assert list(sentences(counts)) == [
        "On the correct words, the system has 1 of 1 sentence end (0 added), 1 of 2 commas (1 added), "
        "0 of 1 question mark (0 added).",
        "Case differs in 16.7% of 6 correct words.",
    ]


@pytest.mark.parametrize(
    ("said", "heard", "ends", "commas"),
    [
        ("Oui, tu viens ?", "Oui , tu viens?", 1, 1),
        ('Say "stop."', 'Say "stop".', 1, 0),
        ("Mr. Li left the U.S. today... sadly.", "Mr Li left the US today sadly!", 1, 0),
        ("A follow-up, then.", "A follow up, then.", 1, 1),
        ("你好，再见。好吗？", "你 好, 再 见. 好 吗?", 2, 1),
    ],
)
def test_the_same_marks_written_otherwise(said, heard, ends, commas):
    counts = scored(said, heard).punctuation
    for marks, count in ((counts.sentence_ends, ends), (counts.commas, commas)):
        assert (marks.reference, marks.hypothesis, marks.matched) == (count, count, count)
    assert counts.case_errors.count == 0


def test_both_sides_need_it():
    assert "reference" in scored("so " * 300 + "on.", "Yes.").unavailable["punctuation"]
    assert scored("Yes.", "yes").unavailable["punctuation"] == "the hypothesis has no punctuation"
    assert scored("1,000 or 2.5", "Yes.").unavailable["punctuation"] == "the reference has no punctuation"
    assert "--normalize none" in scored("Yes.", "Yes.", normalize="none").unavailable["punctuation"]
