// On a phone the sentence, or a lesson's task, scrolls away under the chart.
// Whatever a control changes in it is then repeated in sight.

const SHOWN_MS = 5000;

export function keepAnswerInSight(root, channel) {
  const [sentence, stage, card, controls, echo] = ["sentence", "stage", "card", "controls", "echo"].map((id) => root.getElementById(id));
  const task = () => card.querySelector(".task");
  const text = () => task()?.textContent ?? sentence.firstChild?.nodeValue ?? "";
  const said = () => text().replace(/([.?])\s+(?=[A-Z])/g, "$1\0").split("\0").map((part) => part.trim());
  let used, before, timer;

  function hide() {
    [echo.textContent, used] = ["", null];
  }

  for (const type of ["pointerdown", "keydown"]) {
    controls.addEventListener(type, ({ target }) => ([used, before] = [target, said()]));
  }
  root.addEventListener("scroll", () => echo.textContent && hide(), { capture: true, passive: true });

  channel.onReply(({ link, moved }) => {
    if (!link || !used) return;
    if (moved || !used.isConnected) return hide(); // what it repeats is of a page that has gone
    const [{ top, bottom }, chart] = [(task() ?? sentence).getBoundingClientRect(), stage.getBoundingClientRect()];
    const isInSight = top >= chart.bottom - 4 && bottom <= innerHeight;
    const isOneColumn = getComputedStyle(stage).position === "sticky";
    if (isInSight || !isOneColumn || card.querySelector(".verdict:not(:empty)")) return hide();
    echo.textContent = said().filter((part) => !before.includes(part)).join(" ");
    // Not over the control that is in use.
    const isLow = used.getBoundingClientRect().bottom > innerHeight - echo.offsetHeight - 24;
    echo.style.cssText = isLow ? `top: ${chart.bottom}px; bottom: auto` : "";
    clearTimeout(timer);
    if (!channel.isDragging()) timer = setTimeout(hide, SHOWN_MS);
  });
}
