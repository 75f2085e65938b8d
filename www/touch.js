// A finger that lands on a slider or a chart may be starting to scroll. Nothing changes until it taps, or moves sideways.

const SLOP = 8; // pixels
const LONG_PRESS_MS = 500;
let touch = null;

const travel = (from, to) => [Math.abs(to.clientX - from.clientX), Math.abs(to.clientY - from.clientY)];

// `steepness` is how far up or down it may have gone for each pixel across.
function isSideways(down, move, steepness = 1) {
  const [across, upright] = travel(down, move);
  return Math.hypot(across, upright) > SLOP && across * steepness > upright;
}

export const isTap = (down, up) => travel(down, up)[1] <= 2 * SLOP;

// On a chart, a finger that has rested first may set off in any direction, which is how a stem is dragged.
export function isDeliberate(down, move, steepness) {
  const hasRested = move.timeStamp - down.timeStamp > LONG_PRESS_MS;
  return hasRested || isSideways(down, move, steepness);
}

// If the finger may be scrolling, the slider is put back, and `moved` is called for it later if it was not.
export function isScrolling(slider, moved) {
  if (!touch) return false;
  const wanted = slider.value;
  touch.apply = () => ((slider.value = wanted), moved(slider));
  slider.value = slider.dataset.text;
  return true;
}

function letThrough() {
  const { apply } = touch;
  touch = null;
  apply?.();
}

const listen = (type, listener) => document.addEventListener(type, listener, { capture: true, passive: true });
listen("pointerdown", (down) => (touch = down.pointerType === "mouse" ? null : { down }));
listen("pointermove", (move) => touch && isSideways(touch.down, move) && letThrough());
listen("pointerup", (up) => touch && (isTap(touch.down, up) ? letThrough() : (touch = null)));
// The browser cancels the pointer when it scrolls, but its own slider goes on following the finger.
for (const type of ["touchend", "touchcancel", "keydown"]) listen(type, () => (touch = null));
