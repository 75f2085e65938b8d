// Lets the chart follow a slider without the network. When one is touched, or about to be, the server sends the
// curves for all its stops. Without them, as for a prior that has no closed form, each move asks the server.

import { morphInto } from "./patch.js";
import { axesFor, drawStop, unpack } from "./sweep-drawing.js";

const DWELL_MS = 60; // a mouse that is only passing asks for nothing

export function createSweeps(root, channel, patcher) {
  let known = null; // the sweeps of one control, and the scenario that they are for
  let drag = null; // its handles, and the axes that it is being drawn on
  let limits, dwell; // of the chart that the server last drew, if that kind can be swept
  let isChartLeftToUs = false; // the latest reply came without one

  const chart = () => root.querySelector("#chart > svg");
  const keysOf = (handles) => handles.map((handle) => handle.dataset.key);
  const trackOf = ({ dataset, min, max, step }) => [dataset.key, +min, +max, +step];
  const valuesOf = (handles) => String(handles.map((handle) => handle.valueAsNumber));
  const present = () => known.sweeps.flatMap((sweep) => sweep.axes).find((axes) => String(axes.limits) === String(limits));

  // All that the curves rest on, but for the control itself.
  function basis(handles) {
    const others = new URLSearchParams(channel.currentLink());
    for (const key of [...keysOf(handles), "history"]) others.delete(key);
    return `${handles.map(trackOf)} ${channel.size()} ${others}`;
  }

  function prepare(handles) {
    if (!window.DecompressionStream || !limits) return;
    const isCurrent = known?.basis === basis(handles);
    const stillServes = () => present() && known.sweeps.every((sweep) => sweep.places.has(valuesOf(handles)));
    if (isCurrent && (known.link === channel.currentLink() || stillServes())) return;
    known = { basis: basis(handles), link: channel.currentLink(), handles, keys: keysOf(handles), sweeps: [] };
    channel.askForSweeps(handles.map(trackOf));
  }

  function sweepInHand() {
    const isKnown = drag?.hasMoved && String(known?.keys) === String(keysOf(drag.handles));
    return isKnown && known.sweeps.find(({ places }) => places.has(valuesOf(drag.handles)));
  }

  function draw() {
    const sweep = sweepInHand();
    if (drag) drag.isDrawn = Boolean(sweep);
    if (sweep) {
      const stop = sweep.places.get(valuesOf(drag.handles));
      drag.axes = axesFor(sweep, stop, drag.axes ?? present() ?? sweep.axes[0]);
      morphInto(chart(), drawStop(sweep, stop, drag.axes));
      patcher.spoil("chart");
    }
    channel.note({ swept: Boolean(sweep && !drag.isOver), axes: drag?.axes?.held ?? {} });
    // The sweep can go out of date while a request is on its way. Then nobody has drawn the chart, so ask again.
    if (isChartLeftToUs && !sweep) {
      isChartLeftToUs = false;
      channel.update();
    }
  }

  function takeServersChart(reply) {
    limits = reply.limits;
    patcher.mend("chart");
    if (drag && !sweepInHand()) drag.axes = null; // the server moves them for as long as it draws
  }

  // Before the reply's fragments are shown.
  function hear(reply, request) {
    if (!request) return;
    if (known && known.basis !== basis(known.handles)) known = null;
    if (reply.link) isChartLeftToUs = Boolean(request.swept);
    if (reply.link && !request.swept) takeServersChart(reply);
    const hasLanded = reply.link && !request.dragging && !drag?.handles.some(({ dataset }) => channel.isPending(dataset.key));
    if (drag?.isOver && hasLanded) drag = null;
    // After an edit to something else the drag needs new curves, for the sliders as this reply will leave them.
    const editedOthers = drag && request.edits.some(([name]) => !keysOf(drag.handles).includes(name));
    if (editedOthers) queueMicrotask(() => drag && !drag.isOver && prepare(drag.handles));
    if (reply.description) chart().setAttribute("aria-label", reply.description), patcher.spoil("chart");
    const asked = reply.sweeps && String(known?.keys) === String(request.sweep.map(([key]) => key)) && known;
    if (asked) Promise.all(reply.sweeps.map(unpack)).then((sweeps) => ((asked.sweeps = sweeps), draw()));
  }

  const handlesAt = (target) => [...(target.closest?.(".pair")?.children ?? (target.matches?.(".slider > [type=range]") ? [target] : []))];
  root.addEventListener("pointerover", ({ target, pointerType }) => {
    clearTimeout(dwell);
    if (pointerType === "mouse" && !drag && handlesAt(target).length) dwell = setTimeout(prepare, DWELL_MS, handlesAt(target));
  });

  return {
    hear,
    draw,
    isLeaving: () => drag?.isDrawn && !sweepInHand(), // from a stop that was drawn to one that has no curves
    begin(control) {
      clearTimeout(dwell);
      drag = { handles: handlesAt(control), axes: drag?.axes };
      prepare(drag.handles);
    },
    move() {
      if (drag) drag.hasMoved = true;
      // Both handles of a pair are in place by then.
      queueMicrotask(draw);
    },
    end() {
      if (drag) drag.isOver = true;
      channel.note({ swept: false });
    },
  };
}
