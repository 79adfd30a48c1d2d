"""`meaning` with its real model."""

import pytest

from attrib.errors import InputError
from tests.benchmarks.hats import agreement, unanimous
from tests.support import optional, total

SAID, HEARD = [("Ann", 0, 2, "we sell it")], [("x", 0, 2, "we tell it")]


def test_it_sides_with_unanimous_voters(data):
    optional("sentence_transformers")
    assert agreement(unanimous(data)[::4], "meaning") >= 0.85


def test_a_folder_without_a_model_gets_the_remedy(tmp_path):
    optional("sentence_transformers")
    with pytest.raises(InputError, match="--meaning-model"):
        total(SAID, HEARD, only="meaning", meaning_model=str(tmp_path))


def test_only_an_error_needs_the_extra(monkeypatch):
    monkeypatch.setattr("attrib.metrics.embedding.find_spec", lambda _: None)
    assert total(SAID, SAID, only="meaning").meaning.rate == 0
    with pytest.raises(InputError, match=r"attrib\[meaning\]"):
        total(SAID, HEARD, only="meaning")
