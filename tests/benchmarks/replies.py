"""A generated meeting as each service would reply, with the fields of its real replies."""

from typing import NamedTuple

from tests.benchmarks.synthetic import by_word, meeting


class Word(NamedTuple):
    text: str
    start: float
    end: float
    speaker: int
    sure: float


class Turn(NamedTuple):
    text: str
    start: float
    end: float
    speaker: int
    words: list


def turns_of(hours):
    """They follow one another, as a service's do."""
    turns, people, reached = [], {}, 0.0
    for who, start, end, text in meeting(hours, 4):
        speaker, start, end = people.setdefault(who, len(people)), reached, round(reached + end - start, 2)
        words = [
            Word(word, begin, finish, speaker, round(0.5 + begin * 7.31 % 0.5, 4))
            for _, begin, finish, word in by_word([(who, start, end, text)])
        ]
        turns.append(Turn(text, start, end, speaker, words))
        reached = round(end + 0.2, 2)
    return turns


def _words(turns):
    return [word for turn in turns for word in turn.words]


def _whole(turns):
    return " ".join(turn.text for turn in turns)


def _span(item):
    return {"start": item.start, "end": item.end}


def assemblyai(turns):
    def item(each, sure):
        times = {"start": round(each.start * 1000), "end": round(each.end * 1000)}
        return {"text": each.text, **times, "confidence": sure, "speaker": "ABCD"[each.speaker]}

    return {
        "acoustic_model": "assemblyai_default",
        "status": "completed",
        "text": _whole(turns),
        "words": [item(word, word.sure) for word in _words(turns)],
        "utterances": [
            item(turn, 0.9) | {"words": [item(word, word.sure) for word in turn.words]} for turn in turns
        ],
    }


def aws(turns):
    def span(each):
        return {
            "start_time": str(each.start),
            "end_time": str(each.end),
            "speaker_label": f"spk_{each.speaker}",
        }

    items = []
    for turn in turns:
        items += [
            span(word)
            | {
                "type": "pronunciation",
                "alternatives": [{"confidence": str(word.sure), "content": word.text}],
            }
            for word in turn.words
        ]
        items.append({"type": "punctuation", "alternatives": [{"confidence": "0.0", "content": "."}]})
    segments = [span(turn) | {"items": list(map(span, turn.words))} for turn in turns]
    results = {"transcripts": [{"transcript": _whole(turns)}], "speaker_labels": {"segments": segments}}
    return {"jobName": "job", "status": "COMPLETED", "results": results | {"items": items}}


def azure(turns):
    def span(each):
        length = round(each.end - each.start, 2)
        ticks = {"offsetInTicks": round(each.start * 1e7), "durationInTicks": round(length * 1e7)}
        return {"offset": f"PT{each.start}S", "duration": f"PT{length}S", **ticks}

    def forms(text):
        return dict.fromkeys(("lexical", "itn", "maskedITN", "display"), text)

    phrases = []
    for turn in turns:
        words = [{"word": word.text, **span(word), "confidence": word.sure} for word in turn.words]
        about = {"recognitionStatus": "Success", "channel": 0, "speaker": turn.speaker + 1}
        phrases.append(
            about | span(turn) | {"nBest": [{"confidence": 0.9, **forms(turn.text), "words": words}]}
        )
    return {"combinedRecognizedPhrases": [forms(_whole(turns))], "recognizedPhrases": phrases}


def deepgram(turns):
    def item(word):
        who = {"speaker": word.speaker, "speaker_confidence": word.sure}
        return {
            "word": word.text,
            **_span(word),
            "confidence": word.sure,
            **who,
            "punctuated_word": word.text,
        }

    best = {"transcript": _whole(turns), "words": list(map(item, _words(turns)))}
    utterances = [
        _span(turn)
        | {
            "channel": 0,
            "transcript": turn.text,
            "words": list(map(item, turn.words)),
            "speaker": turn.speaker,
        }
        for turn in turns
    ]
    return {"metadata": {}, "results": {"channels": [{"alternatives": [best]}], "utterances": utterances}}


def elevenlabs(turns):
    items = []
    for word in _words(turns):
        rest = {"speaker_id": f"speaker_{word.speaker}", "logprob": round(word.sure - 1, 4)}
        items.append({"text": word.text, **_span(word), "type": "word", **rest})
        items.append({"text": " ", "start": word.end, "end": word.end, "type": "spacing", **rest})
    return {"language_code": "eng", "language_probability": 0.98, "text": _whole(turns), "words": items}


def google(turns):
    def item(word):
        return {"startTime": f"{word.start}s", "endTime": f"{word.end}s", "word": word.text}

    alternatives = [{"transcript": turn.text, "words": list(map(item, turn.words))} for turn in turns]
    alternatives.append({"words": [item(word) | {"speakerTag": word.speaker + 1} for word in _words(turns)]})
    return {"results": [{"alternatives": [each], "languageCode": "en-us"} for each in alternatives]}


def openai(turns):
    segments = [
        {
            "type": "transcript.text.segment",
            "text": f" {turn.text}",
            "speaker": "ABCD"[turn.speaker],
            **_span(turn),
            "id": f"seg_{at}",
        }
        for at, turn in enumerate(turns)
    ]
    return {"text": _whole(turns), "task": "transcribe", "segments": segments}


def pyannoteai(turns):
    return {"diarization": [{"speaker": f"SPEAKER_0{turn.speaker}", **_span(turn)} for turn in turns]}


def revai(turns):
    def elements(word):
        said = {
            "type": "text",
            "value": word.text,
            "ts": word.start,
            "end_ts": word.end,
            "confidence": word.sure,
        }
        return said, {"type": "punct", "value": " "}

    return {
        "monologues": [
            {"speaker": turn.speaker, "elements": [each for word in turn.words for each in elements(word)]}
            for turn in turns
        ]
    }


def speechmatics(turns):
    def result(kind, text, word, start):
        best = {"confidence": word.sure, "content": text, "language": "en", "speaker": f"S{word.speaker + 1}"}
        return {"alternatives": [best], "end_time": word.end, "start_time": start, "type": kind}

    results = []
    for turn in turns:
        results += [result("word", word.text, word, word.start) for word in turn.words]
        results.append(
            result("punctuation", ".", turn.words[-1], turn.end) | {"attaches_to": "previous", "is_eos": True}
        )
    return {"format": "2.9", "results": results}


def watson(turns):
    results = [
        {
            "alternatives": [{"timestamps": [word[:3] for word in turn.words], "transcript": turn.text}],
            "final": True,
        }
        for turn in turns
    ]
    labels = [
        {"from": word.start, "to": word.end, "speaker": word.speaker, "confidence": word.sure, "final": False}
        for word in _words(turns)
    ]
    return {"results": results, "result_index": 0, "speaker_labels": labels}


def whisperx(turns):
    def item(word):
        return {"word": word.text, **_span(word), "score": word.sure, "speaker": f"SPEAKER_0{word.speaker}"}

    segments = [
        _span(turn)
        | {
            "text": f" {turn.text}",
            "words": list(map(item, turn.words)),
            "speaker": f"SPEAKER_0{turn.speaker}",
        }
        for turn in turns
    ]
    return {"segments": segments, "word_segments": list(map(item, _words(turns))), "language": "en"}


SERVICES = (
    assemblyai,
    aws,
    azure,
    deepgram,
    elevenlabs,
    google,
    openai,
    pyannoteai,
    revai,
    speechmatics,
    watson,
    whisperx,
)
