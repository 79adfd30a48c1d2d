// Two systems beside the reference, in the turns where they differ. Only pages with several systems have this.
import { byId, counted, element, fillSelect, grouped, index, listen, readData } from "./dom.js";
import { turnHeading } from "./transcript.js";
import { walkWords } from "./walking.js";
import { makeTurns } from "./words.js";

const [compared, rivalChoice] = ["compared", "choose-rival"].map(byId);
let openSystem = null;
let isCompared = false;

const bare = (word) => word.text.toLowerCase().replace(/^\p{P}+|\p{P}+$/gu, "");

// Tells the repeats of a name apart.
function numbering() {
  const seen = new Map();
  return (name) => `${seen.set(name, (seen.get(name) ?? 0) + 1).get(name)} ${name}`;
}

// A name for each turn that is the same for every system. Words that only a system has are named after the turn before.
function placedTurns(data) {
  const number = numbering();
  let place = "";
  return makeTurns(data).map((turn) => {
    if (turn.person === null) return { turn, place: `after ${place}` };
    place = number(`${turn.sides[0][0].start} ${turn.person}`);
    return { turn, place };
  });
}

function comparedRows(pair) {
  const placed = pair.map(placedTurns);
  const places = placed.map((turns) => new Set(turns.map(({ place }) => place)));
  const rows = new Map();
  placed.forEach((turns, system) => {
    const latest = new Map();
    let order = -1;
    for (const { turn, place } of turns) {
      // Where the reference has alternatives, its turns may be cut differently for each system.
      const stray = turn.person !== null && !places[1 - system].has(place);
      const key = stray ? (latest.get(turn.person) ?? `first ${turn.person}`) : place;
      latest.set(turn.person, key);
      if (!rows.has(key)) rows.set(key, { turn, order: system ? order + 0.5 : rows.size, said: [[], []], heard: [[], []] });
      const row = rows.get(key);
      if (!stray) order = row.order;
      row.said[system].push(...turn.sides[0]);
      row.heard[system].push(...turn.sides[1]);
    }
  });
  return [...rows.values()].sort((a, b) => a.order - b.order);
}

// Words by their text and its repeats, since the reference's alternatives shift their places from one system to the next.
function byText(words) {
  const number = numbering();
  return new Map(words.map((word) => [number(bare(word)), word]));
}

// What a system made of a word. Its own labels, case and punctuation are no difference.
function outcome(word, { mapping }) {
  if (!word || word.kind === "correct") return "";
  if (word.kind === "wrong_speaker") return `given to ${mapping.indexOf(word.partner.speaker)}`;
  return word.kind === "misrecognized" ? `heard as ${bare(word.partner)}` : word.kind;
}

// The words of the mistakes that only one of the two systems made.
function differingWords(row, pair) {
  const spare = row.heard.map((words) => words.filter((word) => !word.partner));
  const differing = [row.said, spare].flatMap((sides) => {
    const [mine, theirs] = sides.map(byText);
    return [...mine.keys(), ...theirs.keys()]
      .map((key) => [mine.get(key), theirs.get(key)])
      .filter(([a, b]) => outcome(a, pair[0].words) !== outcome(b, pair[1].words));
  });
  return new Set(differing.flat().filter(Boolean).flatMap((word) => [word, word.partner]));
}

function comparedCell(words, title, differing) {
  const cell = element("p");
  [cell.dir, cell.dataset.side] = ["auto", title];
  words.forEach((word, at) => {
    if (word.side && word.name !== words[at - 1]?.name) cell.append(element("bdi", "label", word.name), " ");
    const shown = element("span", `word ${word.side ? word.kind : ""}${differing.has(word) ? " differs" : ""}`, word.text);
    shown.word = word;
    cell.append(word.before, shown, word.after, words[at + 1]?.order === word.order + 1 ? word.gap : " ");
  });
  return cell;
}

function showComparison() {
  if (isCompared || !openSystem?.words || !compared.checkVisibility()) return;
  const pair = [openSystem, readData(`data-${rivalChoice.value}-${byId("choose-recording").selectedIndex - 1}`)];
  const titles = ["Reference", index.systems[byId("choose-system").selectedIndex], index.systems[rivalChoice.value]];
  const rows = pair[1].words ? comparedRows(pair) : [];
  const shown = rows.flatMap((row) => {
    const differing = differingWords(row, pair);
    if (!differing.size) return [];
    return element("div", "turn", turnHeading(row.turn), ...[row.said[0], ...row.heard].map((words, at) => comparedCell(words, titles[at], differing)));
  });
  byId("compared-heading").replaceChildren(...["", ...titles].map((title) => element("span", "", title)));
  compared.replaceChildren(...shown);
  byId("compared-count").textContent = pair[1].words
    ? `They differ in ${grouped(shown.length)} of ${counted(rows.length, "turn")}, at the shaded words.`
    : `${titles[2]} has no words to compare.`;
  compared.scrollTop = 0;
  isCompared = true;
}

listen("recording", (data) => {
  document.querySelector("[data-open=compare]").hidden = !data.words;
  const chosen = rivalChoice.value;
  const rivals = index.systems.map((name, at) => [String(at), name]).toSpliced(byId("choose-system").selectedIndex, 1);
  fillSelect(rivalChoice, rivals);
  if (rivals.some(([value]) => value === chosen)) rivalChoice.value = chosen;
  [openSystem, isCompared] = [data, false];
  showComparison();
});
// The other system is read only once the pane is in sight, so a recording opens no slower.
new MutationObserver(showComparison).observe(byId("recording"), { attributeFilter: ["data-view", "hidden"] });
rivalChoice.addEventListener("change", () => {
  isCompared = false;
  showComparison();
});
walkWords(compared, (word) => word.scrollIntoView({ block: "nearest" }));
