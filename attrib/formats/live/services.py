"""What each live service's messages replace."""

from collections.abc import Callable
from typing import Any, NamedTuple

from attrib.formats.live.screen import END, MARK, SPEAKER, START, TEXT, Screen, Word
from attrib.formats.live.words import label, plain, time_of, timed
from attrib.formats.parsing.columns import fold

Message = dict[str, Any]
# Soniox's marks for the end of an utterance.
_ENDPOINTS = ("<end>", "<fin>")
_MILLISECOND, _TICK = 1e-3, 1e-7


def _own(screen: Screen, message: Message) -> None:
    words, speaker = message.get("words"), message.get("speaker")
    if not isinstance(words, list) or not words or not isinstance(words[0], dict):
        text = message.get("text") or (" ".join(words) if isinstance(words, list) else words)
        shown = plain(text, speaker, message.get("start"), message.get("end"))
    else:
        shown = timed(words, speaker)
    screen.replace(message["segment"], shown, final=bool(message.get("final")))


def _deepgram(screen: Screen, message: Message) -> None:
    if message["type"] == "TurnInfo":
        words = timed(message.get("words") or []) or plain(message.get("transcript"))
        screen.replace(message["turn_index"], words, final=message.get("event") == "EndOfTurn")
        return
    channel, channels = (*message.get("channel_index", ()), 0, 1)[:2]
    best = (message["channel"]["alternatives"] or [{}])[0]
    speaker, end = f"channel {channel}" if channels > 1 else None, message["start"] + message["duration"]
    words = timed(best.get("words") or [], speaker) or plain(
        best.get("transcript"), speaker, message["start"], end
    )
    if message.get("is_final"):
        screen.settle(channel, words, end)
    else:
        screen.append(channel, [], words)


def _assemblyai(screen: Screen, message: Message) -> None:
    if "revisions" not in message:
        speaker = message.get("speaker_label")
        words = timed(message.get("words") or [], speaker, _MILLISECOND) or plain(
            message.get("transcript"), speaker
        )
        screen.replace(message["turn_order"], words, final=bool(message.get("end_of_turn")))
    for turn in message.get("revisions", ()):
        speaker = turn.get("speaker_label")
        given = {word[START]: word[SPEAKER] for word in timed(turn.get("words") or [], speaker, _MILLISECOND)}
        _relabel(screen, turn["turn_order"], given, label(speaker))


def _relabel(screen: Screen, key: Any, by_start: dict[Any, str], otherwise: str = "") -> None:
    words = screen.line(key).words
    screen.revise(
        key,
        [(word[TEXT], by_start.get(word[START]) or otherwise or word[SPEAKER], *word[2:]) for word in words],
    )


def _aws(screen: Screen, message: Message) -> None:
    for result in message.get("TranscriptEvent", message)["Transcript"]["Results"]:
        best, channel = (result["Alternatives"] or [{}])[0], result.get("ChannelId")
        words = [word for word in timed(best.get("Items") or [], channel) if word[TEXT]]
        screen.replace(result["ResultId"], words, final=not result["IsPartial"])


def _speechmatics(screen: Screen, message: Message) -> None:
    channel = message.get("channel")
    items = [
        result | result["alternatives"][0] for result in message["results"] if result.get("alternatives")
    ]
    words = timed(items, channel)
    mark = words.pop(0)[MARK] if words and not words[0][TEXT] else ""
    if message["message"] == "AddPartialTranscript":
        screen.append(channel, [], words)
        return
    line = screen.line(channel)
    if mark and line.final:
        last = line.words[line.final - 1]
        line.words[line.final - 1] = (*last[:MARK], last[MARK] + mark)
    screen.settle(channel, words, message.get("metadata", {}).get("end_time", words[-1][END] if words else 0))


def _azure(screen: Screen, message: Message) -> None:
    start, channel = message["Offset"] * _TICK, message.get("Channel", 0)
    text = message.get("DisplayText", message.get("Text", (message.get("NBest") or [{}])[0].get("Display")))
    words = plain(text, message.get("SpeakerId"), start, start + message["Duration"] * _TICK)
    final = "RecognitionStatus" in message or message.get("event") in ("transcribed", "recognized")
    screen.append(channel, *((words, []) if final else ([], words)))


def _folded(message: Message) -> Message:
    return {fold(key): value for key, value in message.items()}


def _google(screen: Screen, message: Message) -> None:
    finals: list[Word] = []
    tail: list[Word] = []
    channel = 0
    for result in map(_folded, message["results"]):
        best, channel = (result.get("alternatives") or [{}])[0], result.get("channeltag") or 0
        speaker = f"channel {channel}" if channel else None
        # Fields that are zero are left out, or stand for nobody.
        items = [
            {"starttime": 0, **{key: value for key, value in _folded(each).items() if value}}
            for each in best.get("words") or []
        ]
        words = timed(
            [each | {"starttime": each.get("startoffset", each["starttime"])} for each in items], speaker
        )
        (finals if result.get("isfinal") else tail).extend(words or plain(best.get("transcript"), speaker))
    line = screen.line(channel)
    # With diarization, each final repeats every word since the start.
    if (
        finals
        and line.final
        and finals[0][END] is not None
        and finals[0][START : END + 1] == line.words[0][START : END + 1]
    ):
        line.final = 0
    screen.append(channel, finals, tail)


def _soniox(screen: Screen, message: Message) -> None:
    """The last final piece waits for the next, which may be more of its word."""
    line = screen.line(None)
    pieces = [each for each in message["tokens"] if each.get("translation_status") != "translation"]
    finals = (line.memory or []) + [each for each in pieces if each["is_final"]]
    ended = message.get("finished") or (finals and finals[-1]["text"] in _ENDPOINTS)
    opens = (at for at in reversed(range(1, len(finals))) if _opens_word(finals[at - 1], finals[at]))
    cut = len(finals) if ended else next(opens, 0)
    line.memory = _joined(finals[cut:])
    tail = _joined(line.memory + [each for each in pieces if not each["is_final"]])
    screen.append(None, timed(_joined(finals[:cut]), unit=_MILLISECOND), timed(tail, unit=_MILLISECOND))


def _opens_word(before: Message, piece: Message) -> bool:
    return (
        piece["text"][:1].isspace()
        or before["text"] in _ENDPOINTS
        or piece.get("speaker") != before.get("speaker")
    )


def _joined(pieces: list[Message]) -> list[Message]:
    words: list[Message] = []
    for at, piece in enumerate(pieces):
        if piece["text"] in _ENDPOINTS:
            continue
        if not words or _opens_word(pieces[at - 1], piece):
            words.append(piece)
        else:
            words[-1] = words[-1] | {"text": words[-1]["text"] + piece["text"], "end_ms": piece.get("end_ms")}
    return words


def _openai(screen: Screen, message: Message) -> None:
    kind, item = message["type"].rpartition(".")[2], message["item_id"]
    line = screen.line(item)
    # The word that the next delta may continue, and whether timed segments have replaced the deltas.
    unfinished, segmented = line.memory or ("", False)
    text = message["transcript"] if kind == "completed" else unfinished + message.get("delta", "")
    if kind == "segment":
        if words := plain(message["text"], message.get("speaker"), message.get("start"), message.get("end")):
            screen.extend(item, len(line.words) if segmented else 0, words)
            segmented = True
    elif kind == "completed":
        screen.replace(item, list(line.words) if segmented else plain(text), final=True)
    elif not segmented:
        screen.extend(item, len(line.words) - bool(unfinished), plain(text))
    line.memory = text.split()[-1] if text[-1:].strip() else "", segmented


def _vosk(screen: Screen, message: Message) -> None:
    if "partial" in message:
        screen.append(None, [], timed(message.get("partial_result") or []) or plain(message["partial"]))
    else:
        screen.append(None, timed(message.get("result") or []) or plain(message["text"]), [])


def _watson(screen: Screen, message: Message) -> None:
    """Speakers come later, by the words' starts."""
    line_at, speaker_at = (screen.memory.setdefault(name, {}) for name in ("line", "speaker"))
    for index, result in enumerate(message.get("results", ()), message.get("result_index", 0)):
        best = result["alternatives"][0]
        words: list[Word] = [
            (token, speaker_at.get(start, ""), time_of(start), time_of(end), None, "")
            for text, start, end in best.get("timestamps", ())
            for token in text.split()
        ]
        words = [word for word in words or plain(best.get("transcript")) if word[TEXT] != "%HESITATION"]
        line_at |= {word[START]: index for word in words}
        screen.replace(index, words, final=bool(result["final"]))
    given = {each["from"]: label(each["speaker"]) for each in message.get("speaker_labels", ())}
    speaker_at |= given
    for index in dict.fromkeys(line_at[start] for start in given if start in line_at):
        _relabel(screen, index, given)


class Service(NamedTuple):
    name: str
    apply: Callable[[Screen, Message], None]
    # A message that has one of these keys, and these signs, shows that the log is this service's.
    keys: tuple[str, ...]
    signs: Callable[[Message], Any]
    # Whether a message has anything to show, if some without the signs have.
    shows: Callable[[Message], Any] | None = None

    def wrote(self, message: Message) -> bool:
        return not message.keys().isdisjoint(self.keys) and bool(self.signs(message))


def _first(message: Message, key: str) -> Message:
    items = message.get(key)
    return _folded(items[0]) if isinstance(items, list) and items and isinstance(items[0], dict) else {}


SERVICES = (
    Service("attrib", _own, ("segment",), lambda each: "final" in each or "received" in each),
    Service("Deepgram", _deepgram, ("type",), lambda each: each["type"] in ("Results", "TurnInfo")),
    Service(
        "AssemblyAI",
        _assemblyai,
        ("turn_order", "type"),
        lambda each: "turn_order" in each or each["type"] == "SpeakerRevision",
    ),
    Service(
        "AWS",
        _aws,
        ("TranscriptEvent", "Transcript"),
        lambda each: "TranscriptEvent" in each or isinstance(each["Transcript"], dict),
    ),
    Service(
        "Speechmatics",
        _speechmatics,
        ("message",),
        lambda each: each["message"] in ("AddTranscript", "AddPartialTranscript"),
    ),
    Service(
        "Azure",
        _azure,
        ("Offset",),
        lambda each: "Duration" in each and not each.keys() & {"Word", "Speaker"},
    ),
    Service(
        "Google",
        _google,
        ("results",),
        lambda each: _first(each, "results").keys() & {"isfinal", "stability"},
        lambda each: each.get("results"),
    ),
    Service(
        "Soniox",
        _soniox,
        ("tokens",),
        lambda each: "isfinal" in _first(each, "tokens"),
        lambda each: "tokens" in each,
    ),
    Service(
        "OpenAI",
        _openai,
        ("type",),
        lambda each: "input_audio_transcription." in str(each["type"]),
        lambda each: "item_id" in each,
    ),
    Service(
        "Vosk",
        _vosk,
        ("partial", "result"),
        lambda each: isinstance(each.get("partial"), str) or "conf" in _first(each, "result"),
        lambda each: each.keys() & {"partial", "text"},
    ),
    Service(
        "Watson", _watson, ("result_index",), bool, lambda each: each.keys() & {"results", "speaker_labels"}
    ),
)
