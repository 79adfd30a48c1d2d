"""All the corrections of one recording, without those that cannot be placed or that disagree."""

from typing import NamedTuple

from attrib.corrections.draft import Draft, Word
from attrib.corrections.editing import Editor
from attrib.corrections.ledger import Change
from attrib.corrections.log import Judgement
from attrib.corrections.wording import NOTHING, UnplacedError
from attrib.sides import Side
from attrib.transcript import Transcript

_OVERLAP = "it overlaps another correction that says otherwise"


class Corrected(NamedTuple):
    transcript: Transcript
    changes: dict[Judgement, list[Change]]
    # With the reason for each.
    refused: dict[Judgement, str]


def correct(transcript: Transcript, wanted: list[Judgement], side: Side, labels: dict[str, str]) -> Corrected:
    """Start again without the refused ones until the rest stand together, so that none is half applied."""
    # The longest first, since a shorter one inside it may then be done.
    wanted = sorted(wanted, key=lambda each: (each.about.kind != "missing", -len(each.correction)))
    refused: dict[Judgement, str] = {}
    while True:
        editor = Editor(Draft(transcript), side, labels)
        changes, failed = _attempt(editor, [each for each in wanted if each not in refused])
        if not failed:
            return Corrected(
                editor.draft.finished() if any(changes.values()) else transcript, changes, refused
            )
        refused |= failed


def _attempt(
    editor: Editor, wanted: list[Judgement]
) -> tuple[dict[Judgement, list[Change]], dict[Judgement, str]]:
    changes: dict[Judgement, list[Change]] = {}
    covered: dict[Judgement, set[Word]] = {}
    failed: dict[Judgement, str] = {}
    for each in wanted:
        try:
            changes[each], covered[each] = editor.correct(each)
        except UnplacedError as error:
            failed[each] = str(error)
    # Each must now find nothing left to do; otherwise a later one undid it.
    for each in changes:
        try:
            if editor.correct(each)[0]:
                failed[each] = "it would change the file again if it were applied again"
        except UnplacedError:
            if each.correction.casefold() != NOTHING:
                failed[each] = _OVERLAP
    for each in list(failed):
        own = covered.get(each) or _alone(editor, each)
        for other, words in covered.items():
            if other != each and _places(words) & _places(own):
                failed[each] = failed[other] = _OVERLAP
    return changes, failed


def _alone(editor: Editor, judged: Judgement) -> set[Word]:
    """The words that a correction would cover if it were the only one."""
    try:
        return editor._replace(draft=Draft(editor.draft.transcript)).correct(judged)[1]
    except UnplacedError:
        return set()


def _places(words: set[Word]) -> set[tuple[int, int, str]]:
    return {(word.row, word.start, word.key) for word in words}
