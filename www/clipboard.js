// Copies text that may still be on its way. WebKit allows a copy only inside the click that asked for it.

// It lends the click to timers that were set during it, for up to a second.
const LENT_MS = [0, 100, 200, 350, 500, 700, 900];

// `coming` is a promise of the text. Call this before any `await`.
export async function copy(coming, button) {
  // navigator.clipboard is missing over plain http, which is how a class reaches a laptop.
  const done = navigator.clipboard && window.ClipboardItem && (await copyPromised(coming));
  if (!done && !(await copySoon(coming, button))) throw new Error(`The browser did not allow that. Press ${button.textContent} again.`);
}

function copyPromised(coming) {
  const blob = coming.then((text) => new Blob([text], { type: "text/plain" }));
  const written = navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })]);
  return Promise.all([blob, written]).then(() => true, () => false);
}

async function copySoon(coming, button) {
  let text, done;
  const attempt = () => (done ||= text !== undefined && copySelected(text, button));
  const timers = LENT_MS.map((delay) => new Promise((resolve) => setTimeout(() => resolve(attempt()), delay)));
  text = await coming;
  attempt();
  for (const timer of timers) if (!done) await timer;
  return done;
}

function copySelected(text, button) {
  const box = Object.assign(document.createElement("textarea"), { value: text, className: "unseen", readOnly: true });
  button.after(box);
  box.select();
  const done = document.execCommand("copy");
  box.remove();
  button.focus();
  return done;
}
