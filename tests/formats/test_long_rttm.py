"""An RTTM is read in blocks, and reads the same wherever they fall."""

import subprocess
import sys

import pytest

import attrib

LINES = [f"SPEAKER m{at // 1000} 1 {at}.5 0.25 <NA> <NA> s{at % 3} <NA> <NA>" for at in range(6000)]


def test_odd_lines_in_one_block_leave_the_others_alone(write):
    lines = LINES.copy()
    lines[3000:3000] = [";; a remark", "", "NOSCORE m3 1 1 2", "SPEAKER m3 1 7 1 <NA> <NA> Ann Lee 0.5"]
    corpus = attrib.load(write("all.rttm", "\n".join(lines)))
    assert [len(each.segments.speaker) for each in corpus.values()] == [1000, 1000, 1000, 1001, 1000, 1000]
    assert corpus["m3"].speakers == ("Ann Lee", "s0", "s1", "s2")
    assert corpus["m3"].segments.confidence[0] == 0.5
    assert corpus["m3"].marks["unscored"].tolist() == [[1_000_000], [3_000_000]]
    assert corpus["m5"].segments.times[:, -1].tolist() == [5_999_500_000, 5_999_750_000]
    assert corpus["m5"].segments.confidence is None


@pytest.mark.parametrize("line", [1, 1500, 4321, 6000])
def test_a_fault_is_placed_on_its_line(write, line):
    lines = LINES.copy()
    lines[line - 1] = "SPEAKER m 1 x 1 <NA> <NA> s0 <NA> <NA>"
    with pytest.raises(attrib.InputError, match=f"all.rttm:{line}: onset is 'x'"):
        attrib.load(write("all.rttm", "\n".join(lines) + "\n"))


def test_turns_are_read_without_the_code_for_text(write):
    code = "import attrib, sys; attrib.load(sys.argv[1]); print(*sys.modules)"
    path = write("m.rttm", LINES[0])
    modules = subprocess.run(
        [sys.executable, "-c", code, path], capture_output=True, text=True
    ).stdout.split()
    readers = {name.rpartition(".")[2] for name in modules if name.startswith("attrib.formats.readers.")}
    assert readers == {"detect", "rttm", "uem"}
    assert not [name for name in modules if name.startswith(("attrib.text", "attrib.formats.services"))]
