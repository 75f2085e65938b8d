// The line to the server. One request is in flight at a time and the newest values win,
// so a slow network lowers the frame rate and never builds a queue.

const SLOW_MS = 250;
const MOST_EDITS = 50;

const state = { link: location.search.slice(1), memory: history.state?.memory ?? {}, dragging: false, pointer: null };
let queued = [];
let inFlight = null;
let wanted = null; // null, "pointer" or "page"
let connected = false;
let seq = 0;
let slowTimer;
const listeners = [];
const waiting = [];

export const currentLink = () => state.link;
export const hasRefused = () => Object.keys(state.memory.refused ?? {}).length > 0;
export const isDragging = () => state.dragging;
export const onReply = (listener) => listeners.push(listener);
export const isPending = (key) => [...queued, ...(inFlight?.edits ?? [])].some(([name]) => name === key);
export const settled = () => new Promise((resolve) => (inFlight || wanted ? waiting.push(resolve) : resolve()));

export function edit(key, text) {
  const sinceAction = queued.slice(queued.findLastIndex(([name]) => name === "do") + 1);
  const earlier = key !== "do" && sinceAction.find(([name]) => name === key);
  if (earlier) earlier[1] = text;
  else queued.push([key, text]);
  update();
}

export const act = (action) => edit("do", action);

export function update(changes = {}) {
  Object.assign(state, changes);
  wanted = "page";
  document.body.removeAttribute("data-idle");
  queueMicrotask(send); // lets both handles of a pair travel together
}

// Whatever is on its way belongs to the scenario that is being left.
export function restore(link, memory) {
  [queued, inFlight] = [[], null];
  clearTimeout(slowTimer);
  update({ link, memory });
}

export function point(pointer) {
  state.pointer = pointer;
  wanted ??= "pointer";
  send();
}

function send() {
  if (inFlight || !wanted || !connected) return;
  inFlight = { ...state, seq: ++seq, edits: queued.splice(0, MOST_EDITS), only_pointer: wanted === "pointer" };
  wanted = queued.length ? "page" : null;
  slowTimer = setTimeout(() => document.body.classList.add("working"), SLOW_MS);
  Shiny.setInputValue("page-request", inFlight, { priority: "event" });
}

function receive(reply) {
  const answered = reply.unreadable || reply.seq === inFlight?.seq;
  if (answered) {
    inFlight = null;
    clearTimeout(slowTimer);
    if (document.body.classList.contains("working")) document.body.classList.remove("working");
    if (reply.unreadable) state.memory = {};
    if (reply.link) Object.assign(state, { link: reply.link, memory: reply.memory });
    send();
  }
  const idle = !inFlight && !wanted;
  for (const listener of listeners) listener(answered ? reply : { fragments: reply.fragments }, idle);
  if (idle) waiting.splice(0).forEach((resolve) => resolve());
}

export function connect(onConnected) {
  Shiny.addCustomMessageHandler("page", receive);
  Shiny.addCustomMessageHandler("refresh", (_) => update());
  jQuery(document)
    .on("shiny:connected", () =>
      setTimeout(() => {
        connected = true;
        document.body.classList.remove("offline");
        onConnected();
        update();
      }),
    )
    .on("shiny:disconnected", () => {
      connected = false;
      queued = [...(inFlight?.edits ?? []), ...queued];
      inFlight = null;
      clearTimeout(slowTimer);
      document.body.classList.add("offline");
    });
}
