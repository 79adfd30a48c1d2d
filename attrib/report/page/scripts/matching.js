// Which finding a log's entry is about. It goes by the place in the reference, which outlasts a new scoring.
import { index, readData } from "./dom.js";
import { digest } from "./events.js";

const DESCRIBED = ["system", "recording", "kind", "time", "end", "word", "speakers", "labels", "reference", "hypothesis", "detail", "owners", "twin"];
// Seconds by which an edge may move: more than rounding or a frame or two, and less than a word.
const EDGE_SLACK = 0.05;
// Two spans, or two quotes, that share this much are the same one.
const LEAST_SHARED = 0.5;

// Where the label is the error, it is named by the person that it stands for, since labels get renumbered.
function ownersOf({ kind, labels, given_to }, data) {
  const ownerOf = (label) => data.people[data.activity.mapping.indexOf(data.labels.indexOf(label))];
  const names = kind === "false_alarm" ? labels.map(ownerOf) : given_to;
  return data.people.filter((person) => names.includes(person)).sort();
}

export function findingsOf(data, system) {
  const seen = new Map();
  return data.findings.map((finding, number) => {
    // `twin` tells apart findings that are otherwise at one place.
    const place = JSON.stringify([finding.kind, finding.time, finding.word, finding.speakers, finding.reference]);
    seen.set(place, (seen.get(place) ?? -1) + 1);
    return { ...finding, system, number, owners: ownersOf(finding, data), twin: seen.get(place) };
  });
}

export function aboutFinding(finding) {
  const about = Object.fromEntries(DESCRIBED.map((name) => [name, finding[name]]));
  return { ...about, key: digest(about) };
}

function sharedTime(about, finding) {
  const ends = [about.end ?? finding.end, finding.end];
  const both = Math.min(...ends) - Math.max(about.time, finding.time);
  const either = Math.max(...ends) - Math.min(about.time, finding.time);
  return (both + 2 * EDGE_SLACK) / (either + 2 * EDGE_SLACK);
}

function sharedWords(...quotes) {
  const [a, b] = quotes.map((quote) => new Set(quote.split(" ")));
  return [...a].filter((word) => b.has(word)).length / Math.max(a.size, b.size);
}

// From 0 to 1. An entry of version 1 has only a start and quotes.
function sharedPlace(about, finding) {
  const both = (name) => Number.isFinite(about[name]) && Number.isFinite(finding[name]);
  const sameQuote = about.reference === finding.reference;
  if (both("word") && about.word === finding.word && sameQuote && about.reference) return 1;
  if (both("end")) return sharedTime(about, finding);
  if (both("time")) return Math.abs(about.time - finding.time) <= EDGE_SLACK ? sharedWords(about.reference, finding.reference) : 0;
  return Number(both("word") ? about.word === finding.word : sameQuote && (about.twin ?? 0) === finding.twin);
}

// 0 for another finding; more for a better match.
function likeness(about, finding) {
  if (about.kind !== finding.kind) return 0;
  const place = sharedPlace(about, finding);
  if (place < LEAST_SHARED) return 0;
  const heard = sharedWords(about.hypothesis, finding.hypothesis);
  // A system that the page lacks may be this one renamed, if it made the same error.
  const sameSystem = about.system === finding.system || (!index.systems.includes(about.system) && heard >= LEAST_SHARED);
  const samePeople = !about.speakers.length || !finding.speakers.length || about.speakers.some((name) => finding.speakers.includes(name));
  const sameOwners = String(about.owners ?? finding.owners) === String(finding.owners);
  if (!sameSystem || !samePeople || !sameOwners) return 0;
  return place + heard + (about.detail === finding.detail) + (about.twin === finding.twin);
}

export function bestMatch(about, findings) {
  let [best, most] = [null, 0];
  for (const finding of findings) {
    const score = likeness(about, finding);
    if (score > most) [best, most] = [finding, score];
  }
  return best;
}

// An entry is the events that share a key. It is about the finding as that was last judged.
export function entriesOf(log) {
  const judgements = log.filter((event) => event.field !== "seconds");
  const byKey = Map.groupBy(judgements, (event) => event.about.key);
  return [...byKey.values()].map((history) => ({ about: history.at(-1).about, history }));
}

export function countUnmatched(entries) {
  let count = 0;
  for (const [recording, its] of Map.groupBy(entries, (entry) => entry.about.recording)) {
    const at = index.recordings.indexOf(recording);
    const all = at < 0 ? [] : index.systems.flatMap((name, system) => findingsOf(readData(`data-${system}-${at}`), name));
    count += its.filter((entry) => !bestMatch(entry.about, all)).length;
  }
  return count;
}
