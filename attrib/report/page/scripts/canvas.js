// What the timeline and the timing plot share.
import { clock } from "./dom.js";

const TIME_STEPS = [0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600];
// More letters than any gutter holds, and how many stay on each side of the one that tells a name apart.
const [MOST_LETTERS, TELLING_MARGIN] = [40, 1];

// A cleared, sharp drawing surface in CSS pixels, with the theme's colours.
export function surface(canvas, height) {
  const width = canvas.clientWidth;
  canvas.style.height = `${height}px`;
  canvas.width = width * devicePixelRatio;
  canvas.height = height * devicePixelRatio;
  const pen = canvas.getContext("2d");
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = "12px system-ui, sans-serif";
  pen.textBaseline = "middle";
  const style = getComputedStyle(canvas);
  // A custom property keeps its light-dark() unresolved, so each colour goes through a real one.
  const colour = (name) => {
    canvas.style.color = `var(--${name})`;
    return style.color;
  };
  return { pen, width, colour };
}

export function drawTimeAxis({ pen, colour }, from, to, box, labelY) {
  const least = ((to - from) / 1000 / box.width) * 72;
  const step = 1000 * (TIME_STEPS.find((each) => each >= least) ?? Math.ceil(least / 3600) * 3600);
  const [line, text] = [colour("line"), colour("muted")];
  pen.textAlign = "center";
  for (let time = Math.ceil(from / step) * step; time <= to; time += step) {
    const x = Math.round(box.left + ((time - from) / (to - from)) * box.width);
    pen.fillStyle = line;
    pen.fillRect(x, box.top, 1, box.height);
    const label = clock(time, step < 1000 ? 1 : 0);
    pen.fillStyle = text;
    if (x + pen.measureText(label).width / 2 <= box.left + box.width) pen.fillText(label, x, labelY);
  }
}

// Letters go from the end, and then from before the place where the name parts from its most alike.
export function fitted(pen, name, width, others) {
  const fits = (text) => pen.measureText(text).width <= width;
  if (fits(name)) return name;
  const letters = [...name];
  const partsAt = (other) => [...other, ""].findIndex((letter, at) => letter !== letters[at]);
  const telling = Math.max(0, ...others.filter((other) => other !== name).map(partsAt));
  const from = Math.max(telling - TELLING_MARGIN, 0);
  let [head, end] = [Math.min(from, MOST_LETTERS), Math.min(letters.length, from + MOST_LETTERS)];
  const part = (start, stop, next) => letters.slice(start, stop).join("") + (stop < next ? "…" : "");
  const shown = () => part(0, head, from) + part(from, end, letters.length);
  while (!fits(shown()) && end > telling + 1 + TELLING_MARGIN) end--;
  while (!fits(shown()) && head > 0) head--;
  return shown();
}
