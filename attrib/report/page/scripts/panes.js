// The text and tables of a recording's views. Each goes into the element whose `data-into` names it.
import { clock, counted, element, grouped, withAttributes } from "./dom.js";
import { answerCards, badge, bullets, columnHead, columns, gridPanel, isolate, panel, row, table, titled, warning } from "./parts.js";
import { play } from "./player.js";

export const fill = (slot, ...children) => document.querySelector(`[data-into="${slot}"]`).replaceChildren(...children);
const nothing = (reason) => element("p", "empty", reason);

function labelVerdict({ contradicted, verdict, name }) {
  if (contradicted) return badge({ text: `really ${name}`, grave: true });
  return element("span", `verdict ${verdict}`, verdict === "named" ? `named ${name}` : verdict);
}

function matrixRow(label, amounts) {
  const whole = amounts.reduce((sum, amount) => sum + amount);
  const cell = (amount) => {
    const text = amount >= 0.5 ? grouped(Math.round(amount)) : "·";
    return withAttributes(element("td", "number", text), { style: `--share: ${(amount / whole).toFixed(2)}` });
  };
  return row(withAttributes(element("th", "", isolate(label)), { scope: "row" }), ...amounts.map(cell));
}

function matrixPanel(title, matrix, verdicts) {
  if (!matrix) return "";
  const axis = withAttributes(element("th", "axis", "Person in the reference"), { scope: "colgroup", colspan: matrix.people.length });
  const head = row(columnHead("", "System's label"), ...matrix.people.map((person) => columnHead("number", isolate(person))));
  const rows = matrix.labels.map((label, at) => matrixRow(label, matrix.amounts[at]));
  const axisRow = row(element("td"), axis);
  if (verdicts.length) {
    axisRow.append(element("td"));
    head.append(columnHead("", "Verdict"));
    matrix.labels.forEach((label, at) => rows[at].append(element("td", "", ...verdicts.filter((each) => each.label === label).map(labelVerdict))));
  }
  return panel(titled(title), table(verdicts.length ? "matrix verdicts" : "matrix", [axisRow, head], rows));
}

function handoverPanel({ label, handovers }) {
  const item = ({ at, to }) => {
    const button = element("button", "", element("time", "", clock(at * 1000)), " to ", isolate(to));
    button.addEventListener("click", () => play(Math.round(at * 1000)));
    return element("li", "", button);
  };
  const title = titled(["Who takes over the label ", isolate(label)], `${counted(handovers.length, "handover")}; click one to hear it`);
  return panel(title, element("ol", "handovers", ...handovers.map(item)));
}

function fillNames({ lacking, sentences, labels, confidence, seconds, words }) {
  fill(
    "names",
    lacking ? nothing(lacking) : panel(bullets(sentences)),
    matrixPanel("Who speaks under each label, in seconds", seconds, labels),
    ...labels.filter((label) => label.handovers?.length).map(handoverPanel),
    gridPanel("How sure each name is", confidence),
    matrixPanel("Whose words each label got", words, seconds ? [] : labels),
  );
}

function fillTiming({ warnings, lacking, sentences, bySpeaker, byRegion }) {
  fill("clock", ...warnings.map(warning));
  if (lacking) return fill("timing", nothing(lacking));
  fill("timing", panel(bullets(sentences)), columns(gridPanel("Clicks by speaker", bySpeaker), gridPanel("Clicks by region", byRegion)));
}

function fillScores({ cards, headlines, speakers, regions, coverage }) {
  fill(
    "scores",
    answerCards(cards),
    gridPanel("Error rates", headlines),
    gridPanel("By speaker", speakers),
    gridPanel("Inside and outside overlap", regions),
    panel(titled("Coverage"), bullets(coverage)),
  );
}

export function openPanes({ figures, problems, timing, names, scores }) {
  fill(
    "figures",
    ...figures.map(({ short, rate, title }) => withAttributes(element("span", "", `${short} `, element("b", "", rate)), { title })),
    ...problems.filter(({ view }) => view).map((problem) => withAttributes(badge(problem, "button"), { "data-open": problem.view })),
  );
  fillTiming(timing);
  fillNames(names);
  fillScores(scores);
}
