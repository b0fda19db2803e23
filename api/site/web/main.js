// What the site adds to the page.

import { memoryText } from "../../page/photos.js";
import { remember } from "./backend.js";
import "./status.js";

// Reading the tile memory takes longer than a photo, so it is done before one comes. A photo reports any fault in it.
memoryText().then(remember).catch(() => {});
