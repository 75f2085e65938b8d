// Taking things out of the page: the link, exported files and code.

import { copy } from "./clipboard.js";
import { act, currentLink, hasRefused, settled, toast } from "./page.js";

const codeDialog = document.getElementById("code-dialog");
const codeText = document.getElementById("code-text");
const reportDialog = document.getElementById("report-dialog");
const reportStatus = document.getElementById("report-status");
const language = () => codeDialog.querySelector(":checked").value;

export function save(name, contents) {
  const href = URL.createObjectURL(new Blob([contents]));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

// The link lacks a refused value, so nothing leaves the page while a box shows one.
async function address() {
  await settled();
  if (hasRefused()) throw new Error("A value on the page has not been accepted. Put it right, or dismiss its message, first.");
  return `${location.origin}${location.pathname}?${currentLink()}`;
}

async function exported(format) {
  const response = await fetch(`export/${format}`, { method: "POST", body: await address() });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

async function download(format) {
  toast("Preparing your file…", 60_000);
  const response = await exported(format);
  const name = response.headers.get("content-disposition").split('"')[1];
  save(name, await response.blob());
  toast(`Saved ${name}`);
}

async function showCode() {
  const asked = language();
  const text = await exported(asked).then((response) => response.text(), (error) => error.message);
  if (asked === language()) codeText.textContent = text;
}

codeDialog.addEventListener("change", showCode);
reportDialog.addEventListener("close", () => act("hide:report"));

export const sharingCommands = {
  async "copy-link"(_, button) {
    await copy(address(), button);
    toast("Link copied");
  },
  export: download,
  async report() {
    act("show:report");
    await address();
    reportStatus.textContent = "";
    reportDialog.showModal();
  },
  async "save-report"() {
    reportStatus.textContent = "Preparing your file…";
    await download("html").then(() => reportDialog.close(), (error) => (toast(""), (reportStatus.textContent = error.message)));
  },
  async code() {
    await address();
    await showCode();
    codeDialog.showModal();
  },
  async "copy-code"(_, button) {
    await copy(Promise.resolve(codeText.textContent), button);
    button.textContent = "Copied";
    setTimeout(() => (button.textContent = "Copy"), 1500);
  },
  "save-code": () => download(language()),
};
