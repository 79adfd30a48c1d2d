// A finding's judgement: the events that it has, and the form that adds to them.
import { byId, element, listen } from "./dom.js";
import { oldestFirst, standing } from "./events.js";
import { addEvent, reviewerName, wholeLog } from "./log.js";
import { bestMatch, countUnmatched, aboutFinding, entriesOf } from "./matching.js";

// Milliseconds without a key before typed text is logged, so that each letter is not an event.
const TYPING_PAUSE = 1000;
const reviewForm = byId("review-form").content.firstElementChild.cloneNode(true);
const textBoxes = [...reviewForm.querySelectorAll("[name]")];
const unsavedBoxes = new Set();
let inForm = null;
let typingTimer = null;

const valueOf = (finding, field) => standing(finding.history, field)?.value ?? "";

function historyLine({ reviewer, field, value }) {
  const what = !value ? `withdrew the ${field === "status" ? "verdict" : field}` : field === "status" ? value : `${field} “${value}”`;
  return element("li", "", element("bdi", "", reviewer || "Unsigned"), `: ${what}`);
}

function showJudgement(finding) {
  const status = valueOf(finding, "status");
  const noted = textBoxes.some((box) => valueOf(finding, box.name));
  finding.element.dataset.status = status;
  finding.element.querySelector(".judged").textContent = status || (noted ? "noted" : "");
  if (finding !== inForm) return;
  for (const button of reviewForm.querySelectorAll("[aria-pressed]")) button.ariaPressed = String(button.dataset.status === status);
  for (const box of textBoxes) if (!unsavedBoxes.has(box)) box.value = valueOf(finding, box.name);
  const lastOfEach = new Map(finding.history.map((event) => [`${event.field} ${event.reviewer}`, event]));
  reviewForm.querySelector(".earlier").replaceChildren(...[...lastOfEach.values()].sort(oldestFirst).map(historyLine));
}

export function showJudgements(findings, recording) {
  const entries = entriesOf(wholeLog().filter((event) => event.about.recording === recording));
  const matched = Map.groupBy(entries, (entry) => bestMatch(entry.about, findings));
  for (const finding of findings) {
    finding.history = (matched.get(finding) ?? []).flatMap((entry) => entry.history).sort(oldestFirst);
    showJudgement(finding);
  }
  const unmatched = countUnmatched(matched.get(null) ?? []);
  byId("unmatched").hidden = !unmatched;
  byId("unmatched").firstElementChild.textContent = unmatched;
}

export function judge(finding, field, value) {
  const replaced = standing(finding.history, field);
  if (value === valueOf(finding, field) && (!value || replaced.reviewer === reviewerName())) return;
  const about = aboutFinding(finding);
  // Logs of different scorings can give one finding several keys. None may keep an outdated value.
  const keys = new Set(finding.history.length ? finding.history.map((event) => event.about.key) : [about.key]);
  for (const key of keys) finding.history.push(addEvent({ ...about, key }, field, value, replaced));
  showJudgement(finding);
}

function saveTyping() {
  for (const box of unsavedBoxes) judge(inForm, box.name, box.value);
  unsavedBoxes.clear();
}

export function attachForm(finding) {
  saveTyping();
  inForm = finding;
  finding.element.append(reviewForm);
  showJudgement(finding);
}

export const editCorrection = () => reviewForm.querySelector("[name=correction]").focus();

reviewForm.addEventListener("input", ({ target }) => {
  unsavedBoxes.add(target);
  clearTimeout(typingTimer);
  typingTimer = setTimeout(saveTyping, TYPING_PAUSE);
});
reviewForm.addEventListener("change", saveTyping);
reviewForm.addEventListener("keydown", ({ key, target, isComposing }) => {
  if (key === "Enter" && !isComposing && target.matches("input")) target.blur();
});
reviewForm.addEventListener("click", ({ target, detail: clicks }) => {
  if (!target.matches("button")) return;
  judge(inForm, "status", target.dataset.status);
  // After a click, Space goes back to playing.
  if (clicks) target.blur();
});
listen("save", saveTyping);
