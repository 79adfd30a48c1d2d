"""`--normalize spoken`: the same speech in another written form."""

from itertools import combinations

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from unicode_rbnf import RbnfEngine

import attrib
from attrib.text.number_words import as_digits
from tests.support import score, total, word_rows


def errors(said, heard, **options):
    sides = ([("A", 0, 9, f"well {text} then")] for text in (said, heard))
    scores = total(*sides, only="wer,tcpwer", **options)
    assert scores.wer.errors == scores.tcpwer.errors
    return scores.wer.errors


SAME = """\
1984 = nineteen eighty four; 2005 = two thousand and five; 2005 = twenty oh five
1,200 = twelve hundred; 21st = twenty first; May 14 = may fourteenth; 10:30 = ten thirty
10:00 = ten o'clock; 9:05 = nine oh five; $2.5 million = two and a half million dollars
$2 million = 2,000,000 dollars; $0.25 = twenty five cents; £1.50 = one pound fifty; 5% = 5 percent
3.25 % = three point two five per cent; -4 = minus four; 1980s = nineteen eighties; R&D = r and d
Smith & Sons = smith and sons; Q3 = q three; F.B.I. = f b i; follow-up = followup; can't = can not
she'd = she had; shouldn't've = should not have; 3,5 = drei komma fünf
1.250.000 = un millón doscientos cincuenta mil; 21 = vingt et un; 180 = centottanta
ain't = is not; o.k. = okay; AT&T = a t and t; 0.25 = .25; $1.5 billion = $1,500 million
88 = achtentachtig; 342 = trezentos e quarenta e dois; 1er = premier"""
DIFFERENT = """\
15 = fifty; 1.5 = 15; 20 5 = 25; 1 5 = 15; 2.400 = 2400; 5% = five; $5 = five euros; -4 = four
14th = fourteen; no table = notable; now here = nowhere; can = can't; we'll = well; its = it's
of ten = often; 1 = um; 11 = once; Ann's = ann is; 2 million = two billion; 0.5 = point zero five
100 = a hundred thousand; a100 = 200; w12 = w21"""


def pairs(table):
    return [tuple(pair.strip().split(" = ")) for line in table.splitlines() for pair in line.split(";")]


@pytest.mark.parametrize(("written", "said"), pairs(SAME))
def test_the_same_speech_is_correct_either_way(written, said):
    assert errors(written, said) == errors(said, written) == 0
    assert errors(written, said, normalize="basic") > 0


@pytest.mark.parametrize(("one", "other"), pairs(DIFFERENT))
def test_other_speech_is_an_error(one, other):
    assert errors(one, other) > 0 < errors(other, one)


LANGUAGES = st.sampled_from(["de", "en", "es", "fr", "it", "nl", "pt"])
NUMBERS = st.one_of(st.integers(0, 130), st.integers(0, 3000), st.integers(0, 10**10))


def in_words(number, language):
    return RbnfEngine.for_language(language).format_number(number).text


@given(
    NUMBERS,
    st.sampled_from([-10, -1, 1, 10, 35, 1000]),
    st.sampled_from([1, 1, 10]),
    LANGUAGES,
    st.sampled_from(["", "%", "$"]),
)
def test_a_number_is_itself_and_no_other(number, change, times, language, sign):
    other = abs(number * times + change)
    assert errors(str(number), in_words(number, language), language=language) == 0
    if other != number:
        for heard in (in_words(other, language), f"{other}{sign}"):
            assert errors(f"{number}{sign}", heard, language=language) > 0


@given(NUMBERS, LANGUAGES)
@example(103, "it")
@example(280, "fr")
@example(80_000, "fr")
def test_number_words_are_read_back(number, language):
    assert as_digits(in_words(number, language).replace("-", " ").lower().split(), language) == [str(number)]


@given(
    st.lists(
        st.sampled_from(["we", "can", "do", "is", "table", "where", "thing", "able", "5", "will", "one"]),
        min_size=1,
        max_size=5,
    ),
    st.data(),
)
def test_a_negation_gained_or_lost_is_an_error(words, data):
    at = data.draw(st.integers(0, len(words) - 1))
    form = data.draw(st.sampled_from(["no {}", "not {}", "{} not", "{}n't", "never {}"]))
    negated = " ".join([*words[:at], form.format(words[at]), *words[at + 1 :]])
    assert errors(" ".join(words), negated) > 0 < errors(negated, " ".join(words))


def test_a_term_counts_only_as_it_is_spelled():
    assert (
        errors("Databricks", "data bricks"),
        errors("Databricks", "data bricks", terms=["Databricks"]),
    ) == (0, 2)


def test_the_reference_keeps_its_count_and_the_words_their_times():
    said, heard = (
        word_rows("A", "we have $4,200 left"),
        word_rows("x", "we have four thousand two hundred dollars left"),
    )
    scores = total(said, heard)
    assert (scores.tcpwer.fraction, scores.forms.runs, scores.forms.words, scores.attribution.correct) == (
        (0, 4),
        1,
        1,
        4,
    )
    assert total(heard, said).forms.words == 5


def test_a_form_is_found_across_someone_elses_words():
    said = [
        *word_rows("A", "it was nineteen eighty four then"),
        ("B", 1.2, 1.3, "yes"),
        ("B", 1.7, 1.8, "yes"),
    ]
    heard = [("x", 0, 3, "it was 1984 then"), ("y", 1.2, 1.8, "yes yes")]
    assert total(said, heard).cpwer.errors == 0


@pytest.mark.parametrize(
    ("said", "heard", "details"),
    [
        ("one thousand five hundred", "fifteen hundred", []),
        ("twenty twenty", "two thousand twenty", []),
        ("five", "twenty five", ["“five” became “twenty five”"]),
        ("$4,200", "four thousand three hundred", ["“$4200” became “four thousand three hundred”"]),
    ],
)
def test_numbers_are_judged_by_value(said, heard, details):
    result = score(*([("A", 0, 4, f"we sold {text} today")] for text in (said, heard)))
    assert [each.detail for each in result.findings if each.kind == "number"] == details


def test_the_language_chooses_fillers_and_negations():
    said, heard = (
        [("A", 0, 4, text)]
        for text in ("er kommt äh nicht um acht und wir auch", "er kommt um neun und wir auch")
    )
    scores = total(said, heard, drop_fillers=True)
    assert (scores.wer.length, scores.terms["negations"].fraction, scores.terms["numbers"].fraction) == (
        8,
        (0, 1),
        (0, 1),
    )


def test_a_version_1_benchmark_keeps_basic(write):
    (
        write("r.csv", "speaker,text\nA,it was 1984\n"),
        write("h.csv", "speaker,text\nA,it was nineteen eighty four\n"),
    )
    files = (
        write(f"{n}.toml", f"{n}\nreference = 'r.csv'\n[systems]\nh = 'h.csv'")
        for n in ("", "schema_version = 2")
    )
    assert [attrib.run(each).total.wer.errors for each in files] == [3, 0]


def test_earnings_21_comes_out_as_published(data):
    published = {
        "rev-kaldi": 12.2,
        "rev-espnet": 12.7,
        "microsoft": 16.2,
        "speechmatics": 16.7,
        "amazon": 18.0,
        "google": 18.5,
    }
    folder = data / "earnings21-eval10"
    result = attrib.score(folder / "ref", [folder / "hyp" / name for name in published], only="wer")
    ours = {each.name: 100 * each.total.wer.rate for each in result.systems}
    assert [name for name in ours if not -2.5 <= ours[name] - published[name] <= 0.3] == []
    # Amazon and Google, half a point apart in the paper, are a third of one the other way round here.
    assert {(a, b) for a, b in combinations(published, 2) if ours[a] >= ours[b]} <= {("amazon", "google")}
