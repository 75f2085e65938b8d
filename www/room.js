// What the browser does as the lecturer moves the class on.

import { channel } from "./page.js";

const classMemory = (memory) => memory.modules?.class ?? {};
let turn;

channel.onReply(({ link, memory }) => {
  if (!link) return;
  const now = classMemory(memory).turn;
  if (turn && now && now !== turn) {
    scrollTo(0, 0); // a phone may be scrolled far below the new question
    if (document.activeElement.matches("[role=spinbutton]")) document.activeElement.blur(); // its box is now another question's
  }
  turn = now;
});

// Going Back past a move must not have the page moved again.
channel.beforeRestore((restored, present) => {
  const { turn, stage } = classMemory(present);
  if (turn) restored.modules = { ...restored.modules, class: { ...classMemory(restored), turn, stage } };
});
