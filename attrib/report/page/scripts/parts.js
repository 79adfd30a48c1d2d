// The panels, tables and cards that the overview and a recording's views are made of.
import { element, withAttributes } from "./dom.js";

export const isolate = (text) => element("bdi", "", text);
export const bullets = (lines) => element("ul", "sentences", ...lines.map((line) => element("li", "", line)));
export const columns = (...panels) => element("div", "columns", ...panels);
export const warning = (text) => element("p", "warning", text);
export const badge = ({ text, grave }, tag = "span") => element(tag, grave ? "verdict mixed" : "verdict", text);
export const titled = (title, hint) => element("h2", "", ...[title].flat(), ...(hint ? [" ", element("span", "", hint)] : []));
export const panel = (...children) => element("section", "panel", ...children);
export const row = (...cells) => element("tr", "", ...cells);
export const columnHead = (className, ...children) => withAttributes(element("th", className, ...children), { scope: "col" });

export function table(className, heads, rows) {
  const whole = element("table", className, element("thead", "", ...heads), element("tbody", "", ...rows));
  return withAttributes(element("div", "scroll", whole), { tabindex: 0 });
}

// A grid is rows of text under a header, with `<` or `>` for each column.
export function gridTable([[header, ...rows], align]) {
  const classOf = (at) => (align[at] === ">" ? "number" : "");
  const bodyRow = (cells) => {
    const continues = !cells[0] || cells[0].startsWith("  ");
    return element("tr", continues ? "continued" : "", ...cells.map((cell, at) => element("td", classOf(at), cell)));
  };
  const head = row(...header.map((cell, at) => columnHead(classOf(at), cell)));
  return table(header.at(-1) === "Verdict" ? "verdicts" : "", [head], rows.map(bodyRow));
}

export const gridPanel = (title, grid) => (grid[0].length > 1 ? panel(titled(title), gridTable(grid)) : "");

export function quotes({ reference, hypothesis }) {
  const given = [["said", reference], ["heard", hypothesis]].filter(([, text]) => text);
  return given.map(([side, text]) => element("span", "quote", element("em", "", side), " ", isolate(text)));
}

function barWithLegend(parts) {
  const swatch = (part) => element("i", `fill-${part.kind}`);
  const piece = (part) => withAttributes(swatch(part), { style: `flex-grow: ${Math.round(part.amount * 100)}` });
  const key = (part) => withAttributes(element("li", "", swatch(part), `${part.name} `, element("b", "", part.text)), { "data-part": part.name });
  const pieces = parts.filter((part) => part.amount > 0).map(piece);
  if (!pieces.length) return [];
  return [withAttributes(element("div", "bar", ...pieces), { "aria-hidden": true }), element("ul", "legend", ...parts.map(key))];
}

function answerCard({ question, lead, details }) {
  const figure = lead.figure ? [element("strong", "", lead.figure), " "] : [];
  const card = element("section", "card", titled(question), element("p", "lead", ...figure, lead.caption), ...barWithLegend(lead.parts));
  if (lead.warning) card.append(warning(lead.warning));
  if (details.length) card.append(element("details", "", element("summary", "", "In detail"), bullets(details)));
  return card;
}

export const answerCards = (cards) => element("div", "cards", ...cards.map(answerCard));
