"""Caption meeting.ogg as if it were live, and log each update. README.md says what this needs."""

import json
import time
from pathlib import Path

import numpy as np
import soundfile
from pocketsphinx import Decoder, Endpointer, Vad

HERE = Path(__file__).parent
RATE = 16_000
FRAMES_PER_SECOND = 100
# Seconds of speech between partial results.
UPDATE = 0.4
# Seconds of quiet that end a segment. The default runs several people's turns together.
PAUSE = 0.21
# A voice further than this from every known one, in octaves, is someone new. One voice varies by less.
NEW_VOICE = 0.3
# The span of speaking voices, 70 to 350 Hz, as periods in samples.
SHORTEST_PERIOD, LONGEST_PERIOD = RATE // 350, RATE // 70
# A frame is voiced if this share of its energy repeats after one period.
VOICED = 0.5


def pitch(samples):
    """The voiced frame's pitch in octaves, as a list of one. Otherwise an empty list."""
    frame = samples.astype(float)
    repeats = np.correlate(frame, frame, "full")[len(frame) - 1 :]
    period = SHORTEST_PERIOD + repeats[SHORTEST_PERIOD:LONGEST_PERIOD].argmax()
    return [np.log2(RATE / period)] if repeats[period] > VOICED * repeats[0] else []


def nearest_voice(voices, pitches):
    """The label whose finished segments are closest in median pitch, or a new label."""
    distance = {label: abs(np.median(heard) - np.median(pitches)) for label, heard in voices.items()}
    known = [label for label in voices if distance[label] <= NEW_VOICE]
    return min(known, key=distance.get, default=f"S{len(voices) + 1}")


def words_so_far(decoder, start):
    return [
        {
            # The dictionary numbers a word's other pronunciations, as in "the(2)".
            "word": each.word.partition("(")[0],
            "start": round(start + each.start_frame / FRAMES_PER_SECOND, 2),
            "end": round(start + (each.end_frame + 1) / FRAMES_PER_SECOND, 2),
        }
        for each in decoder.seg() or []
        if each.word[0] not in "<[("
    ]


def updates(samples):
    """After each chunk: how much audio has arrived, and the message that it brings, if any."""
    decoder = Decoder(samprate=RATE, loglevel="ERROR")
    endpointer = Endpointer(window=PAUSE, vad_mode=Vad.STRICT, sample_rate=RATE)
    size = endpointer.frame_bytes // samples.itemsize
    # A second of silence lets the last segment end.
    samples = np.pad(samples, (0, RATE))
    voices, segment = {}, 0
    for end in range(size, len(samples), size):
        arrived, opens, message = end / RATE, not endpointer.in_speech, None
        if speech := endpointer.process(samples[end - size : end].tobytes()):
            if opens:
                decoder.start_utt()
                segment, pitches, due = segment + 1, [], arrived + UPDATE
            decoder.process_raw(speech)
            pitches += pitch(np.frombuffer(speech, np.int16)[:size])
            if final := not endpointer.in_speech:
                decoder.end_utt()
            if pitches and (final or arrived >= due):
                speaker, due = nearest_voice(voices, pitches), arrived + UPDATE
                words = words_so_far(decoder, endpointer.speech_start)
                message = {"segment": segment, "final": final, "words": words, "speaker": speaker}
                if final:
                    voices.setdefault(speaker, []).extend(pitches)
        yield arrived, message


def main():
    samples, rate = soundfile.read(HERE / "meeting.ogg", dtype="int16")
    assert rate == RATE
    clock, spent = 0.0, None
    with (HERE / "live" / "meeting.jsonl").open("w", encoding="utf-8") as log:
        for arrived, message in updates(samples):
            # Work on a chunk starts once it has arrived and the one before is done. Loading is not counted.
            now = time.process_time()
            clock, spent = max(clock, arrived) + now - (spent or now), now
            if message:
                print(json.dumps({"received": round(clock, 2), **message}, separators=(",", ":")), file=log)


if __name__ == "__main__":
    main()
