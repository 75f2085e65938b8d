// Keeps the scenario in the address bar. Only a step that replaces someone's work adds to history.

// Safari throws after 100 changes in 30 seconds, so a drag writes at intervals and its end at once.
const DRAG_INTERVAL_MS = 400;
const BURST = 20;
let allowance = BURST;
let checked = 0;
let timer;
let written = "";

const lasting = ({ playing, ...memory }) => memory;

// `replaced` holds the page as it was just before each such step, typing included.
function keepAddress({ link, memory: whole, replaced = [] }, dragging) {
  clearTimeout(timer);
  for (const earlier of replaced) {
    history.replaceState({ memory: lasting(earlier.memory) }, "", `?${earlier.link}`);
    history.pushState(history.state, "");
    written = "";
  }
  const memory = lasting(whole);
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
  if (!dragging && allowance >= 1) write();
  else timer = setTimeout(write, allowance >= BURST ? 0 : DRAG_INTERVAL_MS); // even then, after the picture
}

export function followAddress({ isDragging, onReply, restore }) {
  onReply((reply) => reply.link && keepAddress(reply, isDragging()));
  addEventListener("popstate", ({ state }) => {
    if (!state) return; // a link within the page
    clearTimeout(timer);
    written = "";
    restore(location.search.slice(1), state.memory);
  });
}
