"""Finding a quote's words in a file, and telling which side that file is."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

from attrib.corrections.draft import Draft, Word
from attrib.corrections.log import About, Judgement
from attrib.corrections.wording import UnplacedError, keys_of
from attrib.metrics.terms import KINDS
from attrib.sides import Side
from attrib.spans import SECOND, ticks

# How far from a finding its words may lie: tcpWER's usual collar.
_DRIFT = 5 * SECOND
# A hypothesis is quoted without the words that it added, which come a few at a time.
_MOST_SKIPPED = 2
# A slow speaker's time for one word.
WORD_TIME = SECOND // 2


def span_of(about: About) -> tuple[int, int]:
    start = ticks(about.time or 0)
    return start, start if about.end is None else ticks(about.end)


def quote_of(about: About, side: Side) -> str:
    if side is Side.REFERENCE:
        return about.reference
    # Beside a missing passage stands what others said meanwhile, which is not to be corrected.
    return "" if about.kind == "missing" else about.hypothesis


def near(draft: Draft, about: About, reach: int) -> list[Word]:
    """The words whose rows come within reach of a finding."""
    words = [word for word in draft.words if word.key]
    if about.time is None or not draft.timed:
        return words
    start, end = span_of(about)
    rows = {
        row for row, (first, last) in enumerate(draft.spans) if first <= end + reach and start - reach <= last
    }
    return [word for word in words if word.row in rows]


def places(draft: Draft, about: About, keys: list[str], side: Side) -> list[list[Word]]:
    """The nearest runs of words with these keys. Several are equally near."""
    if not keys:
        return []
    words = near(draft, about, _DRIFT + WORD_TIME * len(keys))
    streams = defaultdict(list)
    for word in words:
        streams[word.speaker].append(word)
    # A quote of several speakers is in order of time, or a speaker at a time.
    by_time = sorted(words, key=lambda word: word.start + word.end)
    start, end = span_of(about)
    during = [word for word in words if 2 * start <= word.start + word.end <= 2 * end]
    orders = [*streams.values(), words, by_time, sorted(during, key=lambda word: word.speaker)]
    found = _runs(orders, keys, 0)
    if not found and side is Side.HYPOTHESIS:
        found = _runs(streams.values(), keys, _MOST_SKIPPED)
    named = about.speakers if side is Side.REFERENCE else about.labels
    ranks = {run: (distance(draft, about, list(run)), run[0].speaker not in named) for run in found}
    best = min(ranks.values(), default=None)
    return [list(run) for run, rank in ranks.items() if rank == best and rank[0] <= _DRIFT]


def _runs(orders: Iterable[list[Word]], keys: list[str], skip: int) -> list[tuple[Word, ...]]:
    """Words with these keys, and at most `skip` others between any two."""
    found = []
    for words in orders:
        has = [word.key for word in words]
        for run in ([at] for at, key in enumerate(has) if key == keys[0]):
            for key in keys[1:]:
                if key not in has[run[-1] + 1 : run[-1] + skip + 2]:
                    break
                run.append(has.index(key, run[-1] + 1))
            else:
                found.append(tuple(words[at] for at in run))
    return found


def distance(draft: Draft, about: About, run: list[Word]) -> int:
    """The time between some words' rows and the middle of a finding."""
    if about.time is None or not draft.timed:
        return 0
    start, end = span_of(about)
    first, last = draft.spans[run[0].row][0], draft.spans[run[-1].row][1]
    # A quote that was cut lies at the start of a long finding.
    moment = start if about.reference.endswith("…") else (start + end) // 2
    return max(first - moment, moment - last, 0)


def the_place(found: list[list[Word]]) -> list[Word]:
    if not found:
        raise UnplacedError("the quote is not in the file at that place")
    if len(found) > 1:
        raise UnplacedError(f"the quote fits {len(found)} places")
    return found[0]


def side_of(drafts: Mapping[str, Draft], judged: Iterable[Judgement]) -> Side:
    """By whose speakers the file has, or else by whose quotes."""
    by_name = by_quote = 0
    for about in (each.about for each in judged if each.about.recording in drafts):
        draft = drafts[about.recording]
        names = set(draft.transcript.speakers)
        by_name += bool(set(about.labels) - names) - bool(set(about.speakers) - names)
        for side, vote in zip(Side, (1, -1), strict=True):
            keys = keys_of(quote_of(about, side))
            by_quote += vote * (not keys or bool(places(draft, about, keys, side)))
    return Side.REFERENCE if (by_name or by_quote) >= 0 else Side.HYPOTHESIS


def labels_of(draft: Draft, judged: Iterable[Judgement]) -> dict[str, str]:
    """Each person's label in a hypothesis, where most words quoted around their terms have one."""
    seen: Counter[tuple[str, str]] = Counter()
    for each in judged:
        about = each.about
        if about.kind in KINDS and len(about.speakers) == 1 and not about.detail.endswith("wrong speaker"):
            for text in (about.hypothesis, each.correction):
                for run in places(draft, about, keys_of(text), Side.HYPOTHESIS):
                    seen.update((about.speakers[0], word.speaker) for word in run)
    told: dict[str, str] = {}
    for (person, label), count in seen.most_common():
        if label not in told.values() and 2 * count > sum(n for (who, _), n in seen.items() if who == person):
            told[person] = label
    # Someone whose name is on another's words has changed places with them.
    return {label: person for person, label in told.items() if person in draft.transcript.speakers} | told
