// Tells the server how large the chart is, and where on it the pointer is.

export function followStage(root, { point, update }) {
  const [stage, chart] = ["stage", "chart"].map((id) => root.getElementById(id));
  let size;

  for (const type of ["pointermove", "pointerdown"]) {
    chart.addEventListener(type, ({ clientX }) => {
      if (chart.onlostpointercapture) return; // the pen has it
      const { left, width } = chart.getBoundingClientRect();
      point(Math.min(Math.max((clientX - left) / width, 0), 1));
    });
  }
  chart.addEventListener("pointerleave", ({ pointerType }) => pointerType === "mouse" && point(null));
  document.addEventListener("pointerdown", (event) => event.pointerType !== "mouse" && !event.composedPath().includes(chart) && point(null));
  document.addEventListener("keydown", ({ key }) => key === "Escape" && point(null));

  // Charts are drawn in units of a sixteenth of the page's type size, so they grow with it on a projector.
  function measure() {
    const zoom = parseFloat(getComputedStyle(document.documentElement).fontSize) / 16;
    const height = parseFloat(getComputedStyle(stage, "::before").height) || 0; // none while it is hidden
    const measured = [stage.clientWidth, height].map((pixels) => Math.min(Math.max(Math.round(pixels / zoom), 160), 6000));
    if (String(measured) !== String(size)) update({ size: (size = measured) });
  }
  new ResizeObserver(measure).observe(stage);
  measure();
}
