// Bringing files in. A data file stays in the browser and is sent afresh whenever a choice about
// it changes, so the server keeps nothing.

import { explained, PATIENCE_MS, TOO_SLOW, UNREACHABLE } from "./failures.js";
import { hold } from "./held.js";
import { act, currentLink, toast } from "./page.js";
import { fill } from "./patch.js";

const LONGEST_LESSON = 100_000;
const LONGEST_LINK = 4000; // of what goes in a request's address
const TYPING_PAUSE_MS = 500;
const UNREADABLE = "The file could not be read. Has it changed or moved? Choose it again.";
const ONE_COLUMN_ROLES = ["exposure", "failures", "event", "censored"];
const byId = (id) => document.getElementById(id);
const [dialog, preview, progress] = ["data-dialog", "data-preview", "data-progress"].map(byId);
let source, request, typingTimer;
let choices = {};
let purpose = {}; // the choices that the button which opened the dialog makes
let destination = null; // for boxes other than the scenario's: their link, and the action that takes the totals
let typed = {}; // the texts of the dialog's boxes, which the server reads
let latest = Promise.resolve(null);

function showProblem(text) {
  preview.replaceChildren(Object.assign(document.createElement("p"), { className: "alert", role: "alert", textContent: text }));
}

function show(html) {
  const focused = document.activeElement;
  const text = focused.type === "text" && focused.value;
  fill(preview, html);
  preview.reset(); // every control to what the server has just said
  if (text !== false && focused.value !== text) focused.value = text;
  if (!dialog.contains(document.activeElement)) preview.querySelector("#data-verdict button")?.focus();
}

function read() {
  request?.abort();
  typingTimer = clearTimeout(typingTimer);
  const most = Number(dialog.dataset.mostBytes);
  if (source.size > most) return showProblem(`The file is larger than the limit of ${most / 1e6} MB.`);
  const whole = destination?.link ?? currentLink();
  const link = whole.length > LONGEST_LINK ? whole.replace(/&[^&]{200,}/g, "") : whole;
  const query = new URLSearchParams({ link, name: source.name ?? "FILE", choices: JSON.stringify(choices), ...typed });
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
    if (!sent.response?.html) return showProblem(explained(sent.status));
    choices = sent.response.choices ?? choices;
    typed = typed.known === undefined ? {} : { known: typed.known };
    show(sent.response.html);
  };
  latest = new Promise((resolve) => (sent.onloadend = () => ((dialog.ariaBusy = sent !== request), resolve(sent.response))));
  dialog.ariaBusy = true;
  sent.send(source);
}

function choose(blob) {
  request?.abort();
  [source, choices, typed] = [blob, purpose, {}];
  byId("data-name").textContent = blob?.name ?? "";
  preview.replaceChildren();
  if (blob) read();
}

// A column has one role, and most roles have one column. Taking a role away says that there is no such column.
function rolesAfter(changed) {
  const menus = [...preview.querySelectorAll("[name=role]")];
  const having = (role) => menus.filter((menu) => menu.value === role).map((menu) => menu.dataset.column);
  const roles = { columns: having("columns"), frequency: having("frequency") };
  const lost = changed.dataset.role;
  for (const role of ["columns", "frequency"]) if (!roles[role].length) roles[role] = lost === role ? ["none"] : (choices[role] ?? []).filter((name) => name === "none");
  for (const role of ONE_COLUMN_ROLES) {
    if (ONE_COLUMN_ROLES.includes(changed.value)) roles[role] = changed.value === role ? changed.dataset.column : "";
    else roles[role] = having(role)[0] ?? (lost === role ? "none" : (choices[role] ?? ""));
  }
  for (const role of ["group", "names"]) roles[role] = changed.value === role ? changed.dataset.column : lost === role ? "none" : (having(role)[0] ?? choices[role] ?? "");
  if ([lost, changed.value].includes("group")) Object.assign(roles, { labels: [], unlabelled: "" });
  return [lost, changed.value].some((role) => role && !["frequency", "group", "names"].includes(role)) ? { ...roles, yes: [], no: [] } : roles;
}

// Taking the other group's label gives it this one's.
function labelsAfter(changed) {
  const menus = [...preview.querySelectorAll("[name=labels]")];
  return { labels: menus.map((menu) => (menu !== changed && menu.value === changed.value ? changed.dataset.label : menu.value)) };
}

function meanings() {
  const radios = [...preview.querySelectorAll("[data-value]")];
  const meaning = (means) => radios.filter((radio) => radio.checked && radio.value === means).map((radio) => radio.dataset.value);
  const elsewhere = (choices.missing ?? []).filter((text) => !radios.some((radio) => radio.dataset.value === text));
  return { yes: meaning("yes"), no: meaning("no"), missing: [...elsewhere, ...meaning("missing")] };
}

function change(control) {
  const { name, value, dataset } = control;
  const { sheet, draws, studies, separator, header, rows, totals, decimal, into } = choices;
  const after = { role: rolesAfter, labels: labelsAfter }[name];
  const said = dataset.choices ? JSON.parse(dataset.choices) : after ? after(control) : "value" in dataset ? meanings() : { [name]: value };
  // Another sheet or separator has other rows and columns, and another purpose other roles for them.
  if ("sheet" in said || "separator" in said) choices = { sheet, draws, studies, into, ...said };
  else if ("holds" in said) choices = { sheet, separator, header, rows, totals, decimal, into, draws: value === "draws", studies: value === "studies" };
  else choices = { ...choices, ...said };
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
  if (target.type !== "text") return change(target);
  request?.abort();
  typed[target.name] = target.value;
  clearTimeout(typingTimer);
  typingTimer = setTimeout(read, TYPING_PAUSE_MS);
});
preview.addEventListener("click", ({ target }) => target.matches("button[data-choices]") && change(target));
preview.addEventListener("keydown", (event) => event.key === "Enter" && event.target.type === "text" && (event.preventDefault(), read()));
preview.addEventListener("submit", async (event) => {
  event.preventDefault();
  const byRows = event.submitter?.value === "rows";
  if (typingTimer) read();
  const result = await latest;
  if (!result?.link || !dialog.open) return;
  dialog.close();
  if (destination) {
    act(destination.order + result.link);
    return toast(result.said, 6000);
  }
  if (!choices.draws && !choices.studies) hold("file_steps", { steps: byRows ? result.steps : [], app: new URLSearchParams(result.link).get("app") });
  result.orders.forEach((order) => act(order));
  if (byRows) ["show:sequence", "view:explore", "row:first"].forEach(act);
  else toast(result.said, 6000);
});
dialog.addEventListener("close", () => {
  byId("data-paste").value = "";
  clearTimeout(typingTimer);
  choose(null);
});

byId("lesson-file").addEventListener("change", async ({ target }) => {
  const [file] = target.files;
  if (file?.size > LONGEST_LESSON) toast("A lesson file can be at most 100 KB.", 6000);
  else if (file) {
    hold("lesson_file", { text: await file.text() });
    act("lesson:file");
  }
  target.value = "";
});

function open(title, chosen, boxes = null) {
  byId("data-title").textContent = title;
  purpose = chosen;
  destination = boxes;
  dialog.showModal();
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
