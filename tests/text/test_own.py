import multiprocessing
import sys
from concurrent.futures import ProcessPoolExecutor

import pytest

import attrib
from tests.support import score

SAID, HEARD = [("Ann", 0, 4, "the colour red")], [("x", 0, 4, "the color red")]


def test_each_callable_is_run_and_named():
    results = [
        score(SAID, HEARD, normalize=each)
        for each in (lambda text: text.replace("ou", "o"), lambda text: text)
    ]
    assert [each.total.cpwer.errors for each in results] == [0, 1]
    assert results[0].signature != results[1].signature


@pytest.mark.parametrize("normalize", [lambda text: 1 / 0, str.split, "string:absent", "string:digits"])
def test_a_failing_normaliser_is_named(normalize):
    with pytest.raises(attrib.InputError, match="the normaliser"):
        score(SAID, HEARD, normalize=normalize)


def test_workers_import_a_function_and_refuse_a_lambda():
    from string import capwords

    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert "normalize:string:capwords" in score(SAID, HEARD, normalize=capwords, executor=pool).signature
        with pytest.raises(attrib.InputError, match="top of a module"):
            score(SAID, HEARD, normalize=lambda text: text, executor=pool)


def test_files_never_import_a_normaliser(write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("my_rules.py", "def clean(text): return text.replace('ou', 'o')")
    result = score(SAID, HEARD, normalize="my_rules:clean")
    assert result.total.cpwer.errors == 0
    del sys.modules["my_rules"]
    assert "my_rules:clean" in str(attrib.load_result(write("r.json", result.to_json())).signature)
    with pytest.raises(attrib.InputError, match="normalize"):
        attrib.run(write("b.toml", "reference = 'r.txt'\n[settings]\nnormalize = 'my_rules:clean'"))
    assert "my_rules" not in sys.modules


def test_characters_as_the_unit():
    total = score(SAID, HEARD, unit="characters").total
    assert (total.cpwer.rate, total.tcpwer.rate) == (1 / 12, 1 / 12)
