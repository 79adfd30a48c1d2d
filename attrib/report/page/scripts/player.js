// The audio: linked, embedded or picked.
import { announce, byId, clock, counted, index, tell } from "./dom.js";
import { summed } from "./words.js";

const audio = byId("audio");
const sources = new Map(Object.entries(index.audio));
const pickedNames = new Map();
// Annotations can overrun their audio a little, and audio often runs on well after the last word.
const [OVERRUN, RUN_ON, RUN_ON_SHARE] = [2000, 60000, 0.25];
const NO_AUDIO = "Nothing plays until you choose the audio.";
let audioOf = null;
// Where the listener is, with or without audio, and where the reference's speech ends.
let moment = 0;
let speechEnd = 0;

function offerAudio(playable, message) {
  audio.hidden = !playable;
  byId("pick-audio").classList.toggle("primary", !playable);
  byId("audio-warning").textContent = "";
  tell(message);
}

function loadAudio() {
  const source = sources.get(audioOf);
  if (source) audio.src = source;
  else audio.removeAttribute("src");
  audio.load();
  audio.currentTime = moment / 1000;
  offerAudio(source, source ? "" : "Choose this recording's audio to listen. It stays on your machine.");
}

export function openAudio(recording, { activity, words }) {
  // Another system's view of the same recording keeps its place.
  if (audioOf === recording) return;
  const times = activity?.said.spans.flat() ?? summed(words?.sides.find((side) => side.start)?.start) ?? [];
  [audioOf, moment, speechEnd] = [recording, 0, times.reduce((last, time) => Math.max(last, time), 0)];
  loadAudio();
}

export function seek(milliseconds) {
  moment = Math.max(milliseconds, 0);
  if (!audio.hidden) audio.currentTime = moment / 1000;
  announce("seek", milliseconds);
}

export function play(milliseconds, what = "") {
  seek(milliseconds);
  const place = `${what || "From"} ${clock(milliseconds, 2)}`;
  tell(audio.hidden ? `${NO_AUDIO} ${place}` : place);
  resume();
}

function resume() {
  // A refusal is either a newer click or a file that the error handler reports.
  if (!audio.hidden) audio.play().catch(() => {});
}

export const pause = () => audio.pause();

export function togglePlay() {
  if (audio.hidden) tell(NO_AUDIO);
  else if (audio.paused) resume();
  else pause();
}

function followPlayback() {
  if (audio.paused) return;
  announce("time", audio.currentTime * 1000);
  requestAnimationFrame(followPlayback);
}

function keepMoment() {
  // Audio that is still loading is at zero, wherever the listener is.
  if (!audio.readyState) return;
  const before = moment;
  moment = audio.currentTime * 1000;
  // Browsers limit how often the address may change.
  if (audio.paused || Math.floor(moment / 1000) !== Math.floor(before / 1000)) announce("heard", moment);
}

// The recordings that a file is named after, the closest first.
function namesakes(name) {
  const fits = (id) => name.toLowerCase().startsWith(`${id.split("/").pop().toLowerCase()}.`);
  return index.recordings.filter(fits).sort((a, b) => b.length - a.length);
}

function checkAudio() {
  const [name, length] = [pickedNames.get(audioOf) ?? "", audio.duration * 1000];
  const owners = namesakes(name);
  const doubts = [];
  if (owners.length && !owners.includes(audioOf)) doubts.push(`${name} is named after ${owners[0]}.`);
  const misfit = length < speechEnd - OVERRUN || length > speechEnd * (1 + RUN_ON_SHARE) + RUN_ON;
  if (misfit && speechEnd && Number.isFinite(length)) doubts.push(`It lasts ${clock(length)}, and the speech ends at ${clock(speechEnd)}.`);
  if (doubts.length) byId("audio-warning").textContent = `This may not be the audio of ${audioOf}. ${doubts.join(" ")}`;
}

function takeFiles(files) {
  const before = sources.get(audioOf);
  for (const file of files) {
    const recording = files.length === 1 ? audioOf : namesakes(file.name)[0];
    if (recording === undefined) continue;
    sources.set(recording, URL.createObjectURL(file));
    pickedNames.set(recording, file.name);
  }
  if (sources.get(audioOf) !== before) loadAudio();
  if (files.length === 1) tell(`Using ${files[0].name} for ${audioOf}.`);
  if (files.length > 1) tell(`Matched by name: audio for ${counted(pickedNames.size, "recording")}.`);
}

audio.addEventListener("play", followPlayback);
audio.addEventListener("seeked", () => announce("time", audio.currentTime * 1000));
audio.addEventListener("timeupdate", keepMoment);
audio.addEventListener("loadedmetadata", checkAudio);
audio.addEventListener("error", () => {
  pause();
  offerAudio(false, "The audio has moved, or this browser cannot play it. Choose the file.");
});
// Space belongs to the player, so Enter ticks the box.
byId("follow").addEventListener("keydown", (event) => event.key === "Enter" && event.target.click());
byId("pick-audio").addEventListener("click", () => byId("audio-file").click());
byId("audio-file").addEventListener("change", (event) => takeFiles([...event.target.files]));
