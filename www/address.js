// Keeps the scenario in the address bar without adding to history.

// Safari throws after 100 changes in 30 seconds, so a drag writes at intervals and its end at once.
const DRAG_INTERVAL_MS = 400;
const BURST = 20;
let allowance = BURST;
let checked = 0;
let timer;
let written = "";

export function keepAddress(link, { playing, refused, row, ...memory }, dragging) {
  clearTimeout(timer);
  const state = link + JSON.stringify(memory);
  if (state === written) return;
  const now = performance.now();
  allowance = Math.min(allowance + (now - checked) / DRAG_INTERVAL_MS, BURST);
  checked = now;
  const write = () => {
    allowance -= 1;
    written = state;
    history.replaceState({ memory }, "", `?${link}`);
  };
  if (allowance >= (dragging ? BURST : 1)) write();
  else timer = setTimeout(write, DRAG_INTERVAL_MS);
}
