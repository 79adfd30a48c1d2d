"""IBM Watson: words as [word, start, end], and their speakers in a list apart."""

from typing import Any

from attrib.formats.parsing.records import Records
from attrib.formats.parsing.rows import NO_ROWS, Document, by_level
from attrib.formats.parsing.source import Source
from attrib.formats.services.common import beside, read_items

# Watson marks a hesitation with this, and it is no word.
_HESITATION = "%HESITATION"


def recognises(reply: dict[str, Any]) -> bool:
    results = reply.get("results")
    first = results[0] if isinstance(results, list) and results and isinstance(results[0], dict) else {}
    return {"final", "alternatives"} <= first.keys() or ("resultindex" in reply and isinstance(results, list))


def read(source: Source, value: dict[str, Any]) -> Document:
    reply = Records(source, [value])
    results, labels = reply.inside("results"), reply.inside("speakerlabels")
    best = results.where(each.get("final", True) for each in results.items).best("alternatives")
    timed = _tuples(best, "timestamps", 3)
    if not timed:
        texts = [str(text or "").replace(_HESITATION, "") for text in best.get("transcript")]
        return by_level("Watson", read_items(source, {"text": texts}).rows)
    word, start, end = map(list, zip(*timed, strict=True))
    # A later label for a word corrects an earlier one.
    label_at = dict(zip(map(str, labels.get("from")), labels.items, strict=True))
    own = Records(source, [label_at.get(str(time), {}) for time in start])
    fields = {"word": word, "start": start, "end": end, "speaker": own.get("speaker")}
    fields["speaker_confidence"] = own.get("confidence")
    if len(sure := _tuples(best, "wordconfidence", 2)) == len(timed):
        fields["confidence"] = [confidence for _, confidence in sure]
    words = read_items(source, fields).rows
    if _HESITATION in word:
        source.notices.append(f"Watson's {_HESITATION} marks are no words, and were left out")
    return beside("Watson", NO_ROWS, words.take(words.text != _HESITATION))


def _tuples(best: Records, name: str, size: int) -> list[list[Any]]:
    items = [item for each in best.get(name) if isinstance(each, list) for item in each]
    if not all(isinstance(item, list) and len(item) == size for item in items):
        raise best.source.failure(f"its {name} are not as Watson writes them; save the reply unchanged")
    return items
