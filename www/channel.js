// One explorer's line to the server. One request is in flight at a time and the newest values win,
// so a slow network lowers the frame rate and never builds a queue.

import { isConnected, onConnection } from "./connection.js";

const SLOW_MS = 250;
const PATIENCE_MS = 1500;
const MOST_EDITS = 50;
const UNREADABLE = 0; // the `seq` of the reply to a request that the server could not read

let seq = 0;
// It changes only with an answer, so that the server can tell a request that is sent again from a new one.
const newId = () => Math.random().toString(36).slice(2);

// `status` is the element that shows whether the line is idle, working or offline.
export function createChannel(link, memory, status) {
  const state = { id: newId(), link, memory, dragging: false, pointer: null, has_nothing: true };
  let queued = [];
  let inFlight = null;
  let wanted = null; // null, "pointer" or "page"
  const firstSeq = seq + 1;
  let sweep = []; // the sliders whose stops are wanted
  let sweptKeys = []; // those whose stops were last asked for
  let [pause, sentAt] = [0, 0]; // while the page draws a drag itself, the server says how often to ask
  let slowTimer, sendTimer, announce;
  const listeners = [];
  const beforeMove = [];
  const beforeRestore = [];
  const waiting = [];

  // `keepsEarlier` is for a value that may be refused, which leaves the one before it standing.
  function edit(key, text, keepsEarlier = false) {
    const sinceAction = queued.slice(queued.findLastIndex(([name]) => name === "do") + 1);
    const earlier = key !== "do" && !keepsEarlier && sinceAction.findLast(([name]) => name === key);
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

  // What is in flight goes back into the queue, and the server drops it when the next request comes.
  function takeBack() {
    queued = [...(inFlight?.edits ?? []), ...queued];
    land();
  }

  function send() {
    if (!wanted || !isConnected() || !announce || !state.size) return;
    const waited = performance.now() - sentAt;
    // Nobody should have to sit out a slow answer that they no longer want.
    const isOvertaking = inFlight && queued.length && !state.dragging;
    const due = isOvertaking ? PATIENCE_MS : inFlight ? Infinity : state.swept ? pause : 0;
    clearTimeout(sendTimer);
    if (waited < due) return void (due < Infinity && (sendTimer = setTimeout(send, due - waited)));
    takeBack();
    // A sweep goes ahead of the drag's own edits, and alone, since it is what the chart is waiting for.
    const isLight = wanted === "pointer" || (sweep.length > 0 && state.dragging && queued.every(isBeingSwept));
    inFlight = { ...state, seq: ++seq, edits: isLight ? [] : queued.splice(0, MOST_EDITS), only_pointer: isLight, sweep };
    // Any other edit changes the curves in a way that the sweep does not know, so the server must draw them.
    inFlight.swept &&= inFlight.edits.every(isBeingSwept);
    if (wanted === "pointer" || !isLight) wanted = queued.length ? "page" : null;
    state.typed &&= isLight;
    [sweep, sentAt] = [[], performance.now()];
    slowTimer = setTimeout(() => status.toggleAttribute("data-working", !state.swept), SLOW_MS);
    announce();
  }

  const isIdle = () => !inFlight && !wanted;
  const isBeingSwept = ([name]) => sweptKeys.includes(name);

  function receive(reply) {
    // Shiny replays an output's last value to an explorer that has just taken another's place.
    if (reply.seq !== UNREADABLE && reply.seq < firstSeq) return;
    const answered = [UNREADABLE, inFlight?.seq].includes(reply.seq) && inFlight;
    if (answered && reply.moved && isMoveTooSoon()) return putOffMove();
    if (answered) {
      land();
      state.id = newId();
      if (reply.seq === UNREADABLE && Object.keys(state.memory).length) update({ memory: {} });
      if (reply.link) Object.assign(state, { link: reply.link, memory: reply.memory, has_nothing: false });
      // The rest of a slow curve is asked for slice by slice, so it stops as soon as nobody wants it.
      if (reply.more && !state.dragging) wanted = "page";
      pause = reply.pause ?? pause;
      if (reply.sweeps && state.dragging) state.swept = true; // or soon will be
      send();
    }
    for (const listener of listeners) listener(answered ? reply : { fragments: reply.fragments }, isIdle(), answered);
    // A listener may have asked for more.
    status.toggleAttribute("data-idle", isIdle());
    if (isIdle()) waiting.splice(0).forEach((resolve) => resolve());
  }

  // Edits that were made while a move was on its way belong to the page that is being left.
  function isMoveTooSoon() {
    for (const listener of beforeMove) listener();
    return queued.length > 0 || state.dragging;
  }

  // The server moves a page only in answer to a request with no edits, so nothing is lost with that answer.
  function putOffMove() {
    land();
    update({ has_nothing: true });
  }

  function followConnection() {
    status.toggleAttribute("data-offline", !isConnected());
    if (isConnected()) return update();
    takeBack();
    setTimeout(() => announce?.()); // that there is no request now: on reconnecting, Shiny repeats each input's last value
  }

  return {
    edit,
    update,
    receive,
    act: (action) => edit("do", action),
    // In place of one that begins the same way and has not yet gone.
    actInstead(beginning, action) {
      if (queued.at(-1)?.[1].startsWith(beginning)) queued.pop();
      edit("do", action);
    },
    request: () => inFlight,
    note: (changes) => Object.assign(state, changes), // for whenever the next request goes
    size: () => state.size,
    currentLink: () => state.link,
    hasRefused: () => Object.keys(state.memory.refused ?? {}).length > 0,
    isDragging: () => state.dragging,
    isPending: (key) => [...queued, ...(inFlight?.edits ?? [])].some(([name]) => name === key),
    onReply: (listener) => listeners.push(listener),
    beforeMove: (listener) => beforeMove.push(listener),
    beforeRestore: (listener) => beforeRestore.push(listener), // it may add to the memory, from the present one
    settled: () => new Promise((resolve) => (isIdle() ? resolve() : waiting.push(resolve))),
    askForSweeps(sliders) {
      sweep = sliders;
      sweptKeys = sliders.map(([key]) => key);
      wanted ??= "pointer";
      status.removeAttribute("data-idle");
      send();
    },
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
      for (const listener of beforeRestore) listener(memory, state.memory);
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
