// Small helpers. Users' text reaches the page only as text nodes, never as markup.

export const byId = (id) => document.getElementById(id);
export const readData = (id) => JSON.parse(byId(id).textContent);
export const index = readData("index");

export function element(tag, className = "", ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

export function withAttributes(target, attributes) {
  for (const [name, value] of Object.entries(attributes)) target.setAttribute(name, value);
  return target;
}

export function fillSelect(select, options) {
  select.replaceChildren(...options.map(([value, text]) => new Option(text, value)));
}

export function clock(milliseconds, digits = 0) {
  const scale = 10 ** digits;
  const total = Math.floor((Math.abs(milliseconds) / 1000) * scale + 1e-6) / scale;
  const hours = Math.floor(total / 3600);
  const minutes = Math.floor(total / 60) % 60;
  const seconds = (total % 60).toFixed(digits).padStart(digits ? digits + 3 : 2, "0");
  const front = hours ? `${hours}:${String(minutes).padStart(2, "0")}` : minutes;
  return `${milliseconds < 0 && total ? "-" : ""}${front}:${seconds}`;
}

export const spoken = (name) => name.replaceAll("_", " ");
// toLocaleString would first load the browser's locale data, which takes longer than drawing the overview.
export const grouped = (count) => String(count).replace(/\B(?=(\d{3})+$)/g, ",");
export const counted = (count, noun) => `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

// How many of the sorted values are at most the wanted one.
export function rankOf(sorted, wanted) {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (sorted[middle] <= wanted) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function tell(message) {
  byId("status").textContent = message;
}

// The modules talk through events: `time` as the audio plays, `seek` on a jump, `theme` on a change of colours,
// `heard` each second of playing and on a pause, `recording` when one opens, `finding` when one is chosen,
// `log` when events arrive from elsewhere, and `save` for what is not yet in the log.
const events = new EventTarget();
export const announce = (name, detail) => events.dispatchEvent(new CustomEvent(name, { detail }));
export const listen = (name, handler) => events.addEventListener(name, (event) => handler(event.detail));
