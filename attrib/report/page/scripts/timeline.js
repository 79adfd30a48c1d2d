// Who speaks when: each person above the label that is mapped to them, and the errors below.
import { drawTimeAxis, fitted, surface } from "./canvas.js";
import { byId, clamp, listen } from "./dom.js";
import { play } from "./player.js";

const ERROR_LANES = {
  confusion: ["Wrong speaker", "wrong_speaker"],
  missed: ["Missed", "missed"],
  false_alarm: ["False alarm", "added"],
};
const [LANE, AXIS, MOST_LANES, SHORTEST_VIEW] = [14, 20, 120, 2000];
const timeline = byId("timeline");
const view = { lanes: [], extent: [0, 1], from: 0, to: 1, playhead: null, marked: null };
let drawPending = false;

function spansBySpeaker({ spans, speaker }, names) {
  const own = names.map(() => [[], []]);
  speaker.forEach((who, at) => own[who].forEach((edges, edge) => edges.push(spans[edge][at])));
  return own;
}

function makeLanes({ people, labels, wrongNames, activity }) {
  const [said, heard] = [spansBySpeaker(activity.said, people), spansBySpeaker(activity.heard, labels)];
  const labelLane = (at, gap) => {
    const wrong = wrongNames.includes(labels[at]);
    return { name: labels[at], flag: wrong ? "! " : "", spans: heard[at], colour: "heard", gap, tint: wrong && "misrecognized" };
  };
  const mapped = new Set(activity.mapping);
  const lanes = people.flatMap((name, at) => [
    { name, spans: said[at], colour: "said", gap: 4, bold: true },
    ...(activity.mapping[at] < 0 ? [] : [labelLane(activity.mapping[at], 0)]),
  ]);
  lanes.push(...labels.flatMap((_, at) => (mapped.has(at) ? [] : [labelLane(at, 4)])));
  if (lanes.length > MOST_LANES) {
    const rest = lanes.splice(MOST_LANES);
    const spans = [0, 1].map((edge) => rest.flatMap((lane) => lane.spans[edge]));
    lanes.push({ name: `${rest.length} more`, spans, colour: "muted", gap: 4 });
  }
  const errors = Object.entries(ERROR_LANES).map(([kind, [name, colour]]) => {
    return { name, spans: activity.errors[kind], colour, gap: 0, tint: colour };
  });
  lanes[0] &&= { ...lanes[0], gap: 8 };
  return [...errors, ...lanes];
}

export function openTimeline(data) {
  byId("timeline-panel").hidden = !data.activity;
  if (!data.activity) return;
  const [first, last] = data.activity.extent;
  // A recording starts at zero, unless its times are of the day or of the epoch.
  const start = first > 0 && first < last / 2 ? 0 : first;
  const extent = [start, Math.max(last, start + SHORTEST_VIEW)];
  const { overlap, unscored } = data.activity;
  byId("unscored-key").hidden = !unscored[0].length;
  Object.assign(view, { lanes: makeLanes(data), overlap, unscored, extent, playhead: null, marked: null });
  // All of a long meeting is a blur, so it opens on its first minutes.
  const opening = last - first > 600_000 ? [first, 300_000] : [start, Infinity];
  showRange(...opening);
}

function showRange(from, length) {
  const [first, last] = view.extent;
  length = clamp(length, SHORTEST_VIEW, last - first);
  view.from = clamp(from, first, last - length);
  view.to = view.from + length;
  redrawTimeline();
}

export function zoom(factor, anchor) {
  const { from, to, playhead } = view;
  anchor ??= playhead !== null && playhead >= from && playhead <= to ? playhead : (from + to) / 2;
  const length = Math.max((to - from) * factor, SHORTEST_VIEW);
  showRange(anchor - ((anchor - from) * length) / (to - from), length);
}

export const zoomToAll = () => showRange(-Infinity, Infinity);

export function markOnTimeline(from, to) {
  view.marked = [from, to];
  const length = Math.max(2 * (to - from), 40_000);
  showRange((from + to - length) / 2, length);
}

const gutter = () => (timeline.clientWidth < 600 ? 96 : 124);
const timeAt = (x) => view.from + ((x - gutter()) / (timeline.clientWidth - gutter())) * (view.to - view.from);

function redrawTimeline() {
  if (!drawPending) requestAnimationFrame(drawTimeline);
  drawPending = true;
}

function drawTimeline() {
  drawPending = false;
  if (!timeline.clientWidth || !view.lanes.length) return;
  const height = view.lanes.reduce((sum, lane) => sum + LANE + lane.gap, AXIS + 2);
  const sheet = surface(timeline, height);
  const { pen, width, colour } = sheet;
  const box = { left: gutter(), width: width - gutter(), top: AXIS, height: height - AXIS };
  const xOf = (time) => box.left + clamp((time - view.from) / (view.to - view.from), 0, 1) * box.width;
  const fill = ([starts, ends], shade, top, tall, least = 0.6) => {
    pen.fillStyle = shade;
    starts.forEach((start, at) => {
      if (start <= view.to && ends[at] >= view.from) {
        pen.fillRect(xOf(start), top, Math.max(xOf(ends[at]) - xOf(start), least), tall);
      }
    });
  };
  drawTimeAxis(sheet, view.from, view.to, box, AXIS / 2);
  fill(view.overlap, colour("overlap"), box.top, box.height, 0);
  const [ink, muted] = [colour("ink"), colour("muted")];
  const names = view.lanes.map((lane) => lane.name);
  let y = AXIS;
  pen.textAlign = "right";
  for (const lane of view.lanes) {
    y += lane.gap;
    fill(lane.spans, colour(lane.colour), y + 2, lane.bold ? LANE - 3 : LANE - 6);
    pen.font = `${lane.bold ? "600 12px" : "11px"} system-ui, sans-serif`;
    pen.fillStyle = lane.bold ? ink : lane.tint ? colour(lane.tint) : muted;
    const flag = lane.flag ?? "";
    const name = fitted(pen, lane.name, box.left - 10 - pen.measureText(flag).width, names);
    pen.fillText(`${flag}\u2068${name}\u2069`, box.left - 8, y + LANE / 2);
    y += LANE;
  }
  fill(view.unscored, colour("unscored"), box.top, box.height, 0);
  if (view.marked && view.marked[0] <= view.to && view.marked[1] >= view.from) {
    const [left, right] = view.marked.map(xOf);
    pen.strokeStyle = colour("accent");
    pen.setLineDash([4, 3]);
    pen.strokeRect(left, AXIS - 1.5, right - left, box.height);
  }
  if (view.playhead !== null) fill([[view.playhead], [view.playhead]], ink, AXIS - 3, height, 2);
}

function movePlayhead(time, keepInView) {
  view.playhead = time;
  const length = view.to - view.from;
  if (keepInView && (time < view.from || time > view.to)) showRange(time - length / 5, length);
  else redrawTimeline();
}

let drag = null;
timeline.addEventListener("pointerdown", (event) => {
  drag = { x: event.offsetX, from: view.from, moved: false };
  timeline.setPointerCapture(event.pointerId);
});
timeline.addEventListener("pointermove", (event) => {
  if (!drag) return;
  drag.moved ||= Math.abs(event.offsetX - drag.x) > 4;
  if (drag.moved) showRange(drag.from + timeAt(drag.x) - timeAt(event.offsetX), view.to - view.from);
});
timeline.addEventListener("pointerup", (event) => {
  if (drag && !drag.moved && event.offsetX >= gutter()) play(timeAt(event.offsetX));
  drag = null;
});
timeline.addEventListener("pointercancel", () => (drag = null));
timeline.addEventListener(
  "wheel",
  (event) => {
    // Over the names the wheel scrolls the lanes.
    if (event.offsetX < gutter()) return;
    event.preventDefault();
    if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) showRange(timeAt(gutter() + event.deltaX), view.to - view.from);
    else zoom(Math.exp(clamp(event.deltaY, -150, 150) / 300), timeAt(event.offsetX));
  },
  { passive: false },
);
timeline.addEventListener("keydown", (event) => {
  const [step, length] = [{ ArrowLeft: -0.2, ArrowRight: 0.2 }[event.key], view.to - view.from];
  if (step) showRange(view.from + step * length, length);
  if (event.key === "Enter") play(view.from);
});
byId("zoom-in").addEventListener("click", () => zoom(0.5));
byId("zoom-out").addEventListener("click", () => zoom(2));
byId("zoom-all").addEventListener("click", zoomToAll);
new ResizeObserver(redrawTimeline).observe(timeline.parentElement);
listen("theme", drawTimeline);
listen("seek", (time) => movePlayhead(time, true));
listen("time", (time) => movePlayhead(time, byId("follow").checked && !drag));
