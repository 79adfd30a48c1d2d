// Which view is open. The address names it: #system=…&recording=…&t=SECONDS&finding=N&view=…
import { announce, byId, element, fillSelect, index, listen, readData, withAttributes } from "./dom.js";
import { clearFilters, openFilters } from "./filters.js";
import { chooseFinding, openFindings } from "./findings.js";
import { openOverview } from "./overview.js";
import { openPanes } from "./panes.js";
import { openAudio, pause, play, seek, togglePlay } from "./player.js";
import { markOnTimeline, openTimeline, zoom, zoomToAll } from "./timeline.js";
import { openTiming } from "./timing.js";
import { openTranscript, showSpan } from "./transcript.js";
import { makeTurns } from "./words.js";

const [systemChoice, recordingChoice, stage] = ["choose-system", "choose-recording", "recording"].map(byId);
const tabs = [...stage.querySelectorAll("[id^=pane-]")].map(tabFor);
const place = () => new URLSearchParams(location.hash.slice(1));
let [opened, openedOverview] = [null, null];
// The address that the page shows, which lags the browser's until `hashchange`.
let routed = null;
const overviewPlace = { top: 0, focused: null };

function tabFor(pane) {
  const attributes = { role: "tab", "data-open": pane.id.replace("pane-", ""), "aria-controls": pane.id };
  return withAttributes(element("button", "", pane.ariaLabel), attributes);
}

function address(changes) {
  const next = place();
  for (const [key, value] of Object.entries(changes)) {
    if (value === null) next.delete(key);
    else next.set(key, value);
  }
  return `#${next}`;
}

function remember(changes) {
  history.replaceState(null, "", address(changes));
  routed = location.hash;
}

const rememberMoment = (time, more) => remember({ t: (time / 1000).toFixed(2), ...more });

function openRecording(system, recording) {
  const data = readData(`data-${system}-${recording}`);
  openPanes(data.panes);
  const turns = makeTurns(data);
  tabs[0].hidden = !turns.length;
  openAudio(index.recordings[recording], data);
  openTimeline(data);
  openTranscript(turns, data);
  openFilters(turns, data);
  openTiming(data);
  openFindings(data, index.systems[system]);
  announce("recording", data);
}

function openView(name) {
  const offered = tabs.filter((tab) => tab.checkVisibility());
  const wanted = offered.find((tab) => tab.dataset.open === name);
  stage.dataset.view = wanted ? name : tabs[0].hidden ? "scores" : "transcript";
  for (const tab of tabs) tab.ariaSelected = String(tab.dataset.open === stage.dataset.view);
}

function showOverview(system, wasOnOverview) {
  if (openedOverview !== system) openOverview(index.systems[system], readData(`overview-${system}`));
  openedOverview = system;
  if (wasOnOverview) return;
  pause();
  overviewPlace.focused?.focus({ preventScroll: true });
  scrollTo(0, overviewPlace.top);
}

function route() {
  routed = location.hash;
  const wasOnOverview = stage.hidden;
  if (wasOnOverview) overviewPlace.focused = document.activeElement;
  const wanted = place();
  const system = Math.max(index.systems.indexOf(wanted.get("system")), 0);
  const only = index.recordings.length === 1 && wanted.has("t");
  const recording = only ? 0 : index.recordings.indexOf(wanted.get("recording"));
  byId("overview").hidden = recording >= 0;
  stage.hidden = byId("figures").hidden = recording < 0;
  [systemChoice.selectedIndex, recordingChoice.selectedIndex] = [system, recording + 1];
  byId("home").href = `#${new URLSearchParams({ system: index.systems[system] })}`;
  if (recording < 0) return showOverview(system, wasOnOverview);
  if (opened !== `${system} ${recording}`) openRecording(system, recording);
  opened = `${system} ${recording}`;
  openView(wanted.get("view"));
  chooseFinding(wanted.get("finding") - 1, false);
  const seconds = parseFloat(wanted.get("t"));
  if (Number.isFinite(seconds)) seek(seconds * 1000);
  remember({ finding: wanted.get("finding") });
}

function goToFinding({ finding, listenToIt }) {
  if (finding.time !== null) {
    const [from, to] = [finding.time * 1000, finding.end * 1000];
    clearFilters();
    (listenToIt ? play : seek)(from);
    markOnTimeline(from, to);
    showSpan(from, to, [...finding.speakers, ...finding.labels]);
  }
  remember({ finding: finding.number + 1 });
}

function switchTheme() {
  const root = document.documentElement;
  const dark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.theme = dark ? "light" : "dark";
  announce("theme");
}

// A canvas keeps the colours and width that it was drawn with, so it is drawn again for paper.
function setPrinting(isPrinting) {
  document.documentElement.classList.toggle("printing", isPrinting);
  announce("theme");
}

const KEYS = {
  " ": togglePlay,
  "+": () => zoom(0.5),
  "=": () => zoom(0.5),
  "-": () => zoom(2),
  0: zoomToAll,
  "/": () => {
    openView("transcript");
    byId("search").focus();
  },
};

function isShortcut(event) {
  // Space is the player's wherever it cannot be typed, so it never presses the button that has the focus.
  // The audio element answers it by itself.
  const takers = event.key === " " ? "textarea, input:not([type=checkbox]), audio" : "textarea, input, select";
  const modified = event.ctrlKey || event.metaKey || event.altKey;
  return !stage.hidden && !modified && !event.target.closest?.(takers) && Object.hasOwn(KEYS, event.key);
}

// Some browsers press a button when the key comes up.
document.addEventListener("keyup", (event) => isShortcut(event) && event.preventDefault());
document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") event.target.blur?.();
  if (!isShortcut(event)) return;
  event.preventDefault();
  KEYS[event.key]();
});
document.addEventListener("click", (event) => {
  const name = event.target.closest("[data-open]")?.dataset.open;
  if (!name) return;
  openView(name);
  remember({ view: name });
});
byId("tabs").append(...tabs);
systemChoice.hidden = index.systems.length < 2;
fillSelect(systemChoice, index.systems.map((name) => [name, innerWidth > 600 ? `System: ${name}` : name]));
recordingChoice.append(...index.recordings.map((id) => new Option(id, id)));
systemChoice.addEventListener("change", () => (location.hash = address({ system: systemChoice.value, finding: null })));
recordingChoice.addEventListener("change", () => {
  location.hash = address({ recording: recordingChoice.value || null, t: null, finding: null });
});
byId("theme").addEventListener("click", switchTheme);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => announce("theme"));
addEventListener("beforeprint", () => setPrinting(true));
addEventListener("afterprint", () => setPrinting(false));
addEventListener("hashchange", route);
addEventListener("scroll", () => stage.hidden && routed === location.hash && (overviewPlace.top = scrollY));
listen("finding", goToFinding);
listen("seek", (time) => rememberMoment(time, { finding: null }));
listen("heard", (time) => !stage.hidden && routed === location.hash && rememberMoment(time));
route();
