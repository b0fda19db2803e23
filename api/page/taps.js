// Makes a double tap one tap, even where the first has put another control under the finger.

const DOUBLE_TAP_MS = 500;
const NOTICING_MS = 250; // before which a player cannot have meant what has just appeared
const NEAR = { mouse: 4, finger: 24 };

/** @type {{ until: number, x: number, y: number, key?: string, repeats: boolean } | null} */
let last = null;

export function justChanged() {
  if (last) last.until = Math.max(last.until, performance.now() + NOTICING_MS);
}

/** @param {MouseEvent} event */
function onclick(event) {
  const target = /** @type {Element} */ (event.target);
  if (target.matches("input, select, textarea, a")) return;
  const control = target.closest("button");
  const { key, repeats } = control?.dataset ?? {};
  const [x, y] = event.detail ? [event.clientX, event.clientY] : [NaN, NaN]; // a key press has no place
  const near = /** @type {PointerEvent} */ (event).pointerType === "mouse" ? NEAR.mouse : NEAR.finger;
  const isSecond = last && event.timeStamp < last.until && ((key && key === last.key) || Math.hypot(x - last.x, y - last.y) < near);
  if (isSecond && !(last?.repeats && repeats !== undefined)) {
    event.preventDefault();
    event.stopPropagation();
    return;
  }
  last = { until: event.timeStamp + DOUBLE_TAP_MS, x, y, key, repeats: repeats !== undefined };
  // Safari leaves the focus in a field when a button is tapped, and so would not report what was typed.
  if (control && document.activeElement instanceof HTMLInputElement) document.activeElement.blur();
}

addEventListener("click", onclick, { capture: true });
