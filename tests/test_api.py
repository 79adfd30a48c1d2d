"""Options, inputs and results as a program meets them."""

import hashlib
import json
import pickle
from pathlib import Path

import msgspec
import numpy as np
import pytest
from pyannote.core import Annotation, Segment

import attrib
from attrib.matching import joins
from attrib.settings import Settings
from tests.support import DEMO, command, require, rttm, score, textgrid

SAID = [("Ann", 0, 4, "we ship on friday"), ("Bo", 3, 6, "yes")]
HEARD = [("x", 0, 4, "we ship on monday")]


def test_numpy_scalars_are_options():
    given = {
        "collar": np.float32(0.3),
        "word_collar": np.int64(4),
        "skip_overlap": np.True_,
        "jobs": np.int8(1),
    }
    plain = {"collar": 0.3, "word_collar": 4, "skip_overlap": True, "jobs": 1}
    assert score(SAID, HEARD, **given).to_json() == score(SAID, HEARD, **plain).to_json()


@pytest.mark.parametrize("options", [{"collar": "1"}, {"collar": np.nan}, {"jobs": 0}, {"with_": "dr"}])
def test_bad_values_are_refused(options):
    with pytest.raises(attrib.InputError, match="--"):
        score(SAID, HEARD, **options)


def test_a_misspelled_keyword_is_refused():
    with pytest.raises(TypeError, match="colar"):
        score(SAID, HEARD, colar=1)


def test_with_adds_to_only():
    total = score(SAID, HEARD, only="der", with_="WER, cer").total
    assert (total.der is None, total.wer is None, total.cer is None, total.jer is None) == (
        False,
        False,
        False,
        True,
    )


def test_every_setting_that_bears_on_a_score_is_in_the_signature():
    usual = Settings()
    others = {
        "convention": "md-eval",
        "normalize": "none",
        "numbers": "en",
        "language": "de",
        "unit": "characters",
        "equivalents": (("a", "b"),),
        "terms": ("a",),
    }
    for name, value in msgspec.structs.asdict(usual).items():
        if name not in ("only", "with_", "meaning_model"):
            other = others[name] if name in others else not value if isinstance(value, bool) else 0.125
            signatures = {
                each.signature(uem=False, read_with=[]) for each in (usual, Settings(**{name: other}))
            }
            assert len(signatures) == 2, name


def test_the_meaning_model_is_in_the_signature_only_when_used():
    for options, shown in ({}, False), ({"only": "meaning"}, True), ({"with_": "meaning"}, True):
        assert (
            "mine" in Settings(meaning_model="mine", **options).signature(uem=False, read_with=[])
        ) == shown


def test_tiers_and_pattern_are_in_the_signature(write):
    path = write("m_Ann.TextGrid", textgrid([("Ann", [(0, 1, "a b")]), ("Bo", [(1, 2, "c d")])]))
    signature = attrib.score(attrib.load(path, tiers="A*"), path, pattern="{recording}_*").signature
    assert signature.endswith("|tiers:A*|pattern:{recording}_*")


def annotation(end, uri=None):
    return Annotation.from_records([(Segment(0, end), 0, "x")], uri=uri)


@pytest.mark.parametrize("uri", [None, "call"])
def test_a_dict_of_annotations_is_systems_unless_its_keys_are_recordings(uri):
    result = attrib.score(annotation(10, uri), {"old": annotation(5, uri), "new": annotation(9, uri)})
    assert {each.name: each.total.der.rate for each in result.systems} == {"old": 0.5, "new": 0.1}
    reference = {"old": annotation(10), "new": annotation(10)}
    assert attrib.score(reference, {"old": annotation(5), "new": annotation(9)}).total.der.rate == 0.3
    nested = attrib.score(reference, {"a": reference, "b": {"old": annotation(10)}})
    assert [each.total.der.rate for each in nested.systems] == [0, 0.5]


def test_speaker_slices_of_untimed_text_are_cpwer(write):
    sides = write("r.txt", "Ann: we ship\nBo: on friday\n"), write("h.txt", "Ann: we ship\nBo: on monday\n")
    result = attrib.score(*sides, only="cpwer", slices=write("s.csv", "speaker,team\nAnn,a\nBo,b\n"))
    assert [(each.cpwer.errors, each.tcpwer) for each in result.system().slices] == [(0, None), (1, None)]


def test_the_json_has_the_notices_of_other_outputs(write, tmp_path):
    side = write("m.txt", "Ann: we ship\nBo: on friday\n")
    (tmp_path / "audio").mkdir()
    outputs = {name: tmp_path / name for name in ("json", "praat", "html", "audio")}
    result = attrib.score(side, side, **outputs)
    assert len(result.system().notices_of("output")) == 2
    assert json.loads(outputs["json"].read_text())["systems"][0]["notices"] == result.notices


@pytest.mark.parametrize("option", ["json", "html"])
def test_a_table_never_replaces_another_output(tmp_path, option):
    with pytest.raises(attrib.InputError, match="same file"):
        score(SAID, HEARD, csv=tmp_path / "o", **{option: tmp_path / "o" / "names.csv"})
    assert list(tmp_path.iterdir()) == []


def test_a_piped_input_has_its_checksum(write):
    require(Path("/dev/stdin").exists(), "needs /dev/stdin")
    text = rttm([("A", 0, 1)])
    done = command("score", write("r.rttm", text), "/dev/stdin", "--checksums", "--json", "-", input=text)
    assert json.loads(done.stdout)["inputs"][1] == {
        "path": "/dev/stdin",
        "sha256": hashlib.sha256(text.encode()).hexdigest(),
    }


@pytest.mark.parametrize("only", [None, "der"])
def test_views_align_at_most_once(monkeypatch, only):
    calls, align = [], joins.align_timed
    monkeypatch.setattr(joins, "align_timed", lambda *given: calls.append(1) or align(*given))
    result = score(SAID, HEARD, only=only)
    for _ in range(2):
        result.to_pandas()
        assert [word["reference"] for word in result.at("recording", 3.5).words] == ["friday", "yes"]
    assert len(calls) == 1


def test_a_result_survives_pickling_with_its_words():
    result = pickle.loads(pickle.dumps(score(SAID, HEARD)))
    assert [turn.speaker for turn in result.at("recording", 3.5).turns] == ["Ann", "Bo", "x"]


def test_the_textgrid_object_is_the_file_that_praat_gets(tmp_path):
    from textgrid import TextGrid

    result = attrib.score(DEMO / "reference", DEMO / "whisper", praat=tmp_path)
    written = TextGrid()
    written.read(tmp_path / "meeting.TextGrid", round_digits=6)
    mine, theirs = (
        [
            (tier.name, [(each.minTime, each.maxTime, each.mark) for each in tier if each.mark])
            for tier in grid
        ]
        for grid in (result.textgrid("meeting"), written)
    )
    assert mine == theirs
