// Seconds early or late against time, with a window of good values and a fitted clock where there are any.
import { drawTimeAxis, surface } from "./canvas.js";
import { clamp, listen } from "./dom.js";

const PLOT_HEIGHT = 260;
const PAGES_IN_PLOT = 20;

// Wide enough for the window and nearly all points. The rest are drawn at the edge.
function errorRange(errors, window) {
  const sorted = Float64Array.from(errors).sort();
  const spare = Math.floor(sorted.length / 100);
  const [low, high] = [Math.min(sorted[spare], window[0]), Math.max(sorted.at(-1 - spare), window[1])];
  const margin = Math.max(high - low, 100) * 0.12;
  return [low - margin, high + margin];
}

function drawErrorAxis({ pen, colour }, [low, high], box, yOf) {
  const unit = 10 ** Math.floor(Math.log10((high - low) / 7));
  const step = unit * [1, 2, 5, 10].find((factor) => (high - low) / (unit * factor) <= 7);
  pen.textAlign = "right";
  for (let error = Math.ceil(low / step) * step; error <= high; error += step) {
    pen.fillStyle = colour(error ? "line" : "muted");
    pen.fillRect(box.left, Math.round(yOf(error)), box.width, 1);
    pen.fillStyle = colour("muted");
    pen.fillText(`${error > 0 ? "+" : ""}${error / 1000} s`, box.left - 6, yOf(error));
  }
}

function drawClock({ pen, colour }, { offset, slope, jumps }, [from, to], xOf, yOf) {
  let level = offset * 1000;
  const lineTo = (time) => pen.lineTo(xOf(time), yOf(level + (slope ?? 0) * time));
  pen.beginPath();
  lineTo(from);
  for (const [at, size] of jumps) {
    lineTo(at * 1000);
    level += size * 1000;
    lineTo(at * 1000);
  }
  lineTo(to);
  pen.strokeStyle = colour("ink");
  pen.lineWidth = 1.5;
  pen.stroke();
}

function drawPlot(canvas, points, picked) {
  const sheet = surface(canvas, PLOT_HEIGHT);
  const { pen, width, colour } = sheet;
  const window = points.window ?? [0, 0];
  const range = errorRange(points.error, window);
  const box = { left: 56, width: width - 64, top: 8, height: PLOT_HEIGHT - 32 };
  const span = [points.time[0] - 500, points.time.at(-1) + 500];
  const xOf = (time) => box.left + ((time - span[0]) / (span[1] - span[0])) * box.width;
  const yOf = (error) => box.top + clamp((range[1] - error) / (range[1] - range[0]), 0, 1) * box.height;
  pen.fillStyle = colour("window");
  pen.fillRect(box.left, yOf(window[1]), box.width, yOf(window[0]) - yOf(window[1]));
  drawTimeAxis(sheet, ...span, box, PLOT_HEIGHT - 10);
  drawErrorAxis(sheet, range, box, yOf);
  const plotted = points.time.map((time, at) => [xOf(time), yOf(points.error[at])]);
  const [lands, misses, radius] = [colour("heard"), colour("misrecognized"), plotted.length > 1500 ? 1.2 : 2.2];
  pen.textAlign = "center";
  pen.font = "10px system-ui, sans-serif";
  plotted.forEach(([x, y], at) => {
    const error = points.error[at];
    const landed = error === clamp(error, ...(points.window ?? range));
    pen.fillStyle = landed ? lands : misses;
    pen.beginPath();
    if (landed) pen.arc(x, y, radius, 0, 2 * Math.PI);
    else pen.fillText(error > range[1] ? "▲" : error < range[0] ? "▼" : "✕", x, y);
    pen.fill();
  });
  if (points.clock) drawClock(sheet, points.clock, span, xOf, yOf);
  if (plotted[picked]) {
    pen.strokeStyle = colour("ink");
    pen.lineWidth = 2;
    pen.beginPath();
    pen.arc(...plotted[picked], 7, 0, 2 * Math.PI);
    pen.stroke();
  }
  return plotted;
}

// Gives the function that shows { time, error, window, clock }. `pick` gets a picked point's time and error.
export function makePlot(canvas, pick) {
  let points, plotted, picked;
  const draw = () => points && canvas.clientWidth && (plotted = drawPlot(canvas, points, picked));
  function pickPoint(at) {
    picked = clamp(at, 0, points.time.length - 1);
    draw();
    pick(points.time[picked], points.error[picked]);
  }
  canvas.tabIndex = 0;
  canvas.role = "application";
  canvas.ariaLabel += ". Left, Right, Page Up, Page Down, Home and End play its points.";
  canvas.addEventListener("keydown", (event) => {
    const all = points.time.length;
    const page = Math.ceil(all / PAGES_IN_PLOT);
    const step = { ArrowLeft: -1, ArrowRight: 1, PageUp: -page, PageDown: page, Home: -all, End: all, Enter: 0 }[event.key];
    if (step === undefined || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    pickPoint(picked + step);
  });
  canvas.addEventListener("click", (event) => {
    const distances = plotted.map(([x, y]) => Math.hypot(x - event.offsetX, y - event.offsetY));
    const nearest = distances.reduce((best, distance, at) => (distance < distances[best] ? at : best), 0);
    pickPoint(nearest);
  });
  new ResizeObserver(() => requestAnimationFrame(draw)).observe(canvas.closest(".pane"));
  listen("theme", draw);
  return (given) => {
    [points, picked] = [given, -1];
    canvas.parentElement.hidden = !points;
    draw();
  };
}
