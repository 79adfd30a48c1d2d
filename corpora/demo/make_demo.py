"""Make the demo, all but its live log, from script.tsv. README.md says what this needs and does."""

import csv
import json
import re
import subprocess
from pathlib import Path

import numpy as np
import onnxruntime
import torch
from huggingface_hub import hf_hub_download
from piper import PiperVoice, SynthesisConfig
from sklearn.cluster import KMeans
from transformers import Wav2Vec2ForCTC, Wav2Vec2Processor, pipeline

import attrib

HERE = Path(__file__).parent
RATE = 16_000
FRAME = 0.02
VOICES = {
    "Marta": "en/en_US/ljspeech/medium/en_US-ljspeech-medium",
    "Owen": "en/en_US/john/medium/en_US-john-medium",
    "Priya": "en/en_GB/cori/high/en_GB-cori-high",
}
SWAPPED = {"Owen": "Priya", "Priya": "Owen"}
DRIFT = 30 / 3600
RAW = ["-f", "f32le", "-ac", "1", "-ar"]

processor = Wav2Vec2Processor.from_pretrained("facebook/wav2vec2-base-960h")
recogniser = Wav2Vec2ForCTC.from_pretrained("facebook/wav2vec2-base-960h")


def ffmpeg(*arguments, samples=None):
    line = ["ffmpeg", "-v", "error", "-y", *map(str, arguments)]
    given = None if samples is None else samples.astype(np.float32).tobytes()
    return np.frombuffer(
        subprocess.run(line, input=given, stdout=subprocess.PIPE, check=True).stdout, np.float32
    )


def load_voice(name):
    return PiperVoice.load(
        *(hf_hub_download("rhasspy/piper-voices", name + end) for end in (".onnx", ".onnx.json"))
    )


def speak(voice, text):
    sentences = [
        chunk.audio_float_array for chunk in voice.synthesize(text, SynthesisConfig(length_scale=1.05))
    ]
    rate = voice.config.sample_rate
    joined = np.concatenate([part for each in sentences for part in (each, np.zeros(rate // 5))])
    samples = ffmpeg(*RAW, rate, "-i", "-", *RAW, RATE, "-", samples=joined)
    loud = (abs(samples) > 0.02).nonzero()[0]
    return samples[loud[0] : loud[-1]] * 0.07 / samples.std()


def listen(samples):
    with torch.no_grad():
        inputs = processor(samples, sampling_rate=RATE, return_tensors="pt")
        return recogniser(**inputs, output_hidden_states=True)


def word_times(samples, words):
    """Force the known letters through the recogniser's frames. A word ends where its sound stops."""
    margin = RATE // 4
    scores = listen(np.pad(samples, margin)).logits[0].log_softmax(-1).numpy()
    spelled = "|".join(re.sub("[^A-Z']", "", word.upper()) for word in words)
    states = np.zeros(2 * len(spelled) + 1, int)
    states[1::2] = processor.tokenizer.convert_tokens_to_ids(list(spelled))
    no_skip = np.where(states != np.roll(states, 2), 0, -np.inf)
    best, steps = np.append([0, 0], np.full(len(states) - 2, -np.inf)), []
    for frame in scores:
        padded = np.append([-np.inf, -np.inf], best)
        choices = np.array((best, padded[1:-1], padded[:-2] + no_skip))
        steps.append(choices.argmax(axis=0))
        best = choices.max(axis=0) + frame[states]
    path = [len(states) - 1]
    for step in steps[:0:-1]:
        path.append(path[-1] - step[path[-1]])
    firsts = [2 * found.start() + 1 for found in re.finditer("[^|]+", spelled)]
    # The recogniser gives a letter about two frames after its sound begins.
    starts = (np.searchsorted(path[::-1], firsts) - 2) * FRAME - margin / RATE
    starts = np.append(0, starts[1:])
    loud = (abs(samples) > 0.015).nonzero()[0] / RATE
    ends = np.append(starts[1:], len(samples) / RATE)
    last_sound = loud[loud.searchsorted(ends - 0.06) - 1]
    return zip(
        starts, np.where((last_sound > starts) & (ends - last_sound > 0.15), last_sound, ends), strict=True
    )


def make_meeting():
    """A pause is counted from the latest end so far, and a negative one interrupts."""
    onnxruntime.set_seed(0)
    voices = {speaker: load_voice(name) for speaker, name in VOICES.items()}
    mix, words, reached = np.zeros(200 * RATE, np.float32), [], 0.0
    for line in csv.DictReader((HERE / "script.tsv").read_text().splitlines(), delimiter="\t"):
        samples, begin = (
            speak(voices[line["speaker"]], line["text"]),
            round(reached + float(line["pause"]), 2),
        )
        mix[round(begin * RATE) :][: len(samples)] += samples
        texts = line["text"].split()
        words += [
            {
                "speaker": line["speaker"],
                "start": round(begin + start, 2),
                "end": round(begin + end, 2),
                "word": text,
            }
            | {"interrupts": float(line["pause"]) < 0}
            for text, (start, end) in zip(texts, word_times(samples, texts), strict=True)
        ]
        reached = max(reached, begin + len(samples) / RATE)
    encoding = "-c:a", "libopus", "-b:a", "32k", "-bitexact"
    ffmpeg(*RAW, RATE, "-i", "-", *encoding, HERE / "meeting.ogg", samples=mix[: int((reached + 1) * RATE)])
    attrib.convert(words, HERE / "reference" / "meeting.TextGrid")
    return words


def transcribe(mix):
    whisper = pipeline("automatic-speech-recognition", "openai/whisper-small", device="cpu")
    heard = whisper(mix.copy(), return_timestamps="word", generate_kwargs={"language": "en", "num_beams": 1})
    chunks = ",\n".join(json.dumps(chunk) for chunk in heard["chunks"])
    (HERE / "whisper" / "meeting.json").write_text(
        f'{{"text": {json.dumps(heard["text"])},\n"chunks": [\n{chunks}\n]}}\n'
    )


def diarize(mix):
    """A toy diarizer that never sees the script: k-means on early features of the loud frames."""

    hop = int(FRAME * RATE)
    pieces = [np.pad(mix[at : at + 20 * RATE], (0, 80)) for at in range(0, len(mix) - RATE // 2, 20 * RATE)]
    features = np.concatenate([listen(piece).hidden_states[1][0].numpy() for piece in pieces])
    loud = np.resize(mix, (len(features), hop)).std(axis=1) > 0.008

    def around(values, frames):
        return np.apply_along_axis(np.convolve, 0, values, np.hanning(frames), "same")

    smooth = around(features * loud[:, None], 75) / (around(loud, 75)[:, None] + 1e-6)
    labels = KMeans(len(VOICES), n_init=10, random_state=0).fit(smooth[loud]).predict(smooth)
    frames = [
        {"speaker": f"SPEAKER_{labels[at]:02}", "start": at * FRAME, "end": (at + 1) * FRAME, "word": "-"}
        for at in loud.nonzero()[0]
    ]
    attrib.convert({"meeting": frames}, HERE / "whisper" / "meeting.rttm")


def plant_faults(words):
    def in_overlap(word):
        middle = (word["start"] + word["end"]) / 2
        return any(
            each["speaker"] != word["speaker"] and each["start"] - 0.2 <= middle < each["end"] + 0.2
            for each in words
        )

    faulty = [
        {"speaker": SWAPPED.get(word["speaker"], word["speaker"]), "word": word["word"]}
        | {edge: round(word[edge] * (1 + DRIFT), 2) for edge in ("start", "end")}
        for word in words
        if not (word["interrupts"] and in_overlap(word))
    ]
    attrib.convert({"meeting": faulty}, HERE / "planted" / "meeting.csv")


if __name__ == "__main__":
    plant_faults(make_meeting())
    (HERE / "whisper").mkdir(exist_ok=True)
    audio = ffmpeg("-i", HERE / "meeting.ogg", *RAW, RATE, "-")
    diarize(audio)
    transcribe(audio)
