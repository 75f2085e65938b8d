// A finger that lands on a slider may be starting to scroll. The value waits until it taps, or moves sideways.

const SLOP = 8; // pixels
let touch = null;

// If it may be, the slider is put back, and `moved` is called for it later if it was not.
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
const travel = ({ clientX, clientY }) => [Math.abs(clientX - touch.x), Math.abs(clientY - touch.y)];
listen("pointerdown", ({ pointerType, clientX, clientY }) => (touch = pointerType === "mouse" ? null : { x: clientX, y: clientY }));
listen("pointermove", (event) => touch && travel(event)[0] > Math.max(SLOP, travel(event)[1]) && letThrough());
listen("pointerup", (event) => touch && (travel(event)[1] <= 2 * SLOP ? letThrough() : (touch = null)));
// The browser cancels the pointer when it scrolls, but its own slider goes on following the finger.
for (const type of ["touchend", "touchcancel", "keydown"]) listen(type, () => (touch = null));
