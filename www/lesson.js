// Keeps a lesson in sight.

import { channel } from "./page.js";

let lessonPlace, lessonDone;

channel.onReply((reply, idle) => reply.link && idle && !channel.isDragging() && followLesson(reply.link));

// On a phone the lesson's card is above the controls, out of sight when a task is finished.
function followLesson(link) {
  const keys = new URLSearchParams(link);
  const verdict = document.querySelector(".verdict:not(:empty)");
  const place = keys.has("lesson") && `${keys.get("lesson")} ${keys.get("step")}`;
  if (place && place !== lessonPlace) scrollTo(0, 0), document.getElementById("card").scrollTo(0, 0);
  else if (verdict && !lessonDone) verdict.nextElementSibling.scrollIntoView({ block: "nearest", behavior: "smooth" });
  [lessonPlace, lessonDone] = [place, Boolean(verdict)];
}
