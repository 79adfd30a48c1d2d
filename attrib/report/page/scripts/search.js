// Finding a phrase. It may run over several turns of one speaker, but has to begin where a word does.
import { rankOf } from "./dom.js";

// A literal of Unicode classes would be worked out whenever the page opens. These wait for the first search.
function lazyPattern({ raw: [source] }) {
  let pattern = null;
  return () => (pattern ??= new RegExp(source, "gu"));
}

// Each of these is a word by itself: a sign, or a letter of a script that has no spaces.
const standsAlone = lazyPattern`[\p{S}&%\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Thai}\p{sc=Laoo}\p{sc=Khmr}\p{sc=Mymr}]\p{M}*`;
// Writers often leave these marks out. Those of other scripts are vowels, or make another letter.
const accents = lazyPattern`(?<=[\p{sc=Latn}\p{sc=Grek}\p{sc=Arab}\p{sc=Hebr}])\p{M}+`;
const silent = lazyPattern`['’_\p{Cf}]|(?<=\d),(?=\d{3}(?!\d))`;
const betweenWords = lazyPattern`(?:(?!(?<=\d)[.,]\d)[^\p{L}\p{N}\p{M}\p{S}&%])+`;

function folded(text) {
  const plain = text.normalize("NFKD").toLowerCase().replaceAll("ς", "σ").replace(accents(), "").replace(silent(), "");
  return plain.replace(standsAlone(), " $& ").replace(betweenWords(), " ");
}

// Words as one folded text, with the place where each begins.
function passage(words) {
  const [parts, starts] = [[" "], []];
  let length = 1;
  for (const word of words) {
    word.folded ??= folded(word.before + word.text + word.after + word.gap);
    const part = parts.at(-1).endsWith(" ") ? word.folded.trimStart() : word.folded;
    starts.push(length);
    length += part.length;
    if (part) parts.push(part);
  }
  return { words, starts, text: parts.join("") };
}

// Each person's turns on either side, and each label's words, which may lie in several people's turns.
export function passagesOf(turns) {
  const people = [...Map.groupBy(turns, (turn) => turn.person).values()];
  const columns = people.flatMap((own) => [0, 1].map((side) => own.flatMap((turn) => turn.sides[side])));
  const heard = turns.flatMap((turn) => turn.sides[1]).sort((a, b) => a.order - b.order);
  return [...columns, ...Map.groupBy(heard, (word) => word.speaker).values()].map(passage);
}

export function wordsMatching(passages, phrase) {
  const [query, found] = [` ${folded(phrase).trim()}`, new Set()];
  for (const { words, starts, text } of passages) {
    for (let at = text.indexOf(query); at >= 0; at = text.indexOf(query, at + 1)) {
      const [first, last] = [at + 1, at + query.length - 1].map((place) => rankOf(starts, place));
      for (const word of words.slice(first - 1, last)) found.add(word);
    }
  }
  return found;
}

export const isSearchable = (phrase) => Boolean(phrase && folded(phrase).trim());
