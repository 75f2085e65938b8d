// What our own app adds to its explorer: menus, files, sharing, reconnecting, and keeping a lesson in sight.

import "./lifeline.js";
import { fileCommands } from "./files.js";
import { keyCommands } from "./keys.js";
import { channel, commands } from "./page.js";
import { save, sharingCommands } from "./sharing.js";

let lessonPlace, lessonDone;

Object.assign(commands, sharingCommands, fileCommands, keyCommands);

// Our server leaves out Shiny's reports of progress, without which Shiny would refuse an output as unexpected.
jQuery(document).on("shiny:message", (event) => {
  if (!event.message.values) return;
  event.preventDefault();
  for (const output of Object.entries(event.message.values)) Shiny.shinyapp.receiveOutput(...output);
});

channel.onReply((reply, idle) => {
  if (reply.download) save(...reply.download);
  if (reply.link && idle && !channel.isDragging()) followLesson(reply.link);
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

function closeMenus(except) {
  for (const menu of document.querySelectorAll(".menu[open]")) {
    if (menu.contains(except)) continue;
    if (menu.contains(document.activeElement)) menu.firstElementChild.focus();
    menu.open = false;
  }
}

document.addEventListener("click", ({ target }) => closeMenus(target.closest("[data-do]") ? null : target), true);
document.addEventListener("keydown", ({ key }) => key === "Escape" && closeMenus(null));
document.addEventListener("focusin", ({ target }) => closeMenus(target));
