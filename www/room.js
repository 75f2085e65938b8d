// What the browser does as the lecturer moves the class on.

import { remembered } from "./held.js";
import { channel } from "./page.js";

const classMemory = (memory) => memory.modules?.class ?? {};
const UNPUBLISHED = "prior-explorer-unpublished";
let turn;

// A link that is opened in this tab starts with no memory, which must not cost a lecturer her unpublished data.
const unpublished = JSON.parse(remembered("sessionStorage", UNPUBLISHED) ?? "null");
if (unpublished && !history.state?.memory) channel.note({ memory: { modules: { class: { unpublished } } } });

channel.onReply(({ link, memory }) => {
  if (!link) return;
  const { turn: now, unpublished = null } = classMemory(memory);
  if (now) remembered("sessionStorage", UNPUBLISHED, JSON.stringify(unpublished));
  if (turn && now && now !== turn) {
    scrollTo(0, 0); // a phone may be scrolled far below the new question
    // The next key must not change the new question's prior.
    if (document.activeElement.matches("[role=spinbutton], [type=range]")) document.activeElement.blur();
  }
  turn = now;
});

// Going Back past a move must not have the page moved again.
channel.beforeRestore((restored, present) => {
  const { turn, stage } = classMemory(present);
  if (turn) restored.modules = { ...restored.modules, class: { ...classMemory(restored), turn, stage } };
});
