import attrib
from tests.support import edits, records, total, word_rows


def test_only_words_whose_middles_are_in_the_uem_count(write):
    """The UEM holds the middles of c, d and e. The errors in a and f lie outside it."""
    said, heard = word_rows("A", "a b c d e f", step=1), word_rows("x", "q b c r e s t", step=1)
    scores = attrib.score(records(said), records(heard), write("m.uem", "m 1 2.3 5.3\n")).total
    assert (scores.tcpwer.length, edits(scores.tcpwer)) == (3, (1, 0, 0))
    words = scores.coverage.words
    assert (words.reference_words, words.reference_left_out) == (6, 3)
    assert (words.hypothesis_words, words.hypothesis_left_out) == (7, 4)


def test_words_heard_in_an_ignored_segment_do_not_count(write):
    said = write("m.stm", "m 1 A 0 2 a b\nm 1 A 2 4 ignore_time_segment_in_scoring\n")
    scores = attrib.score(said, records(word_rows("x", "a b c d", step=1))).total
    assert (scores.tcpwer.errors, scores.coverage.words.hypothesis_left_out) == (0, 2)


def test_unintelligible_marks_are_counted():
    scores = total([("A", 0, 4, "a [inaudible] b [inaudible]")], [("x", 0, 4, "a b")])
    assert scores.coverage.words.unintelligible_marks == 2
