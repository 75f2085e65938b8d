// What our own app adds to its explorer: menus, files, keys, lessons, sharing and reconnecting.

import "./lesson.js";
import "./lifeline.js";
import { fileCommands } from "./files.js";
import { keyCommands } from "./keys.js";
import { channel, commands } from "./page.js";
import "./room.js";
import { save, sharingCommands } from "./sharing.js";

Object.assign(commands, sharingCommands, fileCommands, keyCommands);

// Our server leaves out Shiny's reports of progress, without which Shiny would refuse an output as unexpected.
jQuery(document).on("shiny:message", (event) => {
  if (!event.message.values) return;
  event.preventDefault();
  for (const output of Object.entries(event.message.values)) Shiny.shinyapp.receiveOutput(...output);
});

channel.onReply((reply) => reply.download && save(...reply.download));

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
