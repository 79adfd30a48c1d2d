// Timing error through the recording.
import { byId, index } from "./dom.js";
import { play } from "./player.js";
import { makePlot } from "./plot.js";

const showErrors = makePlot(byId("plot"), (time, error) => {
  play(time + error, `${(Math.abs(error) / 1000).toFixed(2)} s ${error > 0 ? "late" : "early"}: the system's time is`);
});

export function openTiming({ timing }) {
  showErrors(timing && { ...timing, window: index.clickWindow.map((seconds) => seconds * 1000) });
}
