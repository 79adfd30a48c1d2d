// A list of recordings sorts by the column that is clicked.
import { element } from "./dom.js";
import { columnHead } from "./parts.js";

function sortBy(header) {
  const table = header.closest("table");
  const first = header.classList.contains("number") ? "descending" : "ascending";
  const order = header.ariaSort === first ? (first === "ascending" ? "descending" : "ascending") : first;
  for (const cell of header.parentElement.cells) cell.ariaSort = cell === header ? order : null;
  const sign = order === "ascending" ? 1 : -1;
  const compare = (...rows) => {
    const [a, b] = rows.map((row) => row.cells[header.cellIndex]);
    if (!("value" in a.dataset)) return sign * a.textContent.localeCompare(b.textContent, "en", { numeric: true });
    // What was not measured comes last in either order.
    return !a.dataset.value - !b.dataset.value || sign * (a.dataset.value - b.dataset.value);
  };
  table.tBodies[0].append(...[...table.tBodies[0].rows].sort(compare));
}

export function sortingHead(className, ...children) {
  const header = columnHead(className, element("button", "", ...children));
  header.addEventListener("click", () => sortBy(header));
  return header;
}
