"""The accepted scorers' numbers on real corpora, and on small cases that tell them apart."""

import json

import pytest

import attrib
from tests.support import edits, parts, total

PARTS = ("total", "missed", "false_alarm", "confusion")
SETTINGS = {
    "collar 0": {},
    "collar 0.25": {"collar": 0.25},
    "collar 0.25, skip overlap": {"collar": 0.25, "skip_overlap": True},
}


@pytest.mark.parametrize("number", range(6))
def test_diarization(data, expected, number):
    case = expected["diarization"][number]
    sides = (
        attrib.load(data / case["ref"]),
        attrib.load(data / case["hyp"]),
        case["uem"] and data / case["uem"],
    )
    for setting, options in SETTINGS.items():
        for convention, seconds in case[setting].items():
            der = attrib.score(*sides, only="der", convention=convention, **options).total.der
            assert parts(der) == pytest.approx([seconds[part] for part in PARTS], abs=0.01 * der.total / 3600)
    scores = attrib.score(*sides, only="der,jer,overlap").total
    assert scores.jer.rate == pytest.approx(case["jer"], abs=0.001)
    regions = scores.overlap.regions
    assert [
        sum(each) for each in zip(*(parts(region.der) for region in regions.values()), strict=True)
    ] == pytest.approx(parts(scores.der), abs=1e-6)
    if inside := case.get("inside overlap, collar 0"):
        assert parts(regions["overlap"].der) == pytest.approx([inside[part] for part in PARTS], abs=0.1)


def test_vbx_on_ami_as_published(data):
    sides = data / "ami/ref", data / "ami/hyp/vbx-oracle-vad", data / "ami/uem"
    rates = [attrib.score(*sides, only="der", **options).total.der.rate for options in SETTINGS.values()]
    assert [f"{rate:.2%}" for rate in rates] == ["18.99%", "12.53%", "2.10%"]


@pytest.mark.parametrize("number", range(2))
def test_words(data, expected, number):
    case = expected["words"][number]
    result = attrib.score(data / case["ref"], data / case["hyp"], only="cpwer,tcpwer", normalize="none")
    assert result.recordings.keys() == case["recordings"].keys()
    for recording, known in case["recordings"].items():
        scores = result.recordings[recording]
        assert (scores.cpwer.errors, scores.cpwer.length) == (
            known["cpwer"]["errors"],
            known["cpwer"]["length"],
        )
        assert edits(scores.tcpwer) == tuple(
            known["tcpwer"][kind] for kind in ("substitutions", "deletions", "insertions")
        )
        assert scores.tcpwer.length == known["tcpwer"]["length"]


def test_textgrids_against_whisper(data):
    folder = data / "ami-asr"
    scores = attrib.score(folder / "ref", folder / "hyp", folder / "uem", join_gap=0, normalize="basic").total
    assert f"{scores.der.rate:.2%}" == "8.20%"
    assert (scores.cpwer.rate, scores.tcpwer.rate) == pytest.approx((0.44, 0.45), abs=0.01)


@pytest.mark.parametrize("convention", ["md-eval", "pyannote"])
def test_small_cases(data, convention):
    cases = json.loads((data.parent / "cases/der.json").read_text())
    checked = 0
    for case in cases:
        known = case["expected"][convention]
        if known is None or (convention, case["name"]) == ("md-eval", "mdeval_skip_overlap_leak"):
            continue
        options = {name: case[name] for name in ("uem", "collar", "skip_overlap")}
        scores = total(case["ref"], case["hyp"], only="der,jer", convention=convention, **options)
        assert parts(scores.der) == pytest.approx([known[part] for part in PARTS], abs=1e-5), case["name"]
        if convention == "pyannote" and scores.jer.speakers and known["jer"] is not None:
            assert 100 * scores.jer.rate == pytest.approx(known["jer"], abs=1e-4), case["name"]
        checked += 1
    assert checked >= 35
