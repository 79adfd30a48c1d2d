"""The table for a paper, on recordings whose errors are known."""

import csv
import io

import pytest

import attrib
from attrib.report.paper import paper_table
from attrib.result import Interval, Macro
from tests.support import records

SAID = records([("Ann", 0, 60), ("Bo", 60, 100)])
# Of 100 s, 10 are missed, 19 go to a third label, and 5 are added.
HEARD = records([("x", 10, 60), ("y", 60, 81), ("z", 81, 100), ("x", 100, 105)])


def scored(name="mine", **options):
    return attrib.score(SAID, {name: HEARD, "perfect": SAID}, collar=0, **options)


def csv_rows(result):
    return list(csv.DictReader(io.StringIO(paper_table(result, "csv"))))


def test_a_row_for_each_system_with_parts_and_speakers():
    result = scored()
    mine, perfect = csv_rows(result)
    parts = "DER (%)", "Missed (%)", "False alarm (%)", "Confusion (%)", "Speakers", "Speakers found"
    assert [mine[each] for each in parts] == ["34.00", "10.00", "5.00", "19.00", "2", "3"]
    assert [perfect[each] for each in parts] == ["0.00", "0.00", "0.00", "0.00", "2", "2"]
    assert mine["Signature"] == result.signature
    assert not [title for title in mine if "WER" in title or "low" in title]


def test_intervals_and_macro_columns():
    result = scored()
    result.system().intervals["der"] = Interval(0.3, 0.38)
    result.system().macro = Macro(column="room", values=["cafe", "hall"], rates={"der": 0.4})
    mine, perfect = csv_rows(result)
    assert (mine["DER low (%)"], mine["DER high (%)"], perfect["DER low (%)"]) == ("30.00", "38.00", "")
    assert (mine["DER, macro by room (%)"], perfect["DER, macro by room (%)"]) == ("40.00", "")
    for style in ("markdown", "latex"):
        table = paper_table(result, style)
        assert "34.00 (30.00 to 38.00)" in table
        assert "DER, macro by room" in table
        assert "plain mean over room: cafe, hall" in table
        assert result.signature in table.replace("\\", "")


def test_a_figure_defined_anew_since_a_baseline_is_left_out():
    result = scored()
    result.system().outdated.append("der")
    assert [(row["DER (%)"], row["Missed (%)"]) for row in csv_rows(result)] == [("", ""), ("0.00", "0.00")]


def test_a_measure_that_is_asked_for_has_a_column():
    assert "Detection (%)" not in csv_rows(scored())[0]
    assert csv_rows(scored(only=["der", "detection"]))[0]["Detection (%)"] == "15.00"


@pytest.mark.parametrize(
    ("style", "name", "written"),
    [
        ("markdown", "a|b *c* <i>\n[d]", r"| a\|b \*c\* \<i\>\\n\[d\] |"),
        ("latex", r"[v2] 5% a_b & \x--y", r"{[}v2{]} 5\% a\_b \& \textbackslash{}x-{}-y &"),
        ("csv", "=1+1, b", '"\'=1+1, b",34.00'),
    ],
)
def test_a_name_stays_text(style, name, written):
    assert f"\n{written}" in paper_table(scored(name), style)


def test_an_unknown_style():
    with pytest.raises(attrib.InputError, match="choose from markdown, latex, csv"):
        paper_table(scored(), "word")
