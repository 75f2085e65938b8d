// Wires the page together. The browser only sends values and shows what comes back.

import { keepAddress, onHistory } from "./address.js";
import { hold } from "./belongings.js";
import { act, connect, isDragging, onReply, point, restore, update } from "./channel.js";
import { commitTyping, listenToControls, showValues } from "./controls.js";
import { listenToDrags } from "./drag.js";
import { fileCommands } from "./files.js";
import { patch } from "./patch.js";
import { save, sharingCommands, toast } from "./sharing.js";
import { listenToTouches } from "./touch.js";

const PLAY_MS = 450;
const SPEAK_MS = 700;
const DOUBLE_CLICK_MS = 400; // a phone does not count taps in `detail`
const commands = { ...sharingCommands, ...fileCommands };
const [stage, chart, sentence, spoken] = ["stage", "chart", "sentence", "spoken"].map((id) => document.getElementById(id));
let playTimer, speakTimer, size, lessonPlace, lessonDone;
let lastClick = {};

onReply((reply, idle) => {
  keepingFocus(() => patch(reply.fragments ?? {}));
  showValues();
  if (reply.download) save(...reply.download);
  document.body.toggleAttribute("data-idle", idle);
  if (!reply.link) return;
  keepAddress(reply, isDragging());

  if (idle && !isDragging()) followLesson(reply.link);

  const { playing } = reply.memory;
  if (!playing) playTimer = clearTimeout(playTimer);
  else playTimer ??= setTimeout(() => ((playTimer = undefined), act(`again:${playing}`)), PLAY_MS);

  // Screen readers hear the sentence once it has stopped changing.
  clearTimeout(speakTimer);
  const said = (document.querySelector(".examples") ? "For example: " : "") + sentence.textContent;
  speakTimer = setTimeout(() => spoken.textContent !== said && (spoken.textContent = said), SPEAK_MS);
});

// On a phone the lesson's card is above the controls, out of sight when a task is finished.
function followLesson(link) {
  const keys = new URLSearchParams(link);
  const verdict = document.querySelector(".verdict:not(:empty)");
  const place = keys.has("lesson") && `${keys.get("lesson")} ${keys.get("step")}`;
  if (place && place !== lessonPlace) scrollTo(0, 0), document.getElementById("card").scrollTo(0, 0);
  else if (verdict && !lessonDone) verdict.nextElementSibling.scrollIntoView({ block: "nearest", behavior: "smooth" });
  [lessonPlace, lessonDone] = [place, Boolean(verdict)];
}

// A button that removes itself must not send a keyboard user back to the top of the page.
function keepingFocus(change) {
  const focused = document.activeElement;
  const slots = [];
  for (let slot = focused; (slot = slot?.parentElement?.closest("[data-slot]")); ) slots.push(slot);
  change();
  if (focused.isConnected) return;
  const nearby = [...slots, document.body].filter((slot) => slot.isConnected);
  nearby.map((slot) => slot.querySelector("#lesson-next") ?? slot.querySelector("button, input")).find(Boolean)?.focus({ preventScroll: true });
}

function closeMenus(except) {
  for (const menu of document.querySelectorAll(".menu[open]")) {
    if (menu.contains(except)) continue;
    if (menu.contains(document.activeElement)) menu.firstElementChild.focus();
    menu.open = false;
  }
}

// The second click of a double click, which may land on whatever has taken the button's place.
function isEcho(button, { detail, timeStamp }) {
  const { order, at } = lastClick;
  lastClick = { order: button.dataset.do, at: timeStamp };
  if (button.dataset.do !== order) return detail > 1;
  return !("repeats" in button.dataset) && (detail > 1 || timeStamp - at < DOUBLE_CLICK_MS);
}

document.addEventListener("input", () => (lastClick = {}));
document.addEventListener("click", async (event) => {
  const button = event.target.closest("[data-do]");
  closeMenus(button ? null : event.target);
  if (!button || (button.href && (event.ctrlKey || event.metaKey || event.shiftKey))) return;
  event.preventDefault();
  if (isEcho(button, event) || button.ariaDisabled === "true") return;
  if (button.dataset.confirm && !confirm(button.dataset.confirm)) return;
  commitTyping();
  const order = button.dataset.do;
  if (!order.startsWith("#")) return order.split(" ").forEach(act);
  const [name, argument] = order.slice(1).split(":");
  try {
    await commands[name](argument, button);
  } catch (error) {
    toast(error.message, 10_000);
  }
});
document.addEventListener("keydown", ({ key }) => key === "Escape" && (closeMenus(null), point(null)));
document.addEventListener("focusin", ({ target }) => closeMenus(target));

for (const type of ["pointermove", "pointerdown"]) {
  chart.addEventListener(type, ({ clientX }) => {
    const { left, width } = chart.getBoundingClientRect();
    point(Math.min(Math.max((clientX - left) / width, 0), 1));
  });
}
chart.addEventListener("pointerleave", ({ pointerType }) => pointerType === "mouse" && point(null));
document.addEventListener("pointerdown", ({ target, pointerType }) => pointerType !== "mouse" && !chart.contains(target) && point(null));

// Charts are drawn in units of a sixteenth of the page's type size, so they grow with it on a projector.
function measure() {
  const zoom = parseFloat(getComputedStyle(document.documentElement).fontSize) / 16;
  const height = parseFloat(getComputedStyle(stage, "::before").height);
  const measured = [stage.clientWidth, height].map((pixels) => Math.min(Math.max(Math.round(pixels / zoom), 160), 6000));
  if (String(measured) !== String(size)) update({ size: (size = measured) });
}
new ResizeObserver(measure).observe(stage);

measure();
listenToTouches();
listenToControls();
listenToDrags();
onHistory(restore);
connect(hold);
