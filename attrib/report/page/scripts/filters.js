// Search, and filters by class, speaker and region. A turn is shown if one of its words passes them all.
import { byId, counted, element, fillSelect, grouped, index, spoken } from "./dom.js";
import { isSearchable, passagesOf, wordsMatching } from "./search.js";
import { showTurns } from "./transcript.js";
import { isCounted } from "./words.js";

const [search, speakerFilter, regionFilter] = ["search", "filter-speaker", "filter-region"].map(byId);
const chosenClasses = new Set();
let allTurns = [];
let hits = [];
let passages = null;

function classButton(kind, count) {
  const button = element("button", "chip", element("span", `sample ${kind}`, spoken(kind)), " ", element("b", "", grouped(count)));
  Object.assign(button, { value: kind, disabled: !count, ariaPressed: "false" });
  button.addEventListener("click", () => {
    if (!chosenClasses.delete(kind)) chosenClasses.add(kind);
    applyFilters();
  });
  return button;
}

export function openFilters(turns, { people, labels, words }) {
  allTurns = turns;
  passages = null;
  const counts = Object.fromEntries(index.classes.map((kind) => [kind, 0]));
  for (const turn of turns) for (const word of turn.sides.flat()) counts[word.kind] += isCounted(word);
  byId("filter-class").replaceChildren(...index.classes.map((kind) => classButton(kind, counts[kind])));
  const speakers = [people, labels].flatMap((names, side) => {
    return names.map((name, at) => [`${side} ${at}`, side ? `System's ${name}` : name]);
  });
  fillSelect(speakerFilter, [["", "All speakers"], ...speakers]);
  const regions = { silence: "In silence", single: "One speaker", overlap: "In overlap" };
  fillSelect(regionFilter, [["", "All regions"], ...Object.entries(regions)]);
  regionFilter.hidden = !words?.sides[0].region;
  clearFilters(true);
}

const isFiltering = () => Boolean(search.value || speakerFilter.value || regionFilter.value || chosenClasses.size);

export function clearFilters(always = false) {
  if (!always && !isFiltering()) return;
  search.value = speakerFilter.value = regionFilter.value = "";
  chosenClasses.clear();
  applyFilters();
}

function passes(word) {
  const isSpeaker = (each) => each && `${each.side} ${each.speaker}` === speakerFilter.value;
  const owner = isCounted(word) ? word : word.partner;
  return (
    (!chosenClasses.size || chosenClasses.has(word.kind)) &&
    (!regionFilter.value || owner.region === regionFilter.value) &&
    (!speakerFilter.value || isSpeaker(word) || isSpeaker(word.partner))
  );
}

function applyFilters() {
  for (const button of byId("filter-class").children) button.ariaPressed = String(chosenClasses.has(button.value));
  for (const word of hits) word.element.classList.remove("hit");
  hits = [];
  const found = isSearchable(search.value) && wordsMatching((passages ??= passagesOf(allTurns)), search.value);
  const passing = (turn) => {
    const words = turn.sides.flat().filter((word) => (!found || found.has(word)) && passes(word));
    if (found) hits.push(...words);
    return words.length;
  };
  const turns = isFiltering() ? allTurns.filter(passing) : allTurns;
  for (const word of hits) word.element.classList.add("hit");
  byId("shown").value = (isFiltering() ? `${grouped(turns.length)} of ` : "") + counted(allTurns.length, "turn");
  showTurns(turns);
}

for (const control of [search, speakerFilter, regionFilter]) control.addEventListener("input", applyFilters);
