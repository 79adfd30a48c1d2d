// Active review time: the time between one key, click, scroll or moment of playback and the next.
import { byId, listen } from "./dom.js";
import { addEvent } from "./log.js";

// Milliseconds. A longer gap is a break, and none of it counts.
const LONGEST_THOUGHT = 30_000;
// At most this much is lost if the browser crashes.
const MOST_UNSAVED = 60_000;
let reviewed = null;
let lastActive = -Infinity;
let spent = 0;

function saveTime() {
  const seconds = Math.round(spent / 100) / 10;
  if (seconds) addEvent(reviewed, "seconds", seconds);
  spent = 0;
}

function noteActivity() {
  const [now, open] = [performance.now(), reviewed && !byId("recording").hidden];
  if (open && now - lastActive <= LONGEST_THOUGHT) spent += now - lastActive;
  lastActive = open ? now : -Infinity;
  if (spent >= MOST_UNSAVED) saveTime();
}

export function startStopwatch(system, recording) {
  saveTime();
  reviewed = { system, recording };
}

for (const name of ["keydown", "pointerdown", "wheel"]) addEventListener(name, noteActivity, { capture: true, passive: true });
// Time in another tab or window is not counted here, so two tabs do not count it twice.
addEventListener("blur", () => (lastActive = -Infinity));
listen("time", noteActivity);
listen("save", saveTime);
