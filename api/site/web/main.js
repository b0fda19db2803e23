// What the site adds to the page.

import { lookAt } from "../../page/photos.js";
import { state } from "../../page/state.js";
import "./status.js";

const QUIET_MS = 500;

// The first photo would wait while the browser optimises the code, and while the tile memory's crops are read.
// So a sample goes first, unless the player is quicker. Any fault will be reported with a real photo.
async function rehearse() {
  const sample = await (await fetch(new URL("../sample.jpg", import.meta.url))).blob();
  if (!state.photo && !document.querySelector(".viewfinder")) await lookAt(sample);
}

addEventListener("ready-to-score", () => setTimeout(() => rehearse().catch(() => {}), QUIET_MS));
