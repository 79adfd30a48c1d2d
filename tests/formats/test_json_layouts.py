"""One meeting in many JSON layouts, and the audit of unused fields."""

import json
import random
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import attrib
from attrib import InputError
from tests.formats.mutation import mutate_value
from tests.formats.samples import SEGMENTS, WORDS


def objects(keys, rows=SEGMENTS, scale=1, **constant):
    values = ((who, start * scale, end * scale, text) for who, start, end, text in rows)
    return [dict(zip(keys.split(), row, strict=True)) | constant for row in values]


def words_of(segment):
    return [word for word in WORDS if segment[1] <= word[1] < segment[2]]


def with_words(keys, under, scale=1, **constant):
    return [
        objects(keys, [row], scale)[0] | {under: objects(keys, words_of(row), scale, **constant)}
        for row in SEGMENTS
    ]


PLAIN = "speaker start end text"
PIECES = [
    piece
    for who, start, end, word in WORDS
    for piece in ((who, start, start + 0.25, f" {word[:1]}"), (who, start + 0.25, end, word[1:]))
]
CHUNKS = [{"timestamp": [start, end], "text": f" {text}"} for _, start, end, text in SEGMENTS]
GOOGLE = {
    "results": [{"alternatives": [{"words": objects("speakerLabel startOffset endOffset word", WORDS)}]}]
}
AZURE = [
    {"speaker": who, "offsetInMs": start * 1000, "durationInMs": (end - start) * 1000, "text": text}
    for who, start, end, text in SEGMENTS
]
LAYOUTS = {
    "voxtral": {"text": "", "segments": objects("speaker_id start end text", type="transcription_segment")},
    "gladia": {
        "status": "done",
        "result": {
            "transcription": {"utterances": with_words(PLAIN, "words")},
            "translation": {"results": [{"utterances": objects(PLAIN, [("Ann", 0, 9, "hallo")])}]},
        },
    },
    "fast-whisper": {
        "chunks": CHUNKS,
        "speakers": [chunk | {"speaker": row[0]} for chunk, row in zip(CHUNKS, SEGMENTS, strict=True)],
    },
    "call-analytics": {
        "Transcript": with_words("ParticipantRole BeginOffsetMillis EndOffsetMillis Content", "Items", 1000)
    },
    "sentences": {"sentences": with_words(PLAIN, "words", 1000, confidence=0.9)},
    "results": {"results": objects("speaker start_ms end_ms text", scale=1000)},
    "soniox": {"tokens": objects("speaker start_ms end_ms text", PIECES, 1000)},
    "whisper-cpp": {
        "transcription": [
            {"offsets": {"from": start * 1000, "to": end * 1000}, "text": text, "speaker": who}
            for who, start, end, text in PIECES
        ]
    },
    "channels": {
        "words": objects("channel_index start end text", [((w[0] == "Bo" and 1) or 0, *w[1:]) for w in WORDS])
    },
    "watson": {
        "results": [
            {"final": False, "alternatives": [{"timestamps": [["wee", 0.5, 1.0]]}]},
            {
                "final": True,
                "alternatives": [{"timestamps": [[w, start, end] for _, start, end, w in WORDS]}],
            },
        ],
        "speaker_labels": [{"from": start, "to": end, "speaker": who} for who, start, end, _ in WORDS],
    },
    "google-batch": {"results": {"gs://b/m.wav": {"inlineResult": {"transcript": GOOGLE}}}},
    "google-node": [GOOGLE, None, None],
    "azure-stereo": {
        "combinedPhrases": [],
        "phrases": [phrase | {"channel": channel} for phrase in AZURE for channel in (0, 1)],
    },
    "label-studio": [
        {
            "data": {"audio": "m.wav"},
            "annotations": [
                {
                    "result": [
                        {"id": start, "value": {"start": start, "end": end} | own}
                        for who, start, end, text in SEGMENTS
                        for own in ({"labels": [who]}, {"text": [text]})
                    ]
                }
            ],
        }
    ],
    "nemo": [
        {"audio_filepath": "/a/m.wav", "offset": start, "duration": end - start, "label": who, "text": text}
        for who, start, end, text in SEGMENTS
    ],
    "lhotse": [
        {
            "start": start,
            "supervisions": [{"start": 0, "duration": end - start, "speaker": who, "text": text}],
        }
        for who, start, end, text in SEGMENTS
    ],
    "by-speaker": {
        "people": [
            {
                "speaker": name,
                "lines": [{"start": a, "end": b, "text": t} for who, a, b, t in SEGMENTS if who == name],
            }
            for name in ("Ann", "Bo")
        ]
    },
}
SAMPLES = {f"{name}.json": json.dumps(layout) for name, layout in LAYOUTS.items()}


def assert_perfect(hypothesis):
    result = json.loads(attrib.score(SEGMENTS, hypothesis).to_json())["systems"][0]["total"]
    assert (result["cpwer"]["errors"], result["der"]["rate"]) == (0, pytest.approx(0))


@pytest.mark.parametrize("name", SAMPLES)
def test_layouts(write, name):
    assert_perfect(write("m.json", SAMPLES[name]))


@settings(max_examples=30, derandomize=True, deadline=None)
@given(
    st.sampled_from(["speaker", "speakerName", "Talker"]),
    st.sampled_from([("start end", 1), ("beginMs endMs", 1000), ("from_us to_us", 10**6)]),
    st.lists(st.sampled_from(["data", "payload", "results", "rows"]), min_size=1, max_size=3),
)
def test_records_are_found_at_any_depth(speaker, times, path):
    value = objects(f"{speaker} {times[0]} content", scale=times[1])
    for key in path:
        value = {"version": 2, key: value}
    assert_perfect(attrib.load(value))


@pytest.mark.parametrize(
    "reply", [{"totalBilledTime": "15s"}, {"results": []}, {"text": "", "logprobs": None}]
)
def test_silence_misses_every_word(write, reply):
    result = json.loads(attrib.score(SEGMENTS, write("m.json", json.dumps(reply))).to_json())["systems"][0][
        "total"
    ]
    assert result["cpwer"]["errors"] == len(WORDS)


def test_two_transcripts_in_one_file_are_not_merged(write):
    with pytest.raises(InputError, match="first, second each hold"):
        attrib.load(write("m.json", json.dumps({"first": objects(PLAIN), "second": objects(PLAIN)})))


def table(header, *cells):
    rows = ["0,2,Ann,we ship", "3,5,Bo,that works", "0,2,Ann,good day", "3,5,Bo,see you"]
    return f"start,end,speaker,text,{header}\n" + "".join(
        f"{a},{b}\n" for a, b in zip(rows, cells, strict=True)
    )


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        (table("call_id", "a", "a", "b", "b"), "recording=call_id"),
        (table("batch", 7, 7, 8, 8), "recording=batch"),
        (table("corrected text", "", "that worked", "", ""), "text=corrected text"),
        (table("is_final", "true", "false", "true", "true"), "ignore=is_final"),
        ("start,end,wer,text\n0,1,Ann,a\n1,2,Bo,b\n2,3,Ann,c\n3,4,Bo,d\n", "speaker=wer"),
        ("start,bis,speaker,text\n0,1.5,Ann,a\n2,3.5,Bo,b\n", "end=bis"),
    ],
)
def test_an_unused_field_that_could_change_a_score_stops_the_reading(write, text, advice):
    with pytest.raises(InputError, match=f"--columns .?{advice}"):
        attrib.load(write("m.csv", text))
    assert attrib.load(write("m.csv", text), columns=f"ignore={advice.partition('=')[2]}")


@pytest.mark.parametrize(
    "text",
    [table("id", 1, 2, 3, 4), table("channel", 0, 0, 1, 1), table("notes", "", "loud", "", "check this")],
)
def test_harmless_fields(write, text):
    assert list(attrib.load(write("m.csv", text))) == ["m"]


def test_columns_name_a_role_where_the_file_has_the_name(write):
    path = write("m.csv", table("call_id", "a", "a", "b", "b"))
    assert list(attrib.load(path, columns="recording=call_id,text=absent")) == ["a", "b"]
    with pytest.raises(InputError, match="give ROLE=NAME"):
        attrib.load(path, columns="colour=call_id")


@pytest.mark.parametrize("name", LAYOUTS)
def test_damage_gives_a_message_or_a_corpus(write, name):
    generator, read = random.Random(0), 0
    for _ in range(30):
        with suppress(InputError):
            read += bool(attrib.load(write("m.json", json.dumps(mutate_value(LAYOUTS[name], generator)))))
    assert 0 < read < 30


def test_doubled_channels_are_no_speakers(write):
    phrases = [phrase | {"speaker": None} for phrase in LAYOUTS["azure-stereo"]["phrases"]]
    path = write("m.json", json.dumps({"combinedPhrases": [], "phrases": phrases}))
    with pytest.raises(InputError, match="ignore=channel"):
        attrib.load(path)
    assert len(attrib.load(path, columns="ignore=channel")["m"].speakers) == 1
