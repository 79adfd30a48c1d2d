// The findings, worst first, and the keys that step through them and judge them.
import { announce, byId, clock, element, fillSelect, index, listen } from "./dom.js";
import { attachForm, editCorrection, judge, showJudgements } from "./judging.js";
import { findingsOf } from "./matching.js";
import { quotes } from "./parts.js";
import { startStopwatch } from "./stopwatch.js";

const findingList = byId("findings");
const kindFilter = byId("filter-kind");
let findings = [];
let findingsRecording = null;
let chosen = null;

function findingElement(finding) {
  const where = [finding.time === null ? "" : clock(finding.time * 1000), (finding.speakers[0] ? finding.speakers : finding.labels).join(", ")];
  const button = element(
    "button",
    "finding",
    element("b", "", index.titles[finding.kind]),
    element("span", "judged"),
    element("span", "where", [...where, finding.detail].filter(Boolean).join(" · ")),
    ...quotes(finding),
  );
  button.addEventListener("click", () => chooseFinding(finding.number, true));
  return element("li", "", button);
}

export function openFindings(data, system) {
  chosen = null;
  findings = findingsOf(data, system);
  findingsRecording = byId("choose-recording").value;
  const counts = new Map();
  for (const finding of findings) {
    counts.set(finding.kind, (counts.get(finding.kind) ?? 0) + 1);
    finding.element = findingElement(finding);
  }
  showJudgements(findings, findingsRecording);
  startStopwatch(system, findingsRecording);
  byId("people").replaceChildren(...data.people.map((name) => new Option(name)));
  const kinds = [...counts].map(([kind, count]) => [kind, `${index.titles[kind]} (${count})`]);
  fillSelect(kindFilter, [["", `All ${findings.length}, worst first`], ...kinds]);
  listFindings();
}

const listed = () => findings.filter((finding) => !kindFilter.value || finding.kind === kindFilter.value);

function listFindings() {
  // The keys must not act on a finding that is out of sight.
  if (!listed().includes(chosen)) dropChoice();
  const items = listed().map((finding) => finding.element);
  findingList.replaceChildren(...(items.length ? items : [element("li", "empty", "Nothing stands out in this recording.")]));
  findingList.scrollTop = 0;
}

function dropChoice() {
  chosen?.element.classList.remove("chosen");
  chosen?.element.querySelector(".review")?.remove();
  chosen = null;
}

export function chooseFinding(number, listenToIt) {
  if (!findings[number]) return;
  if (!listed().includes(findings[number])) {
    kindFilter.value = "";
    listFindings();
  }
  dropChoice();
  chosen = findings[number];
  chosen.element.classList.add("chosen");
  attachForm(chosen);
  announce("finding", { finding: chosen, listenToIt });
  chosen.element.scrollIntoView({ block: "nearest" });
}

function stepFinding(step) {
  const choices = listed();
  const at = choices.indexOf(chosen);
  const next = choices.at(at < 0 ? Math.min(step, 0) : (at + step) % choices.length);
  if (next) chooseFinding(next.number, true);
}

const FINDING_KEYS = {
  n: () => stepFinding(1),
  p: () => stepFinding(-1),
  j: () => stepFinding(1),
  k: () => stepFinding(-1),
  c: () => chosen && judge(chosen, "status", "confirmed"),
  d: () => chosen && judge(chosen, "status", "dismissed"),
  e: () => chosen && editCorrection(),
};

document.addEventListener("keydown", (event) => {
  const busy = event.target.closest?.("input, textarea, select") || event.ctrlKey || event.metaKey || event.altKey;
  if (busy || byId("recording").hidden || !Object.hasOwn(FINDING_KEYS, event.key)) return;
  event.preventDefault();
  FINDING_KEYS[event.key]();
});
kindFilter.addEventListener("input", listFindings);
byId("next").addEventListener("click", () => stepFinding(1));
byId("previous").addEventListener("click", () => stepFinding(-1));
listen("log", () => showJudgements(findings, findingsRecording));
