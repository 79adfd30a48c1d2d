"""One exchange, as each service would send it: "we meat", then "we meet on", and then the final."""

import json

import pytest

import attrib
from tests.support import rows_of, word_rows

SAID = word_rows("Ann", "we meet on friday", step=1)
STEPS = [("we meat", False), ("we meet on", False), ("we meet on friday", True)]


def words(text, name="word", start="start", end="end", unit=1, **more):
    return [
        {name: word, start: at * unit, end: (at + 0.8) * unit, **more} for at, word in enumerate(text.split())
    ]


def deepgram(text, final, start=0, duration=4):
    channel = {"alternatives": [{"transcript": text, "words": words(text, speaker=0)[start:]}]}
    return {"type": "Results", "start": start, "duration": duration, "is_final": final, "channel": channel}


def speechmatics(text, final, speaker="S1", start=0):
    items = words(text, "content", "start_time", "end_time", type="word")[start:]
    results = [
        each | {"alternatives": [{"content": each.pop("content"), "speaker": speaker}]} for each in items
    ]
    kind = "AddTranscript" if final else "AddPartialTranscript"
    return {"message": kind, "metadata": {"end_time": len(text.split())}, "results": results}


def aws(text, final):
    items = words(text, "Content", "StartTime", "EndTime", Type="pronunciation")
    items.append({"Content": ".", "Type": "punctuation"})
    return {
        "Transcript": {
            "Results": [{"ResultId": "a", "IsPartial": not final, "Alternatives": [{"Items": items}]}]
        }
    }


def google(text, final):
    timed = [
        {"word": each["word"], "startOffset": f"{each['start']}s", "endOffset": f"{each['end']}s"}
        for each in words(text)
    ]
    pieces = [{"alternatives": [{"transcript": word}], "stability": 0.5} for word in text.split()]
    return {"results": [{"alternatives": [{"words": timed}], "isFinal": True}] if final else pieces}


def soniox(text, final):
    tokens = [
        each | {"text": piece}
        for each in words(text, "text", "start_ms", "end_ms", 1000, is_final=final)
        for piece in (f" {each['text'][:1]}", each["text"][1:])
    ]
    return {"tokens": tokens + [{"text": "<end>", "is_final": True}] * final}


def openai(text, final):
    kind = "conversation.item.input_audio_transcription."
    return (
        {"type": kind + "completed", "item_id": "a", "transcript": text}
        if final
        else {"type": kind + "delta", "item_id": "a", "delta": text if "meat" in text else " on"}
    )


MESSAGES = {
    "own": lambda text, final: {"segment": 0, "final": final, "text": text, "speaker": "x"},
    "deepgram": deepgram,
    "flux": lambda text, final: {
        "type": "TurnInfo",
        "turn_index": 0,
        "event": "EndOfTurn" if final else "Update",
        "transcript": text,
    },
    "assemblyai": lambda text, final: {
        "turn_order": 0,
        "end_of_turn": final,
        "words": words(text, "text", unit=1000),
    },
    "aws": aws,
    "speechmatics": speechmatics,
    "azure": lambda text, final: (
        {"Offset": 0, "Duration": 4e7}
        | ({"RecognitionStatus": "Success", "DisplayText": text} if final else {"Text": text})
    ),
    "google": google,
    "soniox": soniox,
    "openai": openai,
    "vosk": lambda text, final: {"text": text, "result": words(text, conf=1)} if final else {"partial": text},
    "watson": lambda text, final: {
        "result_index": 0,
        "results": [
            {"final": final, "alternatives": [{"timestamps": [list(each.values()) for each in words(text)]}]}
        ],
    },
}


def log(messages, receipts=None):
    wrapped = (
        messages
        if receipts is None
        else [{"received": at, "message": each} for at, each in zip(receipts, messages, strict=True)]
    )
    return "".join(json.dumps(each) + "\n" for each in wrapped)


SAMPLES = {
    f"{name}.jsonl": log([make(*step) for step in STEPS], (2, 3, 5)) for name, make in MESSAGES.items()
}
SAMPLES["emitted.txt"] = "2500.0000 0 1800  we meet\n5000.0000 2000 3800  on friday\n"


@pytest.mark.parametrize("name", MESSAGES)
def test_each_service_wrapped_and_bare(write, name):
    wrapped = attrib.score(SAID, write("m.jsonl", SAMPLES[f"{name}.jsonl"])).total
    bare = attrib.score(
        SAID, write("m.json", json.dumps([MESSAGES[name](*step) for step in STEPS], indent=1))
    ).total
    # OpenAI only ever appends, so "meat on" stands until the final.
    erased, stable = (2, 1.2) if name == "openai" else (1, 1.2)
    assert (wrapped.wer.fraction, bare.wer.fraction) == ((0, 4), (0, 4))
    assert wrapped.streaming.erasure == bare.streaming.erasure and bare.streaming.erasure.fraction == (
        erased,
        4,
    )
    assert (wrapped.streaming.stable_delay.median, bare.streaming.stable_delay) == (stable, None)


def test_whisper_streaming(write):
    live = attrib.score(SAID, write("m.txt", SAMPLES["emitted.txt"])).total.streaming
    assert (live.erasure.erased, live.stable_delay.median) == (0, 1.45)


@pytest.mark.parametrize("make", [deepgram, speechmatics])
def test_a_final_that_stops_short_of_its_partial_is_no_flicker(write, make):
    short = deepgram("we meet", True, duration=2) if make is deepgram else make("we meet", True)
    messages = [make("we meet on", False), short, make("we meet on friday", True, start=2)]
    live = attrib.score(SAID, write("m.jsonl", log(messages, (3, 4, 5)))).total.streaming
    assert (live.erasure.fraction, live.wrong_seconds.text) == ((0, 4), 0)


def test_a_log_cut_off_in_mid_turn(write):
    corpus = attrib.load(write("m.jsonl", SAMPLES["deepgram.jsonl"][:-40]))
    assert [row[3] for row in rows_of(corpus["m"])] == ["we", "meet", "on"]
    assert ["cut short" in corpus.notices[0], "mid-turn" in corpus.notices[1]] == [True, True]


def test_a_damaged_message_is_placed(write):
    with pytest.raises(attrib.InputError, match=r"m.jsonl:2: not as Deepgram writes"):
        attrib.load(write("m.jsonl", log([deepgram("we", False), {"type": "Results"}, deepgram("we", True)])))


def test_a_later_revision_of_speakers(write):
    turn = MESSAGES["assemblyai"]("we meet on friday", True) | {"speaker_label": "A"}
    revision = {"type": "SpeakerRevision", "revisions": [{"turn_order": 0, "speaker_label": "B"}]}
    live = attrib.score(SAID, write("m.jsonl", log([turn, revision], (4, 7)))).total.streaming
    assert (live.label_changes.fraction, live.wrong_seconds.speaker, live.erasure.erased) == ((4, 4), 12, 0)


def finals(name, messages):
    if name == "speechmatics":
        return [
            each["payload"]["metadata"]["transcript"]
            for each in messages
            if each["payload"]["message"] == "AddTranscript"
        ]
    if name == "aws":
        results = (result for each in messages for result in each["Transcript"]["Results"])
        return [each["Alternatives"][0]["Transcript"] + " " for each in results if not each["IsPartial"]]
    if name == "watson":
        results = (result for each in messages for result in each.get("results", []))
        return [
            each["alternatives"][0]["transcript"].replace("%HESITATION", "")
            for each in results
            if each["final"]
        ]
    return [f"{text} " for text in {each["turn_order"]: each["transcript"] for each in messages}.values()]


@pytest.mark.parametrize("name", ["speechmatics", "aws", "watson", "assemblyai-u3", "assemblyai-universal"])
def test_real_logs_read_to_their_finals(data, name):
    [path] = (data / "live").glob(f"{name}.*")
    text = path.read_text("utf-8")
    wanted = "".join(
        finals(name, json.loads(text) if name == "watson" else list(map(json.loads, text.splitlines())))
    )
    scores = attrib.score([{"text": wanted}], path).total
    assert scores.wer.errors == 0
    assert (scores.streaming.label_changes.changed > 0) == (name in ("speechmatics", "watson"))
