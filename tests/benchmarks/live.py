"""Long live logs, in which each message repeats its turn so far: python -m tests.benchmarks.live"""

import json
import random
import tempfile
from pathlib import Path

from tests.benchmarks.timing import peak_megabytes, program

WORDS_IN_TURN, SECONDS_PER_WORD, MESSAGES_PER_WORD = 50, 0.4, 4


def write(folder, hours):
    generator, shown = random.Random(0), []
    with (folder / "ref.csv").open("w") as reference, (folder / "log.jsonl").open("w") as log:
        reference.write("start,end,speaker,word\n")
        for at in range(int(hours * 3600 / SECONDS_PER_WORD)):
            turn, place = divmod(at, WORDS_IN_TURN)
            start, word = round(at * SECONDS_PER_WORD, 1), f"w{generator.randrange(3000)}x"
            reference.write(f"{start},{start + 0.3:.1f},P{turn % 4},{word}\n")
            for step in range(MESSAGES_PER_WORD):
                last = step == MESSAGES_PER_WORD - 1
                shown[place:] = [
                    {"word": word if last else word[: step + 1], "start": start, "end": round(start + 0.3, 1)}
                ]
                message = {
                    "received": round(start + 0.5 + step / 10, 1),
                    "segment": turn,
                    "speaker": turn % 4,
                }
                log.write(
                    json.dumps(message | {"final": last and place == WORDS_IN_TURN - 1, "words": shown})
                    + "\n"
                )


if __name__ == "__main__":
    for hours in (0.3, 3):
        with tempfile.TemporaryDirectory() as name:
            write(folder := Path(name), hours)
            seconds, megabytes = peak_megabytes(
                program("attrib"), "score", folder / "ref.csv", folder / "log.jsonl"
            )
            size = (folder / "log.jsonl").stat().st_size >> 20
            print(f"{hours} hours, {size} MB: {seconds:.1f} s, {megabytes:.0f} MB")
