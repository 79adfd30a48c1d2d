import attrib
from tests.support import edits, records, word_rows


def test_only_words_whose_middles_are_in_the_uem_count(write):
    """The UEM holds the middles of c, d and e. The errors in a and f lie outside it."""
    said, heard = word_rows("A", "a b c d e f", step=1), word_rows("x", "q b c r e s t", step=1)
    scores = attrib.score(records(said), records(heard), write("m.uem", "m 1 2.3 5.3\n")).total
    assert (scores.tcpwer.length, edits(scores.tcpwer)) == (3, (1, 0, 0))
    words = scores.coverage.words
    assert (words.reference_words, words.reference_left_out) == (6, 3)
    assert (words.hypothesis_words, words.hypothesis_left_out) == (7, 4)
