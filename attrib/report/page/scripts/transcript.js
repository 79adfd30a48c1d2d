// The two sides, turn by turn. A click plays a word, and the transcript follows playback.
import { byId, clock, element, index, listen, rankOf, spoken } from "./dom.js";
import { firstWordInSight, isPlayingWord, walkWords } from "./walking.js";
import { isCounted } from "./words.js";

const TURNS_IN_BLOCK = 20;
const transcript = byId("transcript");
const marks = { current: [], partner: [], picked: [] };
let shownTurns = [];
// The word that the reader is at, and the one that they were at before filtering.
let [readerAt, readerWasAt] = [null, null];
let turnCount = 0;
let revealing = null;
let timed = { words: [], starts: [] };

// A long meeting has tens of thousands of words, so each is copied from a blank of its class.
const blanks = Object.fromEntries(index.classes.map((kind) => {
  const [plain, counted] = [0, 1].map(() => element("span", `word ${kind}`));
  counted.dataset.class = kind;
  return [kind, [plain, counted]];
}));

function wordElement(word) {
  word.element = blanks[word.kind][Number(isCounted(word))].cloneNode();
  word.element.textContent = word.text;
  word.element.word = word;
  return word.element;
}

function sideElement(turn, side) {
  const text = element("p", side ? "heard" : "said");
  text.dir = "auto";
  let label = turn.label;
  for (const word of turn.sides[side]) {
    // A label is shown where it is not the one mapped to this person, and where that one returns.
    if (side && word.speaker !== label) text.append(element("bdi", "label", word.name), " ");
    label = word.speaker;
    if (word.before) text.append(element("span", "aside", word.before));
    text.append(wordElement(word));
    if (word.after) text.append(element("span", "aside", word.after));
    text.append(word.gap);
  }
  return text;
}

export function turnHeading({ person, start }) {
  return element("div", "who", element("bdi", "person", person ?? "System only"), start === null ? "" : element("time", "", clock(start)));
}

function turnElement(turn, { labels, wrongNames }) {
  const who = turnHeading(turn);
  if (labels[turn.label] !== undefined && labels[turn.label] !== turn.person) {
    const wrong = wrongNames.includes(labels[turn.label]);
    who.firstChild.after(element("span", wrong ? "alias wrong" : "alias", wrong ? "! called " : "as ", element("bdi", "", labels[turn.label])));
  }
  return element("div", "turn", who, sideElement(turn, 0), sideElement(turn, 1));
}

export function openTranscript(turns, data) {
  [shownTurns, readerAt, readerWasAt, turnCount] = [[], null, null, turns.length];
  for (const turn of turns) turn.element = turnElement(turn, data);
  const [said, heard] = [0, 1].map((side) => turns.flatMap((turn) => turn.sides[side]));
  const words = (said[0]?.start ?? null) === null ? heard.filter((word) => word.start !== null) : said;
  timed = { words: words.sort((a, b) => a.start - b.start), starts: words.map((word) => word.start) };
}

// Blocks out of sight are not laid out, which keeps a long meeting quick.
export function showTurns(turns) {
  if (shownTurns.length && !(readerAt && isInSight(readerAt.element))) readerAt = firstWordInSight(transcript)?.word;
  if (shownTurns.length === turnCount) readerWasAt = readerAt;
  if (!shownTurns.length) readerAt = readerWasAt;
  // A narrower list is read from its top. A wider one keeps the reader's place.
  const keepsPlace = readerAt && turns.length >= shownTurns.length;
  shownTurns = turns;
  const blocks = [];
  for (let at = 0; at < turns.length; at += TURNS_IN_BLOCK) {
    blocks.push(element("div", "block", ...turns.slice(at, at + TURNS_IN_BLOCK).map((turn) => turn.element)));
  }
  transcript.replaceChildren(...(turns.length ? blocks : [element("p", "empty", "No turn matches.")]));
  transcript.scrollTop = 0;
  revealing = null;
  if (keepsPlace) reveal(readerAt.element);
}

function mark(name, targets) {
  for (const target of marks[name]) target.classList.remove(name);
  marks[name] = targets.filter(Boolean);
  for (const target of marks[name]) target.classList.add(name);
}

function isInSight(target) {
  const [box, frame] = [target.getBoundingClientRect(), transcript.getBoundingClientRect()];
  return box.top >= frame.top && box.bottom <= frame.bottom - 8;
}

function reveal(target, tries = 3) {
  revealing = target;
  if (!target.isConnected || !transcript.clientHeight || isInSight(target)) return;
  const frame = transcript.getBoundingClientRect();
  transcript.scrollTop += target.getBoundingClientRect().top - frame.top - frame.height / 5;
  // Blocks take their true height once they are in sight, which moves the target.
  if (tries) requestAnimationFrame(() => requestAnimationFrame(() => revealing === target && reveal(target, tries - 1)));
}

const wordAt = (time) => timed.words[Math.max(rankOf(timed.starts, time + 1) - 1, 0)];

export function showSpan(from, to, names) {
  const inside = (word) => word.start !== null && word.start >= from - 1 && word.start <= to && names.includes(word.name);
  const turns = shownTurns.filter((turn) => turn.sides.some((side) => side.some(inside)));
  mark("picked", turns.map((turn) => turn.element));
  const first = turns[0] ?? wordAt(from)?.turn;
  if (first) reveal(first.element);
}

function follow(time, scroll) {
  const word = wordAt(time);
  if (!word || (word.element === marks.current[0] && !scroll)) return;
  mark("current", time - word.start < 3000 ? [word.element, word.partner?.element] : []);
  if (scroll || (byId("follow").checked && marks.current.length)) reveal(word.element);
}

// Right-to-left text would otherwise carry off the punctuation and numbers beside it.
const isolated = (text) => `\u2068${text}\u2069`;

function describe(word) {
  const line = (each) => `${isolated(each.name)}: “${isolated(each.text)}”${each.start === null ? "" : ` at ${clock(each.start, 2)}`}`;
  const pair = [word, word.partner].filter(Boolean).sort((a, b) => a.side - b.side);
  return [spoken(word.kind), ...pair.map((each) => `${each.side ? "System" : "Reference"}, ${line(each)}`)].join("\n");
}

function point(event) {
  const word = event.target.word;
  if (word) event.target.title = describe(word);
  mark("partner", [word?.partner?.element]);
}

walkWords(transcript, reveal);
transcript.addEventListener("focusin", ({ target }) => (readerAt = target.word ?? readerAt));
transcript.addEventListener("mouseover", point);
transcript.addEventListener("focusin", point);
listen("time", (time) => follow(time, false));
listen("seek", (time) => isPlayingWord || follow(time, true));
