// When the lecturer moves the class on, a phone may be scrolled far below the new question.

import { channel } from "./page.js";

let turn;

channel.onReply(({ link, memory }) => {
  if (!link) return;
  if (turn && memory.turn && memory.turn !== turn) scrollTo(0, 0);
  turn = memory.turn;
});
