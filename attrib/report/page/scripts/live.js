// Live captions: their delay, and what was on screen at the player's position. Only pages with a history have this.
import { byId, clock, element, listen } from "./dom.js";
import { fill } from "./panes.js";
import { bullets, panel } from "./parts.js";
import { play } from "./player.js";
import { makePlot } from "./plot.js";

const [CAPTION_LINES, CAPTION_WORDS] = [4, 60];
const showDelays = makePlot(byId("delays"), (time, delay) => {
  play(time, `Right for good after ${(delay / 1000).toFixed(2)} s: the word ends at`);
});
let updates = [];
// The lines of captions once the first `applied` updates have arrived.
let captionLines = [];
let applied = 0;

function applyUpdate([, line, kept, texts, speakers, final]) {
  const caption = (captionLines[line] ??= { words: [] });
  caption.words.length = kept;
  texts.forEach((text, at) => caption.words.push({ text, speaker: speakers[at] }));
  caption.final = final;
}

function captionRow({ words, final }) {
  const row = element("li");
  const from = Math.max(words.length - CAPTION_WORDS, 0);
  if (from) row.append("… ");
  words.slice(from).forEach(({ text, speaker }, at) => {
    if (speaker && (!at || speaker !== words[from + at - 1].speaker)) row.append(element("bdi", "label", speaker), " ");
    row.append(element("span", from + at < final ? "" : "partial", text), " ");
  });
  return row;
}

function showCaptions(time) {
  const before = applied;
  byId("captions-time").textContent = clock(time, 1);
  // Updates only go forwards, so a jump back plays them again from the start.
  if (applied && updates[applied - 1][0] > time) [captionLines, applied] = [[], 0];
  while (applied < updates.length && updates[applied][0] <= time) applyUpdate(updates[applied++]);
  if (applied === before) return;
  const latest = captionLines.filter((caption) => caption.words.length).slice(-CAPTION_LINES);
  byId("captions").replaceChildren(...latest.map(captionRow));
}

listen("recording", ({ live, panes }) => {
  fill("live", panel(bullets(panes.live ?? [])));
  document.querySelector("[data-open=live]").hidden = !live;
  [updates, captionLines, applied] = [live?.updates ?? [], [], 0];
  byId("captions").replaceChildren();
  byId("captions-panel").hidden = !updates.length;
  showDelays(live?.delays);
  showCaptions(byId("audio").currentTime * 1000);
});
listen("time", showCaptions);
listen("seek", showCaptions);
