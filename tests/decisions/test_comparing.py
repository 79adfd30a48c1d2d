import numpy as np
import pytest

import attrib
from attrib import InputError
from attrib.decisions.bootstrap import half_width
from tests.support import command, rttm


def corpus(ends, label="x"):
    return attrib.load({f"r{at}_{'ab'[at % 2]}": [(label, 0, end)] for at, end in enumerate(ends)})


REFERENCE = corpus([100] * 8, "A")
GOOD, BAD = corpus([95, 97, 94, 99, 96, 98, 93, 96]), corpus([80, 85, 78, 88, 81, 84, 77, 97])


def der_comparison(reference, a, b):
    return attrib.score(reference, {"a": a, "b": b}, only="der").comparisons[0]


def test_a_clear_winner():
    found = der_comparison(REFERENCE, GOOD, BAD)
    assert (found.difference, found.winner, found.wins, found.losses) == (pytest.approx(-0.1225), "a", 7, 1)
    assert found.low < found.difference < found.high < 0


def test_too_close_and_too_few():
    assert (
        der_comparison(REFERENCE, GOOD, corpus([97, 94, 99, 96, 98, 93, 96, 94])).verdict
        == "too close to call"
    )
    few = der_comparison(corpus([100] * 2, "A"), corpus([99] * 2), corpus([50] * 2))
    assert (few.verdict, few.winner, few.low) == ("too few recordings", None, None)


def test_a_system_never_beats_itself():
    comparisons = attrib.score(REFERENCE, [BAD, BAD]).comparisons
    assert {(each.difference, each.verdict) for each in comparisons} == {(0, "the same")}


def test_a_long_recording_that_carries_the_result():
    found = der_comparison(
        corpus([5000] + [100] * 7, "A"), corpus([5000] + [90] * 7), corpus([4000] + [95] * 7)
    )
    assert (found.difference < 0, found.carried_by) == (True, ["r0_a"])


@pytest.mark.parametrize("recordings", [16, 40])
def test_intervals_cover_the_truth(recordings):
    generator, covered = np.random.default_rng(recordings), []
    for _ in range(600):
        length, hardness = generator.lognormal(7, 0.6, recordings), generator.gamma(4, 0.05, recordings)
        counts = np.column_stack((hardness * length, length))
        covered.append(abs(counts[:, 0].sum() / length.sum() - 0.2) <= half_width(counts))
    print(f"coverage {np.mean(covered):.1%}")
    assert 0.92 <= np.mean(covered) <= 0.98


def test_vbx_beats_diaper_on_ami(data):
    systems = [data / "ami/hyp/vbx-vad-osd", data / "ami/hyp/diaper"]
    found = attrib.score(data / "ami/ref", systems, data / "ami/uem", only="der").comparisons[0]
    assert (found.winner, found.high < 0) == ("vbx-vad-osd", True)


def test_slices_by_recording(write):
    table = write("rooms.csv", "Rooms\n\nRecording;Room\nr0_a;Big\nr1_b;big\nr2_a;Small\n")
    slices = attrib.score(REFERENCE, GOOD, slices=table).system().slices
    assert [(each.value, each.recordings, each.der.missed) for each in slices] == [
        ("Big", 2, 8),
        ("Small", 1, 6),
        ("(not listed)", 5, 18),
    ]


@pytest.mark.parametrize("only", [None, "der"])
def test_slices_by_speaker(write, only):
    table = write("accents.csv", "speaker,accent\nAnn,north\nBo,south\n")
    result = attrib.score(
        [("Ann", 0, 10), ("Bo", 10, 30)], [("x", 0, 10), ("y", 10, 25)], slices=table, only=only
    )
    assert [(each.value, each.speakers, each.der.rate) for each in result.system().slices] == [
        ("north", 1, 0),
        ("south", 1, 0.25),
    ]


def test_libricss_by_overlap_condition(data):
    result = attrib.score(
        data / "libricss/ref.stm", data / "libricss/hyp.stm", slices="*_{overlap}", only="tcpwer"
    )
    slices = result.system().slices
    print([(each.value, each.recordings, each.tcpwer.rate) for each in slices])
    assert [each.recordings for each in slices] == [10] * 6
    assert sum(each.tcpwer.errors for each in slices) == result.total.tcpwer.errors


@pytest.mark.parametrize(
    ("requirement", "passed"),
    [
        ("der<=4%", True),
        ("der < 0.04", False),
        ("JER<=5%", True),
        ("der.missed<=30", False),
        ("tcpwer<=100%", False),
        ("overlap.der<=30%", False),
    ],
)
def test_requirements(requirement, passed):
    assert attrib.score(REFERENCE, GOOD, require=requirement).passed == passed


@pytest.mark.parametrize("requirement", ["der", "dir<=5%", "der<=5", "timing.p95_error<=5%"])
def test_a_requirement_that_cannot_be_meant(requirement):
    with pytest.raises(InputError, match="--require"):
        attrib.score(REFERENCE, GOOD, require=requirement)


def test_a_saved_result_loads_whole_and_serves_as_baseline(tmp_path):
    saved = attrib.score(REFERENCE, BAD, json=tmp_path / "old.json")
    assert attrib.load_result(tmp_path / "old.json") == saved
    found = attrib.score(REFERENCE, GOOD, baseline=tmp_path / "old.json").comparisons[0]
    assert (found.b, found.low) == ("hypothesis (baseline)", der_comparison(REFERENCE, GOOD, BAD).low)
    with pytest.raises(InputError, match=r"other settings \(collar 0.0, now 0.25\)"):
        attrib.score(REFERENCE, GOOD, baseline=tmp_path / "old.json", collar=0.25)
    with pytest.raises(InputError, match="another reference"):
        attrib.score(corpus([101] * 8, "A"), GOOD, baseline=tmp_path / "old.json")


def test_a_benchmark_file(write):
    write("set/ref.rttm", rttm([("A", 0, 10)]))
    write("set/hyp.rttm", rttm([("x", 1, 10)]))
    text = (
        "reference = 'ref.rttm'\nrequire = ['der<=5%']\n[systems]\nours = 'hyp.rttm'\n[settings]\n"
        "collar = 0.25\n"
    )
    path = write("set/b.toml", text)
    result = attrib.run(path)
    assert (result.system().name, result.total.der.missed, result.passed) == ("ours", 0.75, False)
    assert [len(each.sha256) for each in result.inputs] == [64] * 3
    assert command("run", path).returncode == 1
    with pytest.raises(InputError, match="has changed"):
        attrib.run(write("set/b.toml", "fingerprint = '0'\n" + text))
    with pytest.raises(InputError, match="unknown field `colar`"):
        attrib.run(write("set/b.toml", text.replace("collar", "colar")))
