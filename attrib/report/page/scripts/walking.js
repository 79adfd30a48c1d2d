// Going through a scrolling list of turns by click or key: Left and Right by word, Up and Down by turn, Enter to play.
import { play } from "./player.js";

const SIDES = ["reference's", "system's"];
// While this holds, the word is in sight already, and a far-off time must not scroll it away.
export let isPlayingWord = false;

function playWord(chosen, fromOtherSide) {
  const choices = fromOtherSide ? [chosen.partner, chosen] : [chosen, chosen.partner];
  const word = choices.find((each) => each && each.start !== null);
  if (!word) return;
  isPlayingWord = true;
  play(word.start, `“${word.text}” from the ${SIDES[word.side]} ${word.measured ? "" : "estimated "}time,`);
  isPlayingWord = false;
}

export function firstWordInSight(frame) {
  const top = frame.getBoundingClientRect().top;
  let part = frame;
  // A level at a time, since measuring a turn that is out of sight would lay it out.
  while (part && !part.matches(".turn")) part = [...part.children].find((each) => each.getBoundingClientRect().bottom > top);
  return part?.querySelector(".word");
}

function neighbour(frame, word, key) {
  const step = key === "ArrowLeft" || key === "ArrowUp" ? -1 : 1;
  const [turn, turns] = [word.closest(".turn"), [...frame.querySelectorAll(".turn")]];
  const wordsOf = (part) => [...(part?.querySelectorAll(".word") ?? [])];
  const [own, beside] = [wordsOf(turn), turns[turns.indexOf(turn) + step]];
  if (key === "ArrowLeft" || key === "ArrowRight") return own[own.indexOf(word) + step] ?? wordsOf(beside).at(step < 0 ? -1 : 0);
  const column = [...turn.children].indexOf(word.parentElement);
  return wordsOf(beside?.children[column])[0] ?? wordsOf(beside)[0];
}

function focusWord(word) {
  word.tabIndex = -1;
  word.focus({ preventScroll: true });
}

// Each word's element has its `word`. `bringIntoSight` gets an element that a key has led to.
export function walkWords(frame, bringIntoSight) {
  frame.addEventListener("click", ({ target, shiftKey }) => {
    if (!target.word) return;
    focusWord(target);
    playWord(target.word, shiftKey);
  });
  frame.addEventListener("keydown", (event) => {
    const { target, key } = event;
    if (key === "Enter" && target.word) playWord(target.word, event.shiftKey);
    if (!key.startsWith("Arrow") || event.altKey) return;
    event.preventDefault();
    const next = target.word ? neighbour(frame, target, key) : firstWordInSight(frame);
    if (!next) return;
    focusWord(next);
    bringIntoSight(next);
  });
}
