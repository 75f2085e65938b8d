// Bringing files in. A data file stays in the browser and is sent afresh whenever a choice about
// it changes, so the server keeps nothing.

import { hold } from "./belongings.js";
import { act, currentLink } from "./channel.js";
import { toast } from "./sharing.js";

const LONGEST_LESSON = 100_000;
const byId = (id) => document.getElementById(id);
const [dialog, preview, progress] = ["data-dialog", "data-preview", "data-progress"].map(byId);
let source = null;
let request = null;
let result = null;

function showProblem(text) {
  preview.replaceChildren(Object.assign(document.createElement("p"), { className: "alert", role: "alert", textContent: text }));
}

function read(choices) {
  request?.abort();
  result = null;
  const most = Number(dialog.dataset.mostBytes);
  if (source.size > most) return showProblem(`The file is larger than the limit of ${most / 1e6} MB.`);
  const query = new URLSearchParams(choices);
  query.set("link", currentLink().replace(/&(rationale|experts|expert_names|mixture|history|pins)=[^&]*/g, ""));
  request = new XMLHttpRequest(); // fetch cannot report an upload's progress
  request.open("POST", `data?${query}`);
  request.responseType = "json";
  request.upload.onprogress = ({ loaded, total }) =>
    loaded < total ? (progress.value = loaded / total) : progress.removeAttribute("value");
  request.onloadend = () => (progress.hidden = true);
  request.onerror = () => showProblem("The file could not be sent. Has it changed or moved? Choose it again.");
  request.onload = () => {
    result = request.response;
    if (!result) return showProblem(`The server refused the file (${request.status}).`);
    const focused = document.activeElement.id;
    preview.innerHTML = result.html;
    if (focused) byId(focused)?.focus();
  };
  progress.hidden = false;
  request.send(source);
}

function choose(blob) {
  source = blob;
  preview.replaceChildren();
  if (blob?.size) read({});
}

byId("data-file").addEventListener("change", ({ target }) => choose(target.files[0]));
byId("data-paste").addEventListener("input", ({ target }) => choose(new Blob([target.value])));
preview.addEventListener("change", ({ target }) => {
  const choices = new FormData(preview);
  // A new sheet has other columns, and a new purpose other roles for them.
  if (target.name === "sheet" || target.name === "draws") {
    for (const name of ["columns", "exposure", "censored"]) choices.delete(name);
  }
  // A column has one role: the latest choice wins.
  const roles = ["exposure", "event", "censored"];
  if (roles.includes(target.name) && target.value) {
    choices.delete("columns");
    for (const box of preview.querySelectorAll("[name=columns]:checked")) {
      if (box.value !== target.value) choices.append("columns", box.value);
    }
    for (const role of roles) if (role !== target.name) choices.delete(role);
  }
  if (target.name === "columns") for (const role of roles) if (choices.get(role) === target.value) choices.delete(role);
  read(choices);
});
preview.addEventListener("submit", (event) => {
  event.preventDefault();
  if (!result?.link) return;
  hold({ rows: result.rows });
  act(`load:${result.link}`);
  if (event.submitter.value === "rows") ["clear_data", "show:sequence", "view:explore", "row:next"].forEach(act);
  dialog.close();
  toast(result.said, 6000);
});
dialog.addEventListener("close", () => {
  request?.abort();
  byId("data-file").value = byId("data-paste").value = "";
  choose(null);
});

byId("lesson-file").addEventListener("change", async ({ target }) => {
  const [file] = target.files;
  if (file?.size > LONGEST_LESSON) toast("A lesson file can be at most 100 KB.", 6000);
  else if (file) {
    hold({ lesson_file: await file.text() });
    act("lesson:file");
  }
  target.value = "";
});

export const fileCommands = {
  data: () => dialog.showModal(),
  "lesson-file": () => byId("lesson-file").click(),
};
