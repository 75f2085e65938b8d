// Drawing on a chart, or dragging a handle, that has a `data-pad`. It sends where the pointer went, as shares of the plot.

import { isDeliberate, isTap } from "./touch.js";

const LEAST_MOVE = 2; // pixels
const HANDLE_SLOP = 5;
const MOST_PLACES = 1000; // in one message; older ones were sent many seconds ago
const DRAWN_STEEPNESS = 2; // a drawn hump may set off twice as far up as across

export function listenToPen(root, { act, actInstead, point, update }, controls) {
  const [chart, trail] = [root.getElementById("chart"), root.querySelector("#trail polyline")];
  const isDrawing = () => chart.classList.contains("drawing");

  // The page scrolls under a finger until its stroke has begun.
  chart.addEventListener("touchmove", (event) => isDrawing() && event.cancelable && event.preventDefault(), { passive: false });

  chart.addEventListener("pointerdown", (down) => {
    const pad = down.target.closest("[data-pad]");
    if (!pad || down.button || !down.isPrimary) return;
    down.preventDefault();
    controls.commitTyping();
    // What the chart stands for is taken now, since the curve is scaled afresh as it changes.
    const order = pad.dataset.pad;
    const plot = pad.closest("[data-area]");
    const [shares, origin] = [sharesOf(plot), chart.getBoundingClientRect()];
    const isHandle = pad !== plot;
    const leavesTrail = !isHandle && !order.includes("lift:");
    const steepness = order.includes("sketch:") ? DRAWN_STEEPNESS : 1;
    const path = [shares(down)];
    let last = down;

    // Each message holds the stroke so far, so it takes the place of one that has not yet gone.
    function send(now) {
      const isFirst = path.length === 1;
      path.push(shares(now));
      const places = path.slice(isHandle ? -2 : -MOST_PLACES);
      const action = `${order},${path[0][0]},${places}`;
      if (isFirst) act(`stroke:${action}`);
      else actInstead(order, action);
      if (leavesTrail) trail.points.appendItem(pointAt(trail, now, origin));
      last = now;
    }

    function begin(now) {
      chart.classList.add("drawing");
      update({ dragging: true, drawing: true });
      point(null);
      if (leavesTrail) trail.points.appendItem(pointAt(trail, down, origin));
      send(now);
    }

    // A click on a handle must not move it, and a finger may be starting to scroll.
    function begins(move) {
      if (isHandle && Math.abs(move.clientX - down.clientX) < HANDLE_SLOP) return false;
      return down.pointerType === "mouse" || isDeliberate(down, move, steepness);
    }

    if (down.pointerType === "mouse" && !isHandle) begin(down);
    chart.setPointerCapture(down.pointerId);
    chart.onpointermove = (move) => {
      const distance = Math.hypot(move.clientX - last.clientX, move.clientY - last.clientY);
      if (move.pointerId !== down.pointerId || distance < LEAST_MOVE) return;
      if (isDrawing()) send(move);
      else if (begins(move)) begin(move);
    };
    chart.onpointerup = (up) => {
      if (up.pointerId === down.pointerId && !isDrawing() && !isHandle && isTap(down, up)) begin(down);
    };
    chart.onlostpointercapture = ({ pointerId }) => {
      if (pointerId !== down.pointerId) return;
      chart.onpointermove = chart.onpointerup = chart.onlostpointercapture = null;
      if (!isDrawing()) return;
      chart.classList.remove("drawing");
      trail.points.clear();
      update({ dragging: false, drawing: false, typed: isHandle }); // sliders refit, as they do to a typed value
    };
  });
}

// Gives a function from a pointer's place to its shares of the way across and up the plot, as that lies now.
function sharesOf(plot) {
  const [left, top, width, height] = plot.dataset.area.split(" ").map(Number);
  const toPlot = plot.getScreenCTM().inverse();
  return ({ clientX, clientY }) => {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(toPlot);
    return [(x - left) / width, 1 - (y - top) / height].map((share) => +share.toFixed(4));
  };
}

const pointAt = (trail, { clientX, clientY }, { left, top }) =>
  Object.assign(trail.ownerSVGElement.createSVGPoint(), { x: clientX - left, y: clientY - top });
