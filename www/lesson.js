// Keeps a lesson in sight, and sends the answers that are typed in it.

import "./progress.js";
import { channel } from "./page.js";

const MARGIN = 8;
let lessonPlace, lessonDone;

// The last reply may be only about the pointer, and so have no link.
channel.onReply((_, idle) => idle && !channel.isDragging() && followLesson(channel.currentLink()));

function followLesson(link) {
  const keys = new URLSearchParams(link);
  const verdict = document.querySelector("#verdict:not(:empty)");
  const exercise = document.querySelector(".calibration");
  const place = keys.has("lesson") && `${keys.get("lesson")} ${exercise?.dataset.place ?? keys.get("step")}`;
  if (place && place !== lessonPlace) {
    for (const part of [window, ...document.querySelectorAll("#card, #results")]) part.scrollTo(0, 0);
    exercise?.querySelector("input, #score").focus({ preventScroll: true });
  } else if (verdict && !lessonDone) reveal(verdict, verdict.nextElementSibling);
  [lessonPlace, lessonDone] = [place, Boolean(verdict)];
}

// The explanation comes first, and the buttons after it if there is room.
function reveal(verdict, buttons) {
  const stage = document.getElementById("stage");
  if (getComputedStyle(stage).position !== "sticky") {
    for (const part of [buttons, verdict]) part.scrollIntoView({ block: "nearest" });
    return;
  }
  // On a phone the card is above the controls, and scrolls away behind the chart.
  const spare = verdict.getBoundingClientRect().top - stage.offsetHeight - MARGIN;
  const hidden = buttons.getBoundingClientRect().bottom - innerHeight + MARGIN;
  const behavior = matchMedia("(prefers-reduced-motion)").matches ? "auto" : "smooth";
  scrollBy({ top: Math.min(spare, Math.max(hidden, 0)), behavior });
}

// Unlike the explorer's boxes these wait for Enter, since half an answer must not be marked.
document.addEventListener("submit", (event) => {
  const { order } = event.target.dataset;
  if (!order) return;
  event.preventDefault();
  const boxes = [...event.target.querySelectorAll("input")];
  const next = boxes[boxes.indexOf(document.activeElement) + 1];
  if (boxes.includes(document.activeElement) && next && !next.value.trim()) next.focus();
  else channel.act(order + boxes.map((box) => box.value).join("\n"));
});
