"""What users saved with a release keeps opening. Add to tests/stored/, and never rewrite what is there."""

import json

import attrib
from tests.support import STORED


def holds(now, stored):
    """Whether everything stored is still there. Later versions may add fields."""
    if isinstance(stored, dict):
        return all(key in now and holds(now[key], value) for key, value in stored.items())
    if isinstance(stored, list):
        return len(now) == len(stored) and all(map(holds, now, stored))
    return now == stored


def test_a_result_opens_whole():
    opened = json.loads(attrib.load_result(STORED / "result.json").to_json())
    assert holds(opened, json.loads((STORED / "result.json").read_text("utf-8")))


def test_a_benchmark_runs_with_its_old_result_as_the_baseline():
    result = attrib.run(STORED / "benchmark.toml", baseline=STORED / "result.json")
    pair = [each for each in result.comparisons if (each.a, each.b) == ("ours", "ours (baseline)")]
    assert {each.measure: each.difference for each in pair}.items() >= {("der", 0), ("tcpwer", 0)}


def test_a_benchmark_of_version_2_has_spoken_forms_and_version_1_does_not():
    old, new = (attrib.run(STORED.with_name(each) / "benchmark.toml") for each in ("v1", "v2"))
    assert (old.settings.normalize, new.settings.normalize) == ("basic", "spoken")
    assert new.total.der == old.total.der
