"""A folder that is read on several processes reads as it does on one."""

from concurrent.futures import ProcessPoolExecutor

import pytest

import attrib
from attrib.errors import InputError
from attrib.formats.loading import load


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
