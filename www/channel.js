// One explorer's line to the server. One request is in flight at a time and the newest values win,
// so a slow network lowers the frame rate and never builds a queue.

import { isConnected, onConnection } from "./connection.js";

const SLOW_MS = 250;
const MOST_EDITS = 50;
const UNREADABLE = 0; // the `seq` of the reply to a request that the server could not read

let seq = 0;

// `status` is the element that shows whether the line is idle, working or offline.
export function createChannel(link, memory, status) {
  const state = { link, memory, dragging: false, pointer: null, has_nothing: true };
  let queued = [];
  let inFlight = null;
  let wanted = null; // null, "pointer" or "page"
  const firstSeq = seq + 1;
  let slowTimer, announce;
  const listeners = [];
  const waiting = [];

  function edit(key, text) {
    const sinceAction = queued.slice(queued.findLastIndex(([name]) => name === "do") + 1);
    const earlier = key !== "do" && sinceAction.find(([name]) => name === key);
    if (earlier) earlier[1] = text;
    else queued.push([key, text]);
    update();
  }

  function update(changes = {}) {
    Object.assign(state, changes);
    wanted = "page";
    status.removeAttribute("data-idle");
    queueMicrotask(send); // lets both handles of a pair travel together
  }

  function land() {
    inFlight = null;
    clearTimeout(slowTimer);
    status.removeAttribute("data-working");
  }

  function send() {
    if (inFlight || !wanted || !isConnected() || !announce || !state.size) return;
    inFlight = { ...state, seq: ++seq, edits: queued.splice(0, MOST_EDITS), only_pointer: wanted === "pointer" };
    wanted = queued.length ? "page" : null;
    slowTimer = setTimeout(() => status.toggleAttribute("data-working", true), SLOW_MS);
    announce();
  }

  function receive(reply) {
    // Shiny replays an output's last value to an explorer that has just taken another's place.
    if (reply.seq !== UNREADABLE && reply.seq < firstSeq) return;
    const answered = inFlight && [UNREADABLE, inFlight.seq].includes(reply.seq);
    if (answered) {
      land();
      if (reply.seq === UNREADABLE && Object.keys(state.memory).length) update({ memory: {} });
      if (reply.link) Object.assign(state, { link: reply.link, memory: reply.memory, has_nothing: false });
      // The rest of a slow curve is asked for slice by slice, so it stops as soon as nobody wants it.
      if (reply.more && !state.dragging) wanted = "page";
      send();
    }
    const idle = !inFlight && !wanted;
    for (const listener of listeners) listener(answered ? reply : { fragments: reply.fragments }, idle);
    status.toggleAttribute("data-idle", idle);
    if (idle) waiting.splice(0).forEach((resolve) => resolve());
  }

  function followConnection() {
    status.toggleAttribute("data-offline", !isConnected());
    if (isConnected()) return update();
    queued = [...(inFlight?.edits ?? []), ...queued];
    land();
    setTimeout(() => announce?.()); // that there is no request now: on reconnecting, Shiny repeats each input's last value
  }

  return {
    edit,
    update,
    receive,
    act: (action) => edit("do", action),
    request: () => inFlight,
    currentLink: () => state.link,
    hasRefused: () => Object.keys(state.memory.refused ?? {}).length > 0,
    isDragging: () => state.dragging,
    isPending: (key) => [...queued, ...(inFlight?.edits ?? [])].some(([name]) => name === key),
    onReply: (listener) => listeners.push(listener),
    settled: () => new Promise((resolve) => (inFlight || wanted ? waiting.push(resolve) : resolve())),
    point(pointer) {
      if (pointer === state.pointer) return;
      state.pointer = pointer;
      wanted ??= "pointer";
      send();
    },
    // Whatever is on its way belongs to the scenario that is being left.
    restore(link, memory) {
      queued = [];
      land();
      update({ link, memory });
    },
    open(announcer) {
      announce = announcer;
      onConnection.add(followConnection);
      update();
    },
    close() {
      announce = null;
      onConnection.delete(followConnection);
    },
  };
}
