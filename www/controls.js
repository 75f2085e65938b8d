// Sends what people do to the controls, and shows the values that come back.

import { edit, isDragging, isPending, update } from "./channel.js";

const TYPING_PAUSE_MS = 600;
const typing = new Map(); // a box whose text is not yet sent, and its timer
let held = null; // the slider, or pair of them, under the pointer

const isBox = (control) => control.matches("[type=number], [type=text], textarea");
const sliderOf = (box) => document.getElementById(`range-${box.dataset.key}`);

export function showValues() {
  for (const control of document.querySelectorAll("[data-key]")) {
    const { key, text } = control.dataset;
    if (!isPending(key) && !typing.has(control)) {
      if (control.type === "checkbox") control.checked = text === "1";
      else if (control.type === "radio") control.checked = text === control.value;
      else if (!held?.contains(control) && !alreadyShows(control, text)) control.value = text;
    }
    if (control.type === "range") paint(control);
  }
}

// Half-typed text such as "0.50" or "two words " must not be tidied under the cursor.
function alreadyShows(control, text) {
  if (control !== document.activeElement || !isBox(control)) return control.value === text;
  return control.type === "number" && text ? control.valueAsNumber === Number(text) : control.value.trim() === text.trim();
}

function paint(slider) {
  const share = String((slider.value - slider.min) / (slider.max - slider.min));
  const pair = slider.closest(".pair");
  const [target, name] = pair ? [pair, slider === pair.firstElementChild ? "--from" : "--share"] : [slider, "--share"];
  if (target.style.getPropertyValue(name) !== share) target.style.setProperty(name, share);
}

export function slid(slider) {
  const sendSlider = (handle) => {
    paint(handle);
    const box = document.getElementById(`box-${handle.dataset.key}`);
    if (box) box.value = handle.value;
    edit(handle.dataset.key, handle.value);
  };
  sendSlider(slider);
  // One handle of a pair pushes the other, so they never stick when they meet.
  const [lower, upper] = slider.closest(".pair")?.children ?? [];
  const other = slider === lower ? upper : lower;
  if (!other) return;
  const gap = slider.valueAsNumber - Number(document.getElementById(`box-${other.dataset.key}`).value);
  if (slider === lower ? gap > 0 : gap < 0) {
    other.value = slider.value;
    sendSlider(other);
  }
}

// Text that grows during a drag must not push the slider out from under the finger.
function holdStill(wanted) {
  for (const part of document.querySelectorAll("#sentence, #card")) {
    part.style.height = wanted ? `${part.getBoundingClientRect().height}px` : "";
    part.classList.toggle("held-still", wanted);
  }
}

function commit(box) {
  clearTimeout(typing.get(box));
  if (typing.delete(box)) edit(box.dataset.key, box.value);
}

export const commitTyping = () => [...typing.keys()].forEach(commit);

export function listenToControls() {
  document.addEventListener("input", ({ target }) => {
    if (!target.dataset.key) return;
    if (target.type === "range") slid(target);
    else if (isBox(target)) {
      clearTimeout(typing.get(target));
      const unfinished = target.type === "number" && target.value === "";
      typing.set(target, unfinished ? 0 : setTimeout(commit, TYPING_PAUSE_MS, target));
    } else edit(target.dataset.key, target.type === "checkbox" ? String(+target.checked) : target.value);
  });
  for (const type of ["change", "focusout"]) document.addEventListener(type, ({ target }) => commit(target));

  document.addEventListener("keydown", (event) => {
    const { target, key } = event;
    if (!target.dataset?.key || !target.matches("input") || !isBox(target)) return;
    if (key === "Enter") {
      commit(target);
      target.closest(".row")?.querySelector("button.primary")?.click();
    } else if ((key === "ArrowUp" || key === "ArrowDown") && sliderOf(target)) {
      event.preventDefault();
      sliderOf(target)[key === "ArrowUp" ? "stepUp" : "stepDown"]();
      slid(sliderOf(target));
    }
  });

  document.addEventListener("pointerdown", ({ target }) => {
    held = target.closest(".pair") ?? target.closest("[type=range]");
    if (!held) return;
    holdStill(true);
    update({ dragging: true });
  });
  for (const type of ["pointerup", "pointercancel"]) {
    document.addEventListener(type, () => {
      held = null;
      holdStill(false);
      if (isDragging()) update({ dragging: false });
    });
  }
}
