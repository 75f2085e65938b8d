// Remembers in this browser which steps of the lessons have been done, and shows it in their menu.

import { channel, commands, toast } from "./page.js";

const STORE = "prior-explorer-progress";
const links = [...document.querySelectorAll("#lessons a")];
let done = new Set(); // each is a step and its lesson's name
let latest;

// Another tab may have added to it. With storage switched off, it lasts as long as the page.
function load() {
  try {
    done = new Set(localStorage.getItem(STORE)?.split("\n"));
  } catch {}
}

function save() {
  try {
    if (done.size) localStorage.setItem(STORE, [...done].join("\n"));
    else localStorage.removeItem(STORE);
  } catch {}
}

function show() {
  for (const link of links) {
    const steps = Array.from({ length: link.dataset.steps }, (_, index) => `${index + 1} ${link.dataset.name}`);
    const count = steps.filter((step) => done.has(step)).length;
    link.classList.toggle("finished", count === steps.length);
    link.lastElementChild.textContent = count === steps.length ? "finished" : count ? `${count} of ${steps.length} done` : "";
  }
  document.getElementById("forget-progress").hidden = !done.size;
}

channel.onReply(({ link }) => {
  if (!link || channel.isDragging()) return; // sweeping past the answer is not doing the step
  const { step, lesson } = document.querySelector("[data-lesson][data-done]")?.dataset ?? {};
  const entry = links.some((each) => each.dataset.name === lesson) && `${step} ${lesson}`;
  // Only as it becomes done, or forgetting would be undone by the step that is still on the page.
  if (entry && entry !== latest) load(), done.add(entry), save(), show();
  latest = entry;
});

commands["forget-progress"] = () => {
  done.clear();
  save();
  show();
  toast("Your progress is forgotten.");
};

addEventListener("storage", () => (load(), show()));
load();
show();
