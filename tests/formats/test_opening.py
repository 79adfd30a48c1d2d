"""Packed files, folders, bad rows, start-only times and the audit."""

import gzip
import io
import json
import zipfile

import pytest

import attrib
from attrib import InputError, limits
from tests.support import command, distinct_words, rows_of, rttm, word_rows

ROWS = [("Ann", 0.5, 2.0, "shall we paint the shed"), ("Bo", 2.5, 4.0, "only if it stays dry")]
STM = "".join(f"m 1 {who} {start} {end} {text}\n" for who, start, end, text in ROWS)


def csv_of(rows, unit=1):
    return "start,end,speaker,text\n" + "".join(
        f"{start * unit:g},{end * unit:g},{who},{text}\n" for who, start, end, text in rows
    )


def rows(path, **options):
    [transcript] = attrib.load(path, **options).values()
    return rows_of(transcript)


def test_gzip_and_its_limit(write, monkeypatch):
    assert rows(write("m.stm.gz", gzip.compress(STM.encode()))) == ROWS
    with pytest.raises(InputError, match="cannot be unpacked"):
        rows(write("m.stm.gz", gzip.compress(STM.encode())[:-9]))
    monkeypatch.setattr(limits, "FILE_BYTES", 2**20)
    with pytest.raises(InputError, match="larger than 1 MB"):
        rows(write("m.gz", gzip.compress(b" " * 2**22)))


def test_standard_input(write):
    done = command("score", write("m.stm", STM), "-", "--json", "-", input=csv_of(ROWS))
    assert json.loads(done.stdout)["systems"][0]["total"]["tcpwer"]["errors"] == 0
    assert "only once" in command("score", "-", "-", input=STM).stderr


def test_a_word_table(tmp_path):
    import docx

    document = docx.Document()
    document.add_paragraph("Shed talk")
    table = document.add_table(0, 4)
    for row in [("Speaker", "Start", "End", "Text"), *ROWS]:
        for cell, value in zip(table.add_row().cells, row, strict=True):
            cell.text = str(value)
    document.save(tmp_path / "m.docx")
    assert rows(tmp_path / "m.docx") == ROWS


def workbook(sheets, merged=""):
    space = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
    links = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    package = "http://schemas.openxmlformats.org/package/2006/relationships"
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        listed = "".join(
            f'<sheet name="s{at}" sheetId="{at + 1}" r:id="r{at}"/>' for at in range(len(sheets))
        )
        archive.writestr(
            "xl/workbook.xml", f'<workbook {space} xmlns:r="{links}"><sheets>{listed}</sheets></workbook>'
        )
        targets = "".join(
            f'<Relationship Id="r{at}" Type="{links}/worksheet" Target="worksheets/{at}.xml"/>'
            for at in range(len(sheets))
        )
        archive.writestr(
            "xl/_rels/workbook.xml.rels", f'<Relationships xmlns="{package}">{targets}</Relationships>'
        )
        book = f'<Relationship Id="b" Type="{links}/officeDocument" Target="xl/workbook.xml"/>'
        archive.writestr("_rels/.rels", f'<Relationships xmlns="{package}">{book}</Relationships>')
        for at, sheet in enumerate(sheets):
            cells = ("".join(f'<c t="inlineStr"><is><t>{cell}</t></is></c>' for cell in row) for row in sheet)
            body = "".join(f"<row>{row}</row>" for row in cells)
            archive.writestr(
                f"xl/worksheets/{at}.xml",
                f"<worksheet {space}><sheetData>{body}</sheetData>{merged}</worksheet>",
            )
    return data.getvalue()


def test_spreadsheets(write, monkeypatch):
    sheet = [("speaker", "start", "end", "text"), *ROWS]
    corpus = attrib.load(write("m.xlsx", workbook([[["agenda"]], sheet])))
    assert (rows_of(corpus["m"]), "and not s0" in corpus.notices[0]) == (ROWS, True)
    merged = workbook([[*sheet, ("", 5, 6, "or not")]], '<mergeCells><mergeCell ref="A3:A4"/></mergeCells>')
    assert rows(write("m.xlsx", merged))[-1] == ("Bo", 5, 6, "or not")
    with pytest.raises(InputError, match="several sheets"):
        rows(write("m.xlsx", workbook([sheet, sheet])))
    monkeypatch.setattr(limits, "FILE_BYTES", 2**20)
    with pytest.raises(InputError, match="once unpacked"):
        rows(write("m.xlsx", workbook([sheet * 9000])))


def test_the_advice_on_encoding_mends_only_its_file(write):
    text = "m 1 A 0 1 très déçu\n"
    sides = write("ref/m.stm", text), write("hyp/m.stm", text, "cp1252")
    with pytest.raises(InputError) as error:
        attrib.score(*sides)
    assert attrib.score(*sides, encoding=str(error.value).split("'")[-2]).total.wer.errors == 0


def test_a_stray_quote_in_tabs_leaves_other_rows_their_quoting(write):
    text = 'speaker\ttext\tstart\tend\nAnn\t"I said no\t0\t2\n'
    text += 'Bo\t"say ""yes"" then"\t2\t3\nAnn\tthat was it"\t3\t5\n'
    assert [row[3] for row in rows(write("m.tsv", text))] == ['"I said no', 'say "yes" then', 'that was it"']
    assert rows(write("m.tsv", 'start\tend\ttext\n0\t2\t"one\ntwo"\n'))[0][3] == "one two"


def test_a_kaldi_folder(write):
    write("data/text", "".join(f"u{at} {row[3]}\n" for at, row in enumerate(ROWS)))
    write("data/utt2spk", "u0 Ann\nu1 Bo\n")
    folder = write("data/segments", "u0 m 0.5 2\nu1 m 2.5 4\n").parent
    write("data/split2/1/text", "u0 again\n")
    assert rows(folder) == rows(folder / "text") == ROWS
    with pytest.raises(InputError, match=r"text:2: 'u1' has no line in `segments`"):
        rows(write("data/segments", "u0 m 0.5 2\n").parent)


def test_what_a_folder_holds(write, tmp_path):
    for name in ("m1.csv", "license-review.csv", "Notice period.csv"):
        write(f"side/{name}", csv_of(ROWS))
    write("side/LICENSE.txt", "Free to use")
    write("side/notes.txt", "remember to ask about the second microphone")
    try:
        (tmp_path / "side/linked").symlink_to(write("elsewhere/m2.csv", csv_of(ROWS)).parent)
        (tmp_path / "side/loop").symlink_to(tmp_path / "side")
    except OSError:
        pytest.skip("needs symbolic links")
    side = tmp_path / "side"
    attrib.score(side, side, json=side / "result.json", csv=side / "tables", praat=side / "praat")
    corpus = attrib.load(side)
    assert list(corpus) == ["Notice period", "license-review", "m1", "m2"]
    assert [any(name in each for each in corpus.notices) for name in ("notes.txt", "result.json")] == [
        True,
        True,
    ]
    assert not any(each.problems for each in attrib.check(side))


def test_of_several_formats_the_richest_is_read(write):
    write("out/m.txt", "".join(f"{row[0]}: {row[3]}\n" for row in ROWS))
    write(
        "out/m.tsv",
        "start\tend\ttext\n" + "".join(f"{row[1] * 1000:g}\t{row[2] * 1000:g}\t{row[3]}\n" for row in ROWS),
    )
    corpus = attrib.load(write("out/m.csv", csv_of(ROWS)).parent)
    assert (rows_of(corpus["m"]), "m.csv: the same words are in .tsv, .txt" in " ".join(corpus.notices)) == (
        ROWS,
        True,
    )


def test_a_folder_for_each_recording(write, tmp_path):
    for name in ("a/m1/transcript.csv", "b/m1/words.csv", "b/m2/words.csv", "c/x/m1.csv", "c/x/m2.csv"):
        write(name, csv_of(ROWS))
    assert [list(attrib.load(tmp_path / side)) for side in "abc"] == [["m1"], ["m1", "m2"], ["m1", "m2"]]


@pytest.mark.parametrize("bad", ["9,7,Ann,back", "soon,7,Ann,when", "7,8,Ann,a,b,c"])
def test_bad_rows_stop_the_run_or_are_counted(write, bad):
    path = write("m.csv", csv_of(ROWS) + bad)
    with pytest.raises(InputError, match=r"m.csv:4: .*--skip-bad-rows"):
        attrib.load(path)
    corpus = attrib.load(path, skip_bad_rows=True)
    assert (rows_of(corpus["m"]), "1 row could not be read" in corpus.notices[0]) == (ROWS, True)


def test_times_in_another_unit(write):
    path = write("m.csv", csv_of(ROWS, 1000))
    with pytest.raises(InputError, match=r"milliseconds; give --time-unit '.*m.csv=ms'"):
        attrib.load(path)
    assert rows(path, time_unit="*.csv=ms") == ROWS
    with pytest.raises(InputError, match="milliseconds"):
        attrib.load(write("m.rttm", rttm([("A", 4000 * at, 4000 * at + 900 * at + 700) for at in range(4)])))


def test_speech_that_overlaps_its_copy(write):
    path = write("m.csv", csv_of([*ROWS, *((f"{who}2", *rest) for who, *rest in ROWS)]))
    with pytest.raises(InputError, match="copy of itself"):
        attrib.load(path)
    assert len(rows(path, no_audit=True)) == 4


TURNS = [("AB"[at % 2], 6 * at + 0.9, 6 * at + 5, distinct_words(10, 10 * at)) for at in range(12)]


def starts_only(turns, late=0):
    return [{"speaker": who, "start": int(start) + late, "text": text} for who, start, _, text in turns]


@pytest.mark.parametrize("flipped", [False, True])
def test_start_times_give_words_and_clicks_and_no_der(flipped):
    sides = (TURNS, starts_only(TURNS))[:: -1 if flipped else 1]
    result = attrib.score(*sides)
    total = result.total
    assert (total.tcpwer.errors, total.timing.click.fraction, total.timing.fault, result.findings) == (
        0,
        (12, 12),
        None,
        [],
    )
    assert (total.der, "start times only" in total.unavailable["der"]) == (None, True)


def test_late_start_times_miss():
    timing = attrib.score(TURNS, starts_only(TURNS, 4)).total.timing
    assert (timing.click.rate, timing.offset) == (0, pytest.approx(3.1))


def test_word_starts_alone_are_no_turns():
    said = word_rows("A", distinct_words(20))
    total = attrib.score(said, [{"start": start, "word": word} for _, start, _, word in said]).total
    assert (total.der, total.tcpwer.errors, total.timing.click.rate) == (None, 0, 1)


def test_check_shows_how_turns_were_understood(write):
    assert "| 0.50 to 2.00 s  Ann: shall we paint the shed" in command("check", write("m.stm", STM)).stdout
