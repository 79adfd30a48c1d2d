// The review log: events that are only ever added to, kept in the browser, exported and imported as JSON.
import { announce, byId, counted, element, index, tell } from "./dom.js";
import { eventsOfLog, LOG_VERSION, oldestFirst } from "./events.js";
import { countUnmatched, entriesOf } from "./matching.js";

// Each event has a storage key of its own, so that two tabs never write to the same one.
const EVENT_PREFIX = `attrib-event ${index.fingerprint} `;
const V1_PREFIX = `attrib-review ${index.fingerprint} `;
const reviewer = byId("reviewer");
const eventsById = new Map();

export const wholeLog = () => [...eventsById.values()].sort(oldestFirst);
export const reviewerName = () => reviewer.value.trim();

// A browser may refuse storage, or have run out of it. The events in memory can still be exported.
function withStorage(action) {
  try {
    return action(localStorage);
  } catch {
    return null;
  }
}

const stored = (key) => withStorage((storage) => JSON.parse(storage.getItem(key)));

function store(key, value) {
  const kept = withStorage((storage) => (storage.setItem(key, JSON.stringify(value)), true));
  if (!kept) byId("unsaved").hidden = false;
}

function readStored(key) {
  const log = key.startsWith(EVENT_PREFIX) ? { events: [stored(key)] } : key.startsWith(V1_PREFIX) ? { entries: [stored(key)] } : null;
  for (const event of (log && eventsOfLog(log)) ?? []) eventsById.set(event.id, event);
}

const readStorage = () => withStorage(Object.keys)?.forEach(readStored);

function keep(event) {
  eventsById.set(event.id, event);
  store(EVENT_PREFIX + event.id, event);
}

// The event is dated after the one that it replaces, even if that came from a clock that runs ahead.
export function addEvent(about, field, value, replaced) {
  const id = crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);
  const at = new Date(Math.max(Date.now(), replaced ? Date.parse(replaced.at) + 1 : 0)).toISOString();
  const event = { id, at, reviewer: reviewerName(), about, field, value };
  keep(event);
  return event;
}

function exportLog() {
  announce("save");
  readStorage();
  const log = { schema_version: LOG_VERSION, fingerprint: index.fingerprint, events: wholeLog() };
  const link = element("a");
  link.href = URL.createObjectURL(new Blob([JSON.stringify(log, null, 1)], { type: "application/json" }));
  link.download = "attrib-review.json";
  link.click();
  tell(`Exported ${counted(entriesOf(log.events).length, "reviewed finding")}.`);
}

async function importLog(file) {
  const log = await new Response(file).json().catch(() => null);
  if (log?.schema_version > LOG_VERSION) return tell(`${file.name} is from a newer attrib. Upgrade, and write the page again.`);
  const theirs = eventsOfLog(log);
  if (!theirs) return tell(`${file.name} is not a review log. Choose a file that Export log wrote.`);
  theirs.filter((event) => !eventsById.has(event.id)).forEach(keep);
  announce("log");
  const entries = entriesOf(theirs.sort(oldestFirst));
  const unmatched = countUnmatched(entries);
  const outcome = unmatched ? `${unmatched} did not match a finding here, and stay in the log` : "all matched";
  const foreign = log.fingerprint === index.fingerprint ? "" : " They were made against another reference.";
  tell(`Imported ${counted(entries.length, "reviewed finding")}: ${outcome}.${foreign}`);
}

readStorage();
reviewer.value = stored("attrib-reviewer") ?? "";
reviewer.addEventListener("input", () => store("attrib-reviewer", reviewer.value));
byId("export").addEventListener("click", exportLog);
byId("import").addEventListener("click", () => byId("import-file").click());
byId("import-file").addEventListener("change", async ({ target }) => {
  if (target.files.length) await importLog(target.files[0]);
  target.value = "";
});
addEventListener("storage", ({ key }) => {
  readStored(key ?? "");
  announce("log");
});
// Text being typed and time spent are not yet in the log.
addEventListener("pagehide", () => announce("save"));
document.addEventListener("visibilitychange", () => announce("save"));
