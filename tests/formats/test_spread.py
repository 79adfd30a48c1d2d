"""A folder that is read on several processes reads as it does on one."""

from concurrent.futures import ProcessPoolExecutor

import pytest

import attrib
from attrib.errors import InputError
from attrib.formats.loading import load

FOLDERS = {
    "turns apart": {
        "all.rttm": "".join(f"SPEAKER {name} 1 0 2 <NA> <NA> Ann <NA> <NA>\n" for name in "abz"),
        "a.ctm": "a 1 0 1 hello\n",
        "other.ctm": "b 1 0 1 there\nc 1 0 1 alone\n",
    },
    "a file for each speaker": {"one.stm": "m 1 Ann 0 2 hello\n", "two.stm": "m 1 Bo 1 3 there\n"},
    "copies and notes": {
        "a.stm": "a 1 Ann 0 2 hello there\n",
        "a.txt": "hello there\n",
        "b.csv": "start,end,speaker,text\n0,1,Bo,well\n1,2,bo,then\n",
        "notes.txt": "Recorded in the small room.\n",
    },
    "only prose": {"a.txt": "hello there\n", "b.txt": "well then\n"},
}


@pytest.mark.parametrize("name", FOLDERS)
def test_processes_join_and_skip_the_same_files(tmp_path, name):
    for file, text in FOLDERS[name].items():
        (tmp_path / file).write_text(text)
    with ProcessPoolExecutor(2) as pool:
        shared, alone = load(tmp_path, spread=pool.map), load(tmp_path)
    assert any(len(each.text.token) for each in alone.values() if each.text)
    for about in ("checksum", "notices", "guessed_ids"):
        assert getattr(shared, about) == getattr(alone, about)


def test_processes_give_the_same_words_and_the_same_refusal(tmp_path):
    for name in "abcde":
        (tmp_path / f"{name}.stm").write_text(f"{name} 1 Ann 0 2 hello {name}\n")
    with ProcessPoolExecutor(2) as pool:
        spread = load(tmp_path, spread=pool.map)
        assert list(spread) == list("abcde")
        words = attrib.score(tmp_path, spread).to_pandas()["words"]
        assert words["hypothesis"].tolist() == [word for name in "abcde" for word in ("hello", name)]
        (tmp_path / "c.stm").write_text("c 1 Ann 0 2 hello\nc 1 Ann 3 x hello\n")
        with pytest.raises(InputError) as alone:
            load(tmp_path)
        with pytest.raises(InputError) as shared:
            load(tmp_path, spread=pool.map)
    assert str(shared.value) == str(alone.value)
