// Picking a sheet's columns by clicking a heading, or by dragging or shift-clicking across several.

// `pick` gets the columns' references, and whether they are now in use.
export function followHeadings(container, pick) {
  const headings = () => [...container.querySelectorAll(".heading:enabled")];
  const isPressed = (heading) => heading.ariaPressed === "true";
  let anchor, dragged;

  function between(first, last) {
    const all = headings();
    const ends = [all.indexOf(first), all.indexOf(last)];
    return ends.includes(-1) ? [last] : all.slice(Math.min(...ends), Math.max(...ends) + 1);
  }

  function mark(run) {
    for (const heading of headings()) heading.classList.toggle("dragged", run.includes(heading));
  }

  function finish(run) {
    const isUsed = !run.every(isPressed);
    for (const heading of run) heading.ariaPressed = isUsed;
    pick(run.map((heading) => heading.dataset.column), isUsed);
  }

  // A finger that drags across the sheet scrolls it, so only a mouse or a pen selects in that way.
  container.addEventListener("pointerdown", ({ target, pointerType, shiftKey, button }) => {
    const heading = target.closest(".heading:enabled");
    if (heading && pointerType !== "touch" && !shiftKey && !button) dragged = { first: heading, run: [heading] };
  });
  container.addEventListener("pointermove", ({ target }) => {
    const cell = target.closest("th, td");
    const heading = dragged && cell?.closest("table").rows[0].cells[cell.cellIndex]?.querySelector(".heading:enabled");
    if (heading) mark((dragged.run = between(dragged.first, heading)));
  });
  addEventListener("pointerup", () => {
    if (dragged?.run.length > 1) finish(dragged.run);
    if (dragged) mark([]);
    dragged = null;
  });
  container.addEventListener("click", ({ target, shiftKey }) => {
    const heading = target.closest(".heading");
    if (!heading) return;
    finish(shiftKey && anchor ? between(anchor, heading) : [heading]);
    anchor = heading;
  });
}
