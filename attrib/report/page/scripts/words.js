// A recording's word columns as turns of linked words.
import { index } from "./dom.js";

// Some columns hold the steps from each value to the next.
export function summed(steps) {
  let total = 0;
  return steps?.map((step) => (total += step));
}

function sideWords(columns, side, names) {
  const [starts, turns] = [columns.start, columns.turn].map(summed);
  const joined = new Set(columns.joined);
  return (columns.text ? columns.text.split(" ") : []).map((text, at) => ({
    text,
    // Unscored text on either side, and what parts the word from the next.
    before: columns.before[at] ? `${columns.before[at]} ` : "",
    after: columns.after[at] ? ` ${columns.after[at]}` : "",
    gap: joined.has(at) ? "" : " ",
    order: at,
    side,
    speaker: columns.speaker[at],
    name: names[columns.speaker[at]],
    kind: index.classes[columns.class[at]],
    region: columns.region && index.regions[columns.region[at]],
    start: starts ? starts[at] : null,
    measured: columns.measured[at] === "1",
    turn: turns[at],
    partner: null,
  }));
}

export function makeTurns({ words, people, labels }) {
  if (!words) return [];
  const sides = [people, labels].map((names, side) => sideWords(words.sides[side], side, names));
  summed(words.partner).forEach((theirs, mine) => {
    if (theirs < 0) return;
    sides[0][mine].partner = sides[1][theirs];
    sides[1][theirs].partner = sides[0][mine];
  });
  const turns = [];
  for (const word of sides.flat()) {
    word.turn = turns[word.turn] ??= { sides: [[], []] };
    word.turn.sides[word.side].push(word);
  }
  let reached = null;
  for (const turn of turns) {
    const [said, heard] = turn.sides.map((side) => side[0]);
    turn.person = said?.name ?? null;
    turn.label = said ? words.mapping[said.speaker] : -1;
    turn.start = reached = said?.start ?? heard?.start ?? reached;
  }
  return turns;
}

// A pair is counted once, on the reference's side.
export const isCounted = (word) => word.side === 0 || !word.partner;
