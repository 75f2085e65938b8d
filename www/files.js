// Bringing files in. A data file is sent once, and the server holds it under a key while the dialog is open.
// Each request has the choices that the server last confirmed, and the answers that were given since then.

import { explained, PATIENCE_MS, TOO_SLOW, UNREACHABLE } from "./failures.js";
import { followHeadings } from "./headings.js";
import { hold } from "./held.js";
import { act, currentLink, toast } from "./page.js";
import { fill } from "./patch.js";

const LONGEST_LESSON = 100_000;
const LONGEST_LINK = 4000; // of what goes in a request's address
const TYPING_PAUSE_MS = 500;
const UNREADABLE = "The file could not be read. Has it changed or moved? Choose it again.";
const GONE = 410;
const byId = (id) => document.getElementById(id);
const [dialog, preview, progress, undo] = ["data-dialog", "data-preview", "data-progress", "data-undo"].map(byId);
let source, key, request, typingTimer, lastUse;
let choices = {};
let answers = [];
let earlier = []; // the choices and answers as they stood before each change
let purpose = {}; // the choices that the button which opened the dialog makes
let destination = null; // for boxes other than the scenario's: their link, and the action that takes the totals
let typed = {}; // the texts of the dialog's boxes, which the server reads
let latest = Promise.resolve(null);

function showProblem(text) {
  preview.replaceChildren(Object.assign(document.createElement("p"), { className: "alert", role: "alert", textContent: text }));
}

// Brings a row in doubt, and a chosen column if none shows, into sight. Only the sheet scrolls, so the question stays.
function scrollSheet(sheet) {
  const row = sheet.querySelector(".doubt");
  if (row) sheet.scrollTop = row.offsetTop - sheet.clientHeight / 2;
  const chosen = [...sheet.querySelectorAll("th:has([aria-pressed=true])")];
  const isInSight = (cell) => cell.offsetLeft >= sheet.scrollLeft && cell.offsetLeft + cell.offsetWidth / 2 < sheet.scrollLeft + sheet.clientWidth;
  if (chosen.length && !chosen.some(isInSight)) sheet.scrollLeft = chosen[0].offsetLeft - sheet.clientWidth / 2;
}

function show(html) {
  const focused = document.activeElement;
  const wasAnswer = focused.matches("#data-verdict [data-answer]");
  const text = focused.type === "text" && focused.value;
  fill(preview, html);
  preview.reset(); // every control to what the server has just said
  if (text !== false && focused.value !== text) focused.value = text;
  const sheet = byId("data-sheet");
  if (sheet && !sheet.contains(focused)) scrollSheet(sheet);
  // A button of the next question may stand where the pressed one did, and a second Enter must not press it.
  if (wasAnswer || !dialog.contains(document.activeElement)) byId("data-words")?.focus({ preventScroll: true });
}

function read() {
  request?.abort();
  typingTimer = clearTimeout(typingTimer);
  const most = Number(dialog.dataset.mostBytes);
  if (source.size > most) return showProblem(`The file is larger than the limit of ${most / 1e6} MB.`);
  const whole = destination?.link ?? currentLink();
  const link = whole.length > LONGEST_LINK ? whole.replace(/&[^&]{200,}/g, "") : whole;
  const given = { choices: JSON.stringify(choices), answers: JSON.stringify(answers), ...typed };
  const query = new URLSearchParams({ link, name: source.name ?? "FILE", key, ...given });
  const sent = (request = new XMLHttpRequest()); // fetch cannot report an upload's progress
  sent.open("POST", `data?${query}`);
  sent.responseType = "json";
  sent.upload.onprogress = ({ loaded, total }) => (loaded < total ? (progress.value = loaded / total) : progress.removeAttribute("value"));
  sent.timeout = PATIENCE_MS;
  sent.ontimeout = () => showProblem(TOO_SLOW);
  // The browser gives the same error for a file that it can no longer read.
  sent.onerror = async () => {
    const problem = await source.slice(0, 1).arrayBuffer().then(() => UNREACHABLE, () => UNREADABLE);
    if (sent === request && source) showProblem(problem);
  };
  sent.onload = () => {
    if (sent.status === GONE) return (key = ""), read();
    if (!sent.response?.html) return showProblem(explained(sent.status));
    [choices, key, answers] = [sent.response.choices ?? choices, sent.response.key ?? key, []];
    typed = typed.known === undefined ? {} : { known: typed.known };
    show(sent.response.html);
  };
  latest = new Promise((resolve) => (sent.onloadend = () => ((dialog.ariaBusy = sent !== request), resolve(sent === request ? sent.response : latest))));
  dialog.ariaBusy = true;
  undo.hidden = !earlier.length;
  sent.send(key ? null : source);
}

function release() {
  request?.abort();
  typingTimer = clearTimeout(typingTimer);
  if (key) fetch(`data?key=${key}`, { method: "DELETE", keepalive: true }).catch(() => {}); // It expires anyway.
  key = "";
}

function choose(blob) {
  release();
  [source, choices, answers, earlier, typed] = [blob, purpose, [], [], {}];
  undo.hidden = true;
  byId("data-name").textContent = blob?.name ?? "";
  preview.replaceChildren();
  if (blob) read();
}

// Taking the other group's label gives it this one's.
function labelsAfter(changed) {
  const menus = [...preview.querySelectorAll("[name=labels]")];
  return { labels: menus.map((menu) => (menu !== changed && menu.value === changed.value ? changed.dataset.label : menu.value)) };
}

function answerOf(control) {
  const { name, value, checked, dataset } = control;
  if (dataset.answer) return JSON.parse(dataset.answer);
  if (name === "role") return { role: value, picked: [dataset.column] };
  if (name === "labels") return labelsAfter(control);
  if (name === "use") return { [checked ? "keep" : "skip"]: [value] };
  if (name === "headless") return { header: "no" };
  if (name === "filter") return { where: [value] };
  if (name === "holds") return { draws: value === "draws", studies: value === "studies" };
  return { [name]: value };
}

function give(answer) {
  earlier.push([choices, answers]);
  answers = [...answers, answer];
  read();
}

byId("data-file").addEventListener("change", ({ target }) => {
  if (!target.files.length) return;
  byId("data-paste").value = "";
  choose(target.files[0]);
  target.value = ""; // so that the same file can be chosen again once it has been corrected
});
byId("data-paste").addEventListener("input", ({ target }) => choose(target.value.trim() ? new Blob([target.value]) : null));
preview.addEventListener("input", ({ target }) => {
  if (target.type !== "text") return give(answerOf(target));
  request?.abort();
  if (target.name !== "known" && !(target.name in typed)) earlier.push([choices, answers]);
  typed[target.name] = target.value;
  clearTimeout(typingTimer);
  typingTimer = setTimeout(read, TYPING_PAUSE_MS);
});
preview.addEventListener("click", ({ target }) => target.matches("button[data-answer]") && give(answerOf(target)));
followHeadings(preview, (picked, isUsed) => give({ role: isUsed ? "columns" : "", picked }));
undo.addEventListener("click", () => {
  [choices, answers] = earlier.pop();
  read();
});
preview.addEventListener("keydown", (event) => event.key === "Enter" && event.target.type === "text" && (event.preventDefault(), read()));
preview.addEventListener("submit", async (event) => {
  event.preventDefault();
  const byRows = event.submitter?.value === "rows";
  if (typingTimer) read();
  const result = await latest;
  if (!result?.link || !dialog.open) return;
  dialog.close();
  lastUse = null;
  if (destination) {
    act(destination.order + result.link);
    return toast(result.summary, 6000);
  }
  if (!choices.draws && !choices.studies) hold("file_steps", { steps: byRows ? result.steps : [], app: new URLSearchParams(result.link).get("app") });
  result.orders.forEach((order) => act(order));
  if (byRows) ["show:sequence", "view:explore", "row:first"].forEach(act);
  else toast(result.summary, 6000);
});
dialog.addEventListener("close", release);

byId("lesson-file").addEventListener("change", async ({ target }) => {
  const [file] = target.files;
  if (file?.size > LONGEST_LESSON) toast("A lesson file can be at most 100 KB.", 6000);
  else if (file) {
    hold("lesson_file", { text: await file.text() });
    act("lesson:file");
  }
  target.value = "";
});

// A file that was closed without being used is still there, with its answers, when it is wanted for the same again.
function open(title, chosen, boxes = null) {
  const use = JSON.stringify([chosen, boxes, ["app", "groups"].map((name) => new URLSearchParams(currentLink()).get(name))]);
  byId("data-title").textContent = title;
  purpose = chosen;
  destination = boxes;
  dialog.showModal();
  if (source && use === lastUse) return read();
  lastUse = use;
  byId("data-paste").value = "";
  choose(null);
}

export const fileCommands = {
  data: () => open("Load data", {}),
  totals(argument) {
    const [order, link] = argument.split(",").map(decodeURIComponent);
    open("Load data", {}, { order, link });
  },
  studies: () => open("Load earlier studies", { studies: true }),
  "data-file": () => byId("data-file").click(),
  "lesson-file": () => byId("lesson-file").click(),
};
