import json
import re

import pytest
from hypothesis import given, settings

import attrib
from attrib.decisions import requirements
from attrib.decisions.changes import changes
from attrib.errors import InputError
from attrib.report.changes import sentences
from tests.support import STORED, command, distinct_words, records, score, segment_lists, word_rows

ANN, BOB = word_rows("Ann", distinct_words(50)), word_rows("Bob", distinct_words(50, 50), 30)
SAID = ANN + BOB


def against(before, after, reference=SAID, **options):
    return score(reference, after, baseline=score(reference, before, **options), **options)


def relabelled(rows):
    return [(f"x{ord(who[0]) % 7}{who}", *rest) for who, *rest in rows]


@settings(max_examples=25, deadline=None, derandomize=True)
@given(segment_lists("AB", 1), segment_lists("XYZ", 1))
def test_a_system_against_itself_has_no_changes(reference, hypothesis):
    (found,) = changes(against(SAID[9:] + hypothesis, SAID[9:] + hypothesis, SAID + reference))
    assert sentences(found) == []


def test_other_labels_and_ragged_edges_are_the_same_finding():
    (found,) = changes(against(ANN[:10] + ANN[20:] + BOB, relabelled(ANN[:12] + ANN[22:] + BOB)))
    assert sentences(found) == []


def test_a_passage_mended_and_another_lost():
    (found,) = changes(against(ANN[10:] + BOB, ANN + BOB[:30]))
    assert [(each.before.count, each.after.count) for each in found.recordings] == [(10, 20)]
    assert [(each.speaker, each.before.rate, each.after.rate) for each in found.speakers] == [
        ("Bob", 0, 0.4),
        ("Ann", 0.2, 0),
    ]
    assert found.new.counts == found.fixed.counts == {"missing": 1}
    assert re.fullmatch(
        r"Findings: 1 new, 1 fixed. Worst new: missing passage in .* at 0:45.", sentences(found)[-1]
    )


def test_without_times_the_place_is_the_words():
    def untimed(rows):
        return [{"speaker": who, "text": text} for who, _, _, text in rows]

    saved = attrib.score(untimed(SAID), untimed(ANN[10:] + BOB))
    (found,) = changes(attrib.score(untimed(SAID), untimed(ANN[12:] + BOB[:30]), baseline=saved))
    assert ([each.speakers for each in found.new.worst], found.fixed.counts) == ([("Bob",)], {})


def test_findings_that_one_run_did_not_look_for_are_neither_new_nor_fixed():
    full, brief = {}, {"only": ["tcpwer"]}
    for old, new in ((full, brief), (brief, full)):
        (found,) = changes(score(SAID, SAID[10:], baseline=score(SAID, SAID[10:], **old), **new))
        assert sentences(found) == []


def test_several_systems_stand_against_their_baselines_or_else_the_best():
    systems = {name: records(SAID[lost:]) for name, lost in (("a", 9), ("b", 1), ("c", 20))}
    saved = attrib.score(records(SAID), systems)
    assert [(each.system, each.against) for each in changes(saved)] == [("a", "b"), ("c", "b")]
    again = changes(attrib.score(records(SAID), systems, baseline=saved))
    assert [each.against for each in again] == [f"{name} (baseline)" for name in "abc"]


def test_a_result_of_the_first_release_is_a_baseline():
    result = attrib.run(STORED / "benchmark.toml", baseline=STORED / "result.json")
    found = changes(result)[0]
    assert (found.against, found.measure, sentences(found)) == ("ours (baseline)", "tcpwer", [])
    failed = requirements.check(requirements.parse("wer<=baseline+50%"), result.system(), result.systems[-1:])
    assert not failed.passed and "older definition" in failed.detail


def checked(text, result):
    return requirements.check(requirements.parse(text), result.system(), result.systems[1:])


@pytest.mark.parametrize(
    ("text", "passed"),
    [
        ("tcpwer<=baseline", False),
        ("tcpwer>baseline", True),
        ("tcpwer<=baseline+0.5%", False),
        ("tcpwer <= Baseline + 2 %", True),
        ("tcpwer<baseline+2%", False),
        ("tcpwer>=baseline-1%", True),
        ("tcpwer<=baseline-2%", False),
        ("tcpwer.deletions==baseline+2", True),
    ],
)
def test_a_margin_is_in_points(text, passed):
    assert checked(text, against(SAID[10:], SAID[12:])).passed is passed


def test_a_figure_that_the_baseline_lacks_fails():
    found = checked("tcpwer<=baseline+50%", score(SAID, SAID, baseline=score(SAID, SAID, only=["der"])))
    assert not found.passed and "the baseline has no tcpwer" in found.detail


@pytest.mark.parametrize("limit", ["baseline+0.5", "baseline5%", "baseline+", "baseline*2", ""])
def test_a_doubtful_margin_is_refused(limit):
    with pytest.raises(InputError, match="--require has"):
        requirements.parse(f"der<={limit}")


def test_without_a_baseline_the_message_says_so():
    with pytest.raises(InputError, match="add --baseline"):
        score(SAID, SAID, require=["der<=baseline"])


def test_three_corrupted_product_names_are_all_named(data, tmp_path):
    products = {"chatgpt": "chatgbt", "google": "goggle", "netflix": "netflicks"}
    mentioned = re.compile(rf"\b({'|'.join(products)})\b")
    sides = {"ref": [], "hyp": []}
    for path in sorted((data / "notsofar" / "hyp").glob("*.json")):
        if mentioned.search(path.read_text("utf-8")):
            for side, rows in sides.items():
                rows += json.loads((data / "notsofar" / side / path.name).read_text("utf-8"))
    corrupted = [
        row | {"words": mentioned.sub(lambda found: products[found[0]], row["words"])} for row in sides["hyp"]
    ]
    terms = ["ChatGPT", "Google", "Netflix", "YouTube"]
    attrib.score(sides["ref"], sides["hyp"], terms=terms, json=tmp_path / "before.json")
    (found,) = changes(attrib.score(sides["ref"], corrupted, terms=terms, baseline=tmp_path / "before.json"))
    assert {each.term for each in found.terms if each.after > each.before} == products.keys()
    assert all(f"“{name}”" in "".join(sentences(found)) for name in products)


def test_a_regression_fails_the_command_and_is_stored(tmp_path):
    for name, rows in (("ref", SAID), ("old", SAID[10:]), ("new", SAID[12:])):
        (tmp_path / f"{name}.json").write_text(json.dumps(records(rows)))
    assert command("score", "ref.json", "old.json", "--json", "saved.json", cwd=tmp_path).returncode == 0
    gate = "--baseline", "saved.json", "--require", "tcpwer<=baseline+0.5%", "--json", "now.json"
    assert command("score", "ref.json", "old.json", *gate, cwd=tmp_path).returncode == 0
    assert command("score", "ref.json", "new.json", *gate, cwd=tmp_path).returncode == 1
    (found,) = attrib.load_result(tmp_path / "now.json").changes
    assert [(each.before.count, each.after.count) for each in found.recordings] == [(10, 12)]
