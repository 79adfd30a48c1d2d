"""Making one correction in a draft."""

import re
from itertools import groupby
from operator import attrgetter
from typing import Any, NamedTuple

from attrib.corrections.draft import Draft, Word, share_time, written
from attrib.corrections.ledger import Change
from attrib.corrections.log import About, Judgement
from attrib.corrections.placing import WORD_TIME, distance, near, places, quote_of, span_of, the_place
from attrib.corrections.wording import GAP, NOTHING, Edit, UnplacedError, keys_of, reword
from attrib.sides import Side
from attrib.spans import SECOND
from attrib.text.basic import join_words
from attrib.text.labels import is_name

_CLOSING_MARKS = re.compile(r"[.,;:!?。，、！？”\")]*$")


class Editor(NamedTuple):
    draft: Draft
    side: Side
    # By person, where the file knows them by another label.
    labels: dict[str, str]

    def correct(self, judged: Judgement) -> tuple[list[Change], set[Word]]:
        """Returns the changes, and the words that the correction speaks for."""
        about, draft = judged.about, self.draft
        if draft.transcript.text is None or not (judged.correction or about.reference or about.hypothesis):
            return self._correct_turns(judged), set()
        text = quote_of(about, self.side)
        quote = keys_of(text)
        if judged.correction.casefold() == NOTHING and GAP.search(text):
            raise UnplacedError("the quote is not whole, so it is unclear what to remove")
        wording = reword(quote, judged.correction)
        if not quote:
            return self._add_passage(judged, [word for edit in wording.edits for word in edit.new]), set()
        old, new = (places(draft, about, keys, self.side) for keys in (quote, wording.result))
        changes = []
        if new and (not old or self._is_done(about, old[0], new[0])):
            covered = the_place(new)[wording.kept]
        else:
            run = the_place(old)
            covered = run[wording.covered.start : wording.covered.stop]
            for edit in wording.edits:
                anchor = run[max(edit.start - 1, 0)].speaker
                if edit.stop > edit.start or not (
                    GAP.search(text) and self._is_there(judged, edit.new, anchor)
                ):
                    changes.append(self._edit(judged, run, edit))
                    covered += edit.new
        return changes + self._hand_over(judged, covered), set(covered)

    def _is_done(self, about: About, old: list[Word], new: list[Word]) -> bool:
        """With both wordings about, whether the corrected one is the finding's."""
        if set(old) & set(new):
            return len(new) >= len(old)
        away = distance(self.draft, about, old) - distance(self.draft, about, new)
        if not away:
            raise UnplacedError("the quote fits 2 places, of which one is corrected")
        return away > 0

    def _label(self, judged: Judgement) -> str | None:
        if is_name(judged.speaker) and judged.speaker in self.draft.transcript.speakers:
            return judged.speaker
        people = (
            [judged.speaker] if judged.speaker else judged.about.speakers or self.draft.transcript.speakers
        )
        return self.labels.get(people[0], people[0]) if len(people) == 1 else None

    def _is_there(self, judged: Judgement, new: list[Word], speaker: str) -> bool:
        """Whether missed words are there by now, perhaps among words said at the same time."""
        words = near(self.draft, judged.about, WORD_TIME * (len(new) - 1))
        keys = (word.key for word in words if word.speaker in (speaker, self._label(judged)))
        return all(word.key in keys for word in new)

    def _add_passage(self, judged: Judgement, new: list[Word]) -> list[Change]:
        about, draft, label = judged.about, self.draft, self._label(judged)
        if not judged.correction:
            raise UnplacedError("the file has no words there to give to a speaker")
        if label is None:
            raise UnplacedError("it is unclear who said it; give a speaker")
        if about.time is None or about.end is None or not draft.timed:
            raise UnplacedError("there are neither words nor times to place it by")
        if self._is_there(judged, new, label):
            return []
        start, end = span_of(about)
        for word in new:
            word.speaker = label
        draft.add_rows(new, start, end)
        draft.words += new
        draft.words.sort(key=lambda word: draft.spans[word.row][0])
        return [_change(judged, start, field="words", old="", new=written(new))]

    def _edit(self, judged: Judgement, run: list[Word], edit: Edit) -> Change:
        draft, old, new = self.draft, run[edit.start : edit.stop], edit.new
        before, after = run[: edit.start][-1:], run[edit.stop :][:1]
        if old and new and not _closing_marks(new[-1]):
            new[-1].text += _closing_marks(old[-1])
        if old and new and old[0].text.istitle() and len(old[0].key) > 1 and new[0].text.islower():
            new[0].text = new[0].text.capitalize()
        anchor = (old or before or after)[0]
        at = draft.words.index(anchor) + bool(before and not old)
        if old:
            self._take_places(old, new)
        else:
            self._fit_between(before, new, after)
        if new and (old or before):
            unspaced = " " not in join_words([anchor.key, new[0].key])
            new[0].glued = old[0].glued if old else unspaced
        draft.words[at:at] = new
        for word in old:
            draft.words.remove(word)
        return _change(
            judged,
            (old or new)[0].start if draft.timed else None,
            field="words",
            old=written(old),
            new=written(new),
            before=written(before),
            after=written(after),
        )

    def _take_places(self, old: list[Word], new: list[Word]) -> None:
        """Word for word if there are as many; or else the new words share the old ones' time."""
        draft = self.draft
        for word, replaced in zip(new, old if len(old) == len(new) else old[:1] * len(new), strict=True):
            word.speaker, word.row, word.start, word.end = attrgetter("speaker", "row", "start", "end")(
                replaced
            )
        if len(old) == len(new):
            return
        for word in filter(draft.is_row, old):
            draft.hand_over(word.start, word.end, word.speaker, None)
        if new and draft.is_row(old[0]):
            draft.add_rows(new, old[0].start, max(word.end for word in old))

    def _fit_between(self, before: list[Word], new: list[Word], after: list[Word]) -> None:
        """New words join their neighbour's segment, or take the pause beside a timed word."""
        anchor = (before or after)[0]
        for word in new:
            word.speaker, word.row = anchor.speaker, anchor.row
        moment = anchor.end if before else anchor.start
        if not self.draft.is_row(anchor):
            return share_time(new, moment, moment)
        own = [word for word in self.draft.words if word.speaker == anchor.speaker and word is not anchor]
        room = WORD_TIME * len(new)
        if before:
            later = [word.start for word in own if word.start >= anchor.start]
            end = min([moment + room, *later])
            return self.draft.add_rows(new, min(moment, end), end)
        earlier = [word.end for word in own if word.start < anchor.start]
        return self.draft.add_rows(new, min(max([moment - room, 0, *earlier]), moment), moment)

    def _hand_over(self, judged: Judgement, covered: list[Word]) -> list[Change]:
        label, changes, wanted = self._label(judged), [], set(covered)
        if not (judged.speaker and label):
            return []
        for old, group in groupby(
            [word for word in self.draft.words if word in wanted], attrgetter("speaker")
        ):
            run = list(group)
            if old != label:
                self.draft.hand_over(run[0].start, run[-1].end, old, label)
                for word in run:
                    word.speaker = label
                start = run[0].start if self.draft.timed else None
                changes.append(
                    _change(judged, start, field="speaker", old=old, new=label, words=written(run))
                )
        return changes

    def _correct_turns(self, judged: Judgement) -> list[Change]:
        about, label = judged.about, self._label(judged)
        if not judged.speaker or label is None or self.draft.lines:
            raise UnplacedError("only one of the file and the finding has words")
        start, end = span_of(about)
        talking = {
            turn.speaker
            for turn in self.draft.segments
            if (turn.start or 0) < end and start < (turn.end or 0)
        }
        named = set(about.speakers if self.side is Side.REFERENCE else about.labels)
        if len(named) != 1 or not talking & (named | {label}):
            raise UnplacedError("the finding is not about one speaker's turns in this file")
        [old] = named
        if old == label or old not in talking:
            return []
        self.draft.hand_over(start, end, old, label)
        return [_change(judged, start, field="speaker", old=old, new=label)]


def _closing_marks(word: Word) -> str:
    marks: str = _CLOSING_MARKS.findall(word.text)[0]
    return marks


def _change(judged: Judgement, start: int | None, **fields: Any) -> Change:
    about = judged.about
    return Change(
        recording=about.recording,
        time=None if start is None else start / SECOND,
        system=about.system,
        reviewer=judged.reviewer,
        reason=judged.note or f"{about.kind}: {about.detail}",
        **fields,
    )
