"""Tables, TextGrids and how files are written."""

import csv
from pathlib import Path

import pytest

import attrib
from tests.support import optional, score

SAID = [("=Ann", 0, 4, "=cmd|x we ship"), ("Bo", 3, 6, "@home good")]
HEARD = [("+x", 0, 4, "=cmd|x we chip"), ("-y", 5, 7, "good")]


def test_tables_hold_the_results_counts():
    result = score(SAID, HEARD, normalize="none")
    tables = result.to_pandas()
    assert tables["words"]["class"].value_counts().to_dict() == {
        "correct": 3,
        "misrecognized": 1,
        "missed": 1,
    }
    assert tables["recordings"]["der.rate"].tolist() == [3 / 7]
    assert tables["speakers"]["der.missed"].sum() == 2


def test_no_cell_is_a_formula(tmp_path):
    attrib.score({"=1+1": SAID}, {"=1+1": HEARD}, normalize="none", terms=["@home"], csv=tmp_path)
    assert {path.stem for path in tmp_path.iterdir()} == {
        "recordings",
        "speakers",
        "names",
        "words",
        "findings",
    }
    for path in tmp_path.iterdir():
        cells = [cell for row in csv.reader(path.read_text("utf-8-sig").splitlines()) for cell in row]
        assert "'=1+1" in cells
        assert not [cell for cell in cells if cell[:1] in tuple("=+-@") and not cell[1:2].isdigit()]


def test_praat_tiers(tmp_path):
    score(SAID, HEARD, praat=tmp_path)
    grid = optional("textgrid").TextGrid.fromFile(tmp_path / "recording.TextGrid")
    spans = {tier.name: [(each.minTime, each.maxTime) for each in tier if each.mark] for tier in grid}
    assert (spans["reference: Bo"], spans["hypothesis: -y"], spans["overlap"]) == (
        [(3, 6)],
        [(5, 7)],
        [(3, 4)],
    )
    assert (spans["errors: missed"], spans["errors: false alarm"]) == ([(3, 5)], [(6, 7)])


def test_an_interrupted_write_leaves_the_old_file(write, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    path = write("result.json", "old")
    monkeypatch.setattr(Path, "replace", interrupt)
    with pytest.raises(KeyboardInterrupt):
        score(SAID, HEARD, json=path)
    assert (path.read_text(), list(path.parent.iterdir())) == ("old", [path])


def test_the_csv_files_hold_the_tables(data, tmp_path):
    import pandas as pd

    tables = attrib.score(data / "hub5/ref.stm", data / "hub5/hyp.ctm", csv=tmp_path).to_pandas()
    assert len(tables["words"]) > 1000
    for name, table in tables.items():
        saved = pd.read_csv(tmp_path / f"{name}.csv", keep_default_na=False, na_values=[""])
        numbers = table.select_dtypes("number")
        pd.testing.assert_frame_equal(saved[numbers.columns], numbers)
        assert saved["recording"].astype(str).tolist() == table["recording"].tolist()


def test_a_table_is_not_written_over_an_input_under_another_name(write, tmp_path):
    reference = write("ref.csv", "speaker,start,end\nAnn,0,4\n")
    (tmp_path / "words.csv").hardlink_to(reference)
    with pytest.raises(attrib.InputError, match="is one of the inputs"):
        attrib.score(reference, reference, csv=tmp_path)
    assert not (tmp_path / "recordings.csv").exists()
