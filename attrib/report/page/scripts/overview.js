// One system's overview: the four answers, the other systems, and the recordings.
import { byId, counted, element, index, withAttributes } from "./dom.js";
import { answerCards, badge, bullets, columnHead, columns, gridPanel, gridTable, isolate, panel, quotes, row, table, titled } from "./parts.js";
import { sortingHead } from "./sorting.js";

const link = (place, ...children) => withAttributes(element("a", "", ...children), { href: `#${new URLSearchParams(place)}` });

// A row for each recording, which leads to `place` in it.
function recordingsTable(className, place, figures, problems = []) {
  const hasProblems = problems.some((own) => own.length);
  const heading = ([first, second]) => (second ? [isolate(first), element("br"), second] : [first]);
  const heads = figures.map((column) => withAttributes(sortingHead("number", ...heading(column.heading)), { title: column.title }));
  const rows = index.recordings.map((recording, at) => {
    const cells = figures.map(({ texts, values }) => withAttributes(element("td", "number", texts[at]), { "data-value": values[at] ?? "" }));
    if (hasProblems) cells.push(element("td", "", ...problems[at].flatMap((problem) => [badge(problem), " "])));
    return row(element("td", "", link({ ...place, recording }, recording)), ...cells);
  });
  const head = row(sortingHead("", "Recording"), ...heads, hasProblems ? sortingHead("", "Problems") : "");
  const box = table(`${className} sortable${hasProblems ? " verdicts" : ""}`, [head], rows);
  box.classList.add("tall");
  return box;
}

function rivalPanels(system, { names, figures, differences, duels }) {
  const cell = ([rate, ...notes]) => element("td", "number", rate, ...notes.map((note) => element("small", "", note)));
  const head = row(columnHead("", "Measure"), ...names.map((name) => columnHead("number", name)));
  const rows = figures.map(([title, cells]) => row(element("td", "", title), ...cells.map(cell)));
  const panels = [panel(titled("Systems side by side"), table("systems", [head], rows))];
  if (differences.length) {
    const title = titled("Difference in each recording", `${system} minus the other, in points`);
    panels.push(panel(title, recordingsTable("differences", { system, view: "compare" }, differences)));
  }
  const duelPanel = ({ title, grid, notes }) => panel(titled(title), gridTable(grid), bullets(notes));
  return [...panels, element("div", "columns duels", ...duels.map(duelPanel))];
}

function worstPanel(system, { worst, findingCount }) {
  const item = ({ finding, number, where }) => {
    const text = [element("b", "", index.titles[finding.kind]), " ", element("span", "where", where), ...quotes(finding)];
    return element("li", "", link({ system, recording: finding.recording, finding: number }, ...text));
  };
  return panel(titled("Worth a listen", `the worst of ${counted(findingCount, "finding")}`), element("ol", "worst", ...worst.map(item)));
}

export function openOverview(system, data) {
  const title = element("div", "title", element("h1", "", `${system} `, element("span", "", data.against)));
  if (index.recordings.length === 1) title.append(link({ system, recording: index.recordings[0] }, "Read and listen →"));
  const settings = data.settings.map(([name, value]) => element("li", "", `${name} `, element("b", "", value)));
  byId("overview").replaceChildren(
    title,
    ...data.banners.map((text) => element("p", "warning banner", text)),
    answerCards(data.cards),
    ...(data.rivals ? rivalPanels(system, data.rivals) : []),
    panel(titled("Recordings", "open one to read and listen"), recordingsTable("recordings", { system }, data.columns, data.problems)),
    data.worst.length ? worstPanel(system, data) : "",
    columns(
      gridPanel("Error rates", data.headlines),
      gridPanel("Inside and outside overlap", data.regions),
      ...data.slices.map(({ column, grid }) => gridPanel(`By ${column}`, grid)),
    ),
    columns(
      data.requirements.length ? panel(titled("Requirements"), bullets(data.requirements)) : "",
      panel(titled("Coverage and notices"), bullets(data.remarks)),
      panel(titled("Settings"), element("ul", "settings", ...settings)),
    ),
  );
}
