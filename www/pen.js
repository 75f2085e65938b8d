// Drawing on a chart, or dragging a handle, that has a `data-pad`. It sends where the pointer went, as shares of the plot.

const LEAST_MOVE = 2; // pixels
const HANDLE_SLOP = 5;

export function listenToPen(root, { act, actInstead, point, update }, controls) {
  const [chart, trail] = [root.getElementById("chart"), root.querySelector("#trail polyline")];

  chart.addEventListener("pointerdown", (event) => {
    const pad = event.target.closest("[data-pad]");
    if (!pad || event.button || !event.isPrimary) return;
    event.preventDefault();
    controls.commitTyping();
    // What the chart stands for is taken now, since the curve is scaled afresh as it changes.
    const order = pad.dataset.pad;
    const plot = pad.closest("[data-area]");
    const [left, top, width, height] = plot.dataset.area.split(" ").map(Number);
    const [toPlot, origin] = [plot.getScreenCTM().inverse(), chart.getBoundingClientRect()];
    const shares = ({ clientX, clientY }) => {
      const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(toPlot);
      return [(x - left) / width, 1 - (y - top) / height].map((share) => +share.toFixed(4));
    };
    const isHandle = pad !== plot;
    let last = event;
    const send = (now, prefix = "") => {
      const action = `${prefix}${order},${[shares(event)[0], ...shares(last), ...shares(now)]}`;
      if (isHandle) actInstead(order, action);
      else act(action);
      if (!isHandle && !order.includes("lift:")) trail.points.appendItem(pointAt(trail, now, origin));
      last = now;
    };
    update({ dragging: true, drawing: true });
    point(null);
    if (!isHandle) send(event, "stroke:");
    chart.setPointerCapture(event.pointerId);
    chart.onpointermove = (move) => {
      const isFarEnough = Math.hypot(move.clientX - last.clientX, move.clientY - last.clientY) >= LEAST_MOVE;
      // A handle waits for a sideways move, since a finger on it may be tapping or scrolling.
      const begins = isHandle && last === event;
      if (begins && Math.abs(move.clientX - event.clientX) < HANDLE_SLOP) return;
      if (move.pointerId === event.pointerId && isFarEnough) send(move, begins ? "stroke:" : "");
    };
    chart.onlostpointercapture = () => {
      chart.onpointermove = chart.onlostpointercapture = null;
      trail.points.clear();
      update({ dragging: false, drawing: false, typed: isHandle }); // sliders refit, as they do to a typed value
    };
  });
}

const pointAt = (trail, { clientX, clientY }, { left, top }) =>
  Object.assign(trail.ownerSVGElement.createSVGPoint(), { x: clientX - left, y: clientY - top });
