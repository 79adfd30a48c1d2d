from hypothesis import example, given
from hypothesis import strategies as st

import attrib
from attrib.text.as_written import as_written
from tests.support import records


def shown(said, heard, **options):
    result = attrib.score(records([("A", 0, 9, said)]), records([("x", 0, 9, heard)]), **options)
    [recording] = result.recordings
    for words in result.joins(recording).words:
        written = as_written(words)
        parts = []
        for at, piece in enumerate(written.pieces):
            parts += [written.before[at], " "] if at in written.before else []
            parts += [piece, " ", written.after[at]] if at in written.after else [piece]
            parts += [] if at in written.joined else [" "]
        yield " ".join("".join(parts).split())


@given(st.text("aBÉßİ你好，。ไม่कामン35.,&<$-' ", max_size=20), st.sampled_from(["words", "characters"]))
@example("R&D 3.5 < 你好，世界。", "words")
def test_the_pieces_make_up_the_text(text, unit):
    text = " ".join(f"so {text.replace('ß', 'ss') if unit == 'characters' else text}".split())
    assert list(shown(text, text, unit=unit)) == [text, text]


def test_words_that_were_scored_as_one_are_all_shown():
    assert list(shown("it is 42", "It is forty two.", normalize="spoken")) == ["it is 42", "It is forty two."]
    assert list(shown("it is 42", "It is forty two.", numbers="en")) == ["it is 42", "It is forty two."]
