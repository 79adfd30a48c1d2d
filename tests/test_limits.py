"""What passes a limit is left out with its reason, and what is within the limits scores."""

import numpy as np
import pytest

import attrib
from attrib import limits
from attrib.errors import InputError
from attrib.matching import assignment


def sides(folder, **recordings):
    paths = folder / "ref.rttm", folder / "hyp.rttm"
    for path in paths:
        path.write_text(
            "".join(
                f"SPEAKER {name} 1 {start} 10 <NA> <NA> {path.stem}{speaker} <NA> <NA>\n"
                for name, starts in recordings.items()
                for speaker, start in enumerate(starts)
            )
        )
    return paths


def test_simultaneous_turns_are_refused(tmp_path):
    with pytest.raises(InputError, match="pairs of turns coincide"):
        attrib.score(*sides(tmp_path, m=np.arange(8000) / 1000), jobs=1)


def test_an_unfinished_recording_leaves_no_total_and_fails_a_requirement(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "CROSSINGS", 100)
    result = attrib.score(*sides(tmp_path, a=[0], b=[0, 20], crowd=[0] * 11), jobs=1, require=["der<=50%"])
    system = result.systems[0]
    assert system.recordings["a"].der.rate == 0
    assert system.total.der is system.total.coverage.time is None
    assert "coincide" in system.total.unavailable["der"]
    assert not result.requirements[0].passed


def test_the_most_speakers_score(tmp_path):
    total = attrib.score(*sides(tmp_path, m=range(0, 11 * limits.SPEAKERS, 11)), jobs=1).systems[0].total
    assert (total.der.rate, total.jer.rate, total.speaker_count.reference) == (0, 0, limits.SPEAKERS)
    assert (total.clustering.purity, total.naming.labels) == (1, limits.SPEAKERS)


def test_mapping_without_a_table_gains_as_much(monkeypatch):
    random = np.random.default_rng(0)
    for _ in range(300):
        shape = tuple(random.integers(1, 12, 2))
        gain = random.integers(0, 9, shape) * (random.random(shape) < 0.5)
        cells, orders = gain.nonzero(), tuple(map(random.permutation, shape))
        with monkeypatch.context() as patch:
            patch.setattr(assignment, "_SMALL_TABLE", 0)
            found = assignment.best_mapping_of_pairs(*cells, gain[cells], shape, lambda given=orders: given)
        ours, best = (
            gain[each >= 0, each[each >= 0]].sum() for each in (found, assignment.best_mapping(gain))
        )
        assert ours == best
        assert len(set(found[found >= 0])) == (found >= 0).sum()


def test_words_all_at_time_zero_count_as_without_times():
    random = np.random.default_rng(0)
    said, heard = (
        [
            {
                "speaker": "A",
                "start": 0,
                "end": 0,
                "text": " ".join(random.choice(["red", "blue", "green"], 900)),
            }
        ]
        for _ in range(2)
    )
    total = attrib.score(said, heard, jobs=1).systems[0].total
    assert total.tcpwer.errors == total.cpwer.errors > 0
