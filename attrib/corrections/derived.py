"""Where summaries, notes or subtitles still carry what was corrected."""

import re
from collections import defaultdict
from collections.abc import Iterator

from attrib.corrections.ledger import Change, Stale
from attrib.corrections.wording import keys_of
from attrib.formats.parsing.source import Source

# Words this short are everywhere, so they count only beside one of their neighbours.
_SHORT = 3
# So many words in a row tell a passage, whose speaker's name stands at most so many lines above.
_PHRASE = 3
_LINES_ABOVE = 2
# A subtitle's number and times, which would part the words of two cues.
_CUE = re.compile(r"(?m)^(?:\d+\n)?.*\d --> \d.*$")


class _Document:
    def __init__(self, text: str) -> None:
        text = _CUE.sub(lambda cue: "\n" * cue[0].count("\n"), text)
        lines = re.sub(r"<v ([^>]*)>", r"\1 ", text).split("\n")
        self.words = [(key, number) for number, line in enumerate(lines, 1) for key in keys_of(line)]
        self.starts = defaultdict(list)
        for at, (key, _) in enumerate(self.words):
            self.starts[key].append(at)

    def lines_with(self, keys: list[str]) -> set[int]:
        starts = self.starts[keys[0]] if keys else []
        return {
            self.words[at][1] for at in starts if [key for key, _ in self.words[at : at + len(keys)]] == keys
        }


def stale_lines(source: Source, changes: list[Change]) -> list[Stale]:
    document = _Document(source.text)
    found = {
        (line, change.old or f"{change.before} {change.after}".strip(), _now(change)): None
        for change in changes
        for line in (_old_words if change.field == "words" else _old_speaker)(document, change)
    }
    return [Stale(file=source.name, line=line, old=old, new=new) for line, old, new in sorted(found)]


def _now(change: Change) -> str:
    return change.new if change.old else f"{change.before} {change.new} {change.after}".strip()


def _old_words(document: _Document, change: Change) -> Iterator[int]:
    before, old, after = map(keys_of, (change.before, change.old, change.after))
    if not old:
        phrases = [before + after] if before and after else []
    elif len(old) == 1 and len(old[0]) <= _SHORT and old[0].isalpha() and before + after:
        phrases = [each for each in (before + old, old + after) if each != old]
    else:
        phrases = [old]
    for phrase in phrases:
        yield from document.lines_with(phrase)


def _old_speaker(document: _Document, change: Change) -> Iterator[int]:
    named, words = document.lines_with(keys_of(change.old)), keys_of(change.words)
    for at in range(max(len(words) - _PHRASE, 0) + 1):
        for line in document.lines_with(words[at : at + _PHRASE]):
            yield from sorted(named.intersection(range(line - _LINES_ABOVE, line + 1)))[-1:]
