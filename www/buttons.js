// A button's `data-do` holds actions for the server, or after a "#" a command for the browser.

const DOUBLE_CLICK_MS = 400; // a phone does not count taps in `detail`

export function listenToButtons(root, { channel, controls, commands, toast }) {
  let lastClick = {};

  // The second click of a double click, which may land on whatever has taken the button's place.
  function isEcho(button, { detail, timeStamp }) {
    const { order, at } = lastClick;
    lastClick = { order: button.dataset.do, at: timeStamp };
    if (button.dataset.do !== order) return detail > 1;
    return !("repeats" in button.dataset) && (detail > 1 || timeStamp - at < DOUBLE_CLICK_MS);
  }

  root.addEventListener("input", () => (lastClick = {}));
  root.addEventListener("click", async (event) => {
    const button = event.target.closest("[data-do]");
    if (!button || (button.href && (event.ctrlKey || event.metaKey || event.shiftKey))) return;
    event.preventDefault();
    if (isEcho(button, event)) return;
    const order = button.dataset.do;
    controls.commitTyping();
    if (button.ariaDisabled === "true") {
      await channel.settled(); // what was typed a moment ago may be about to enable it
      if (!button.isConnected || button.dataset.do !== order || button.ariaDisabled === "true") return;
    }
    if (button.dataset.confirm && !confirm(button.dataset.confirm)) return;
    if (!order.startsWith("#")) return order.split(" ").forEach(channel.act);
    const [name, argument] = order.slice(1).split(":");
    try {
      await commands[name](argument, button);
    } catch (error) {
      toast(error.message, 10_000);
    }
  });
}
