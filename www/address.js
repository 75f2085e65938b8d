// Keeps the scenario in the address bar. Only a step that replaces someone's work adds to history.

// Safari throws after 100 changes in 30 seconds, so a drag writes at intervals and its end at once.
const DRAG_INTERVAL_MS = 400;
const BURST = 20;
let allowance = BURST;
let checked = 0;
let timer, unwritten;
let written = "";

export function keepAddress(link, { playing, refused, row, ...memory }, dragging, replaces) {
  clearTimeout(timer);
  if (replaces) {
    unwritten?.();
    history.pushState(history.state, "");
  }
  unwritten = null;
  const state = link + JSON.stringify(memory);
  if (state === written) return;
  const now = performance.now();
  allowance = Math.min(allowance + (now - checked) / DRAG_INTERVAL_MS, BURST);
  checked = now;
  const write = () => {
    allowance -= 1;
    written = state;
    unwritten = null;
    history.replaceState({ memory }, "", `?${link}`);
  };
  if (allowance >= (dragging ? BURST : 1)) write();
  else timer = setTimeout((unwritten = write), DRAG_INTERVAL_MS);
}

export function onHistory(restore) {
  addEventListener("popstate", ({ state }) => {
    if (!state) return; // a link within the page
    clearTimeout(timer);
    [unwritten, written] = [null, ""];
    restore(location.search.slice(1), state.memory);
  });
}
