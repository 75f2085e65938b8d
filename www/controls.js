// Sends what people do to the controls, and shows the values that come back.

import { isScrolling } from "./touch.js";

const TYPING_PAUSE_MS = 600;
const LONGEST_TEXT = 60_000; // what the server reads of one box
const UNFINISHED_NUMBER = /(^|[-+.,/e ]|in?)$/i;

const isBox = (control) => control.matches("[type=text], textarea");

function paint(slider) {
  const share = String((slider.value - slider.min) / (slider.max - slider.min));
  const pair = slider.closest(".pair");
  const [target, name] = pair ? [pair, slider === pair.firstElementChild ? "--from" : "--share"] : [slider, "--share"];
  if (target.style.getPropertyValue(name) !== share) target.style.setProperty(name, share);
}

export function createControls(root, { edit, isDragging, isPending, note, update }, sweeps, toast) {
  const typing = new Map(); // a box whose text is not yet sent, and its timer
  let typedIn = null; // the box last sent, and the server's way of writing its text
  let held = null; // the slider, or pair of them, under the pointer
  let pushedFrom; // where a pair's other handle was when this one was taken hold of, by pointer or keys

  const sliderOf = (box) => root.getElementById(`range-${box.dataset.key}`);
  const boxOf = (slider) => root.getElementById(`box-${slider.dataset.key}`);

  function showValues() {
    for (const control of root.querySelectorAll("[data-key]")) {
      const { key, text } = control.dataset;
      if (!isPending(key) && !typing.has(control)) {
        if (control.type === "checkbox") control.checked = text === "1";
        else if (control.type === "radio") control.checked = text === control.value;
        else if (!held?.contains(control) && !alreadyShows(control, text)) control.value = text;
      }
      if (control.type === "range") paint(control);
    }
  }

  // Half-typed text such as "1/2" or "two words " must not be tidied under the cursor.
  function alreadyShows(control, text) {
    return control.value === text || (typedIn?.box === control && (typedIn.text ??= text) === text);
  }

  function sendSlider(slider, text = slider.value, keepsEarlier = false) {
    slider.value = text;
    paint(slider);
    if (boxOf(slider)) boxOf(slider).value = text;
    edit(slider.dataset.key, text, keepsEarlier);
  }

  function slid(slider) {
    if (isScrolling(slider, slid)) return;
    sweeps.move();
    sendSlider(slider, slider.value, !slider.closest(".pair") && sweeps.isLeaving());
    // One handle of a pair pushes the other, so they never stick when they meet. Dragging back lets it go again.
    const [lower, upper] = slider.closest(".pair")?.children ?? [];
    const other = slider === lower ? upper : lower;
    if (!other || "refused" in boxOf(other).dataset) return;
    const from = (pushedFrom ??= boxOf(other).value);
    const wanted = (slider === lower ? slider.valueAsNumber > from : slider.valueAsNumber < from) ? slider.value : from;
    if (wanted !== boxOf(other).value) sendSlider(other, wanted);
  }

  // Text that grows during a drag must not push the slider out from under the finger.
  function holdStill(wanted) {
    for (const part of root.querySelectorAll("#sentence, #card, #examples")) {
      part.style.height = wanted ? `${part.getBoundingClientRect().height}px` : "";
      part.classList.toggle("held-still", wanted);
    }
  }

  function commit(box) {
    clearTimeout(typing.get(box));
    if (!typing.has(box)) return;
    if (box.value.length > LONGEST_TEXT) return toast("That text is far too long, and has not been taken. Shorten it.", 10_000);
    typing.delete(box);
    typedIn = { box };
    if (box.matches("[role=spinbutton]")) note({ typed: true });
    edit(box.dataset.key, box.value);
  }

  // Shows how the text was read.
  function finish(box) {
    commit(box);
    if (typedIn?.box !== box) return;
    typedIn = null;
    showValues();
  }

  root.addEventListener("input", ({ target }) => {
    if (!target.dataset.key) return;
    if (target.type === "range") slid(target);
    else if (isBox(target)) {
      clearTimeout(typing.get(target));
      const unfinished = target.matches("[role=spinbutton]") && UNFINISHED_NUMBER.test(target.value);
      typing.set(target, unfinished ? 0 : setTimeout(commit, TYPING_PAUSE_MS, target));
    } else edit(target.dataset.key, target.type === "checkbox" ? String(+target.checked) : target.value);
  });
  for (const type of ["change", "focusout"]) root.addEventListener(type, ({ target }) => finish(target));

  root.addEventListener("keydown", (event) => {
    const { target, key } = event;
    if (!target.dataset?.key || !target.matches("input") || !isBox(target)) return;
    if (key === "Enter") {
      finish(target);
      const button = target.closest(".row")?.querySelector("button.primary");
      button?.click();
      if (button && "repeats" in button.dataset) target.select(); // ready for the next
    } else if ((key === "ArrowUp" || key === "ArrowDown") && sliderOf(target)) {
      event.preventDefault();
      const [slider, now] = [sliderOf(target), Number(target.value)];
      const isCount = "whole" in target.dataset && slider.min === "0" && Number.isInteger(now);
      if (isCount && slider.step > 1) return sendSlider(slider, String(Math.max(now + (key === "ArrowUp" ? 1 : -1), 0)));
      slider[key === "ArrowUp" ? "stepUp" : "stepDown"]();
      slid(slider);
    }
  });

  for (const [source, type] of [[root, "pointerdown"], [root, "focusin"], [window, "popstate"]]) {
    source.addEventListener(type, () => (pushedFrom = undefined), true);
  }
  root.addEventListener("pointerdown", ({ target }) => {
    held = target.closest(".pair") ?? target.closest("[type=range]");
    if (!held) return;
    holdStill(true);
    note({ dragging: true });
    sweeps.begin(held);
  }, true); // before a pair moves its handle to the pointer
  for (const type of ["pointerup", "pointercancel"]) {
    document.addEventListener(type, () => {
      if (!held) return;
      held = null;
      holdStill(false);
      sweeps.end();
      if (isDragging()) update({ dragging: false });
    });
  }

  return { showValues, slid, commitTyping: () => [...typing.keys()].forEach(commit) };
}
