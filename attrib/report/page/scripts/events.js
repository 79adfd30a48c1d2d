// The events of a review log, and how a log of either version is read. docs/review-log.md has the format.

export const LOG_VERSION = 2;
const JUDGED_FIELDS = ["status", "correction", "speaker", "note"];
const V1_IDENTITY = ["system", "recording", "time", "kind", "reference", "hypothesis", "detail"];

// A short name for a value: the 64-bit FNV-1a hash of its JSON.
export function digest(value) {
  const mix = (hash, byte) => BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  return new TextEncoder().encode(JSON.stringify(value)).reduce(mix, 0xcbf29ce484222325n).toString(36);
}

const compareText = (a, b) => (a > b) - (a < b);
export const oldestFirst = (a, b) => Date.parse(a.at) - Date.parse(b.at) || compareText(a.id, b.id);
export const standing = (history, field) => history.findLast((event) => event.field === field);

// Version 1 kept each judgement whole. Ids come from the content, so reading an entry twice adds nothing.
function eventsOfEntry(entry) {
  const identity = Object.fromEntries(V1_IDENTITY.map((name) => [name, entry[name]]));
  const about = { end: null, word: null, speakers: [], labels: [], ...identity, key: digest(identity) };
  const judgements = [...(entry.earlier ?? []), entry];
  return judgements.flatMap((judgement, place) =>
    JUDGED_FIELDS.filter((field) => judgement[field] || judgements[place - 1]?.[field]).map((field) => {
      const at = judgement.updated || new Date(0).toISOString();
      const event = { at, reviewer: judgement.reviewer ?? "", about, field, value: judgement[field] ?? "" };
      return { id: `v1-${place}-${digest(event)}`, ...event };
    }),
  );
}

function isEvent({ id, at, reviewer, about, field, value }) {
  const texts = [id, at, reviewer, about.system, about.recording];
  if (field !== "seconds") texts.push(value, about.key, about.kind, about.reference, about.hypothesis);
  const fits = field === "seconds" ? value >= 0 && Number.isFinite(value) : JUDGED_FIELDS.includes(field) && Array.isArray(about.speakers);
  return fits && texts.every((text) => typeof text === "string") && Number.isFinite(Date.parse(at));
}

// Null unless the whole log is sound.
export function eventsOfLog(log) {
  try {
    const found = log.events ?? log.entries.flatMap(eventsOfEntry);
    return found.every(isEvent) ? found : null;
  } catch {
    return null;
  }
}
