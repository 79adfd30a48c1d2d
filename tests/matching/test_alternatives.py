from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein

import attrib

WORDS = st.lists(st.sampled_from(["red", "boats", "sail", "home"]), max_size=3)


def score(folder, reference, hypothesis, suffixes=("stm", "stm"), **options):
    paths = folder / f"said.{suffixes[0]}", folder / f"heard.{suffixes[1]}"
    for path, text in zip(paths, (reference, hypothesis), strict=True):
        path.write_text(text)
    return attrib.score(*paths, **options)


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.lists(st.lists(WORDS, min_size=2, max_size=3), min_size=1, max_size=4), WORDS, WORDS)
def test_errors_equal_brute_force(tmp_path_factory, slots, start, end):
    written = " ".join("{ " + " / ".join(" ".join(way) or "@" for way in slot) + " }" for slot in slots)
    heard = ["go", *start, *end]
    result = score(tmp_path_factory.mktemp("m"), f"m 1 A 0 2 go {written}", f"m 1 x 0 2 {' '.join(heard)}")
    paths = (["go", *(word for way in path for word in way)] for path in product(*slots))
    assert result.total.cpwer.errors == min(Levenshtein.distance(path, heard) for path in paths)


@pytest.mark.parametrize(
    ("said", "heard", "errors"),
    [
        ("red (big) boats", "red boats", 0),
        ("red (big) boats", "red big boats", 0),
        ("red {big/(very) small} boats", "red small boats", 0),
        ("red boats", "red (big) boats", 1),
        ("red boats", "red { ships / boats }", 1),
    ],
)
def test_only_a_reference_has_a_choice(tmp_path, said, heard, errors):
    assert score(tmp_path, f"m 1 A 0 2 {said}", f"m 1 x 0 2 {heard}").total.cpwer.errors == errors


def test_ctm_alternatives(tmp_path):
    lines = [
        "0 1 red",
        "* * <ALT_BEGIN>",
        "1 .5 big",
        "1.5 .5 boats",
        "* * <ALT>",
        "1 1 ships",
        "* * <ALT_END>",
    ]
    ctm, stm = "".join(f"m 1 {line}\n" for line in lines), "m 1 A 0 2 red ships"
    assert score(tmp_path, ctm, stm, ("ctm", "stm")).total.cpwer.errors == 0
    assert score(tmp_path, stm, ctm, ("stm", "ctm")).total.cpwer.errors == 2


def test_a_long_reference_is_cut_without_loss(tmp_path):
    said = "".join(
        f"m 1 A {n} {n + 1} {'we sail on ' * 4}{{ red / blue green }} (home)\n" for n in range(200)
    )
    heard = "".join(f"m 1 x {n} {n + 1} {'we sail on ' * 4}blue green\n" for n in range(200))
    assert score(tmp_path, said, heard).total.cpwer.errors == 0


def test_a_second_reference(tmp_path):
    other = tmp_path / "other.stm"
    other.write_text("m 1 P 0 2 blue boats sail\nm 1 Q 2 4 well we go away")
    sides = (
        "m 1 A 0 2 red boats sail\nm 1 B 2 4 we go home",
        "m 1 x 0 2 blue boats sail\nm 1 y 2 4 well we go home",
    )
    result = score(tmp_path, *sides, also_reference=other)
    assert result.total.cpwer.errors == 0
    assert (result.reference_disagreement.errors, result.reference_disagreement.words) == (3, 6)
    assert result.fingerprint != score(tmp_path, *sides).fingerprint


def test_three_references_are_kinder_than_any_one(data):
    sides = [attrib.load(data / "coraal-multi" / name) for name in ("amberscript", "coraal", "rev", "rev_aa")]
    for heard in sides:
        first, *others = (side for side in sides if side is not heard)
        alone = [attrib.score(side, heard, only="wer").total.wer.errors for side in (first, *others)]
        together = attrib.score(first, heard, only="wer", also_reference=others).total.wer.errors
        assert together < min(alone)


def test_hub5_is_near_sclite(data):
    # sclite counts 888 errors in 1,680 words. It ignores a span on one channel only, and keeps hyphens.
    total = attrib.score(data / "hub5/ref.stm", data / "hub5/hyp.ctm").total
    assert total.cpwer.rate == pytest.approx(888 / 1680, abs=0.03)
