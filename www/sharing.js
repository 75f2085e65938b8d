// Taking things out of the page: the link, exported files and code.

import { copy } from "./clipboard.js";
import { isConnected, onConnection } from "./connection.js";
import { explained, PATIENCE_MS, TOO_SLOW, UNREACHABLE } from "./failures.js";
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

// The link has the latest edits only once the server has answered them.
function caughtUp() {
  let check;
  const lost = new Promise((_, reject) => (check = () => isConnected() || reject(new Error(UNREACHABLE))));
  onConnection.add(check);
  check();
  return Promise.race([settled(), lost]).finally(() => onConnection.delete(check));
}

// The link lacks a refused value, so nothing leaves the page while a box shows one.
async function address() {
  await caughtUp();
  if (hasRefused()) throw new Error("A value on the page has not been accepted. Put it right, or dismiss its message, first.");
  return `${location.origin}${location.pathname}?${currentLink()}`;
}

async function exported(format) {
  const request = { method: "POST", body: await address(), signal: AbortSignal.timeout(PATIENCE_MS) };
  const unanswered = () => Promise.reject(new Error(request.signal.aborted ? TOO_SLOW : UNREACHABLE));
  const response = await fetch(`export/${format}`, request).catch(unanswered);
  const contents = await response.blob().catch(unanswered);
  const { headers, ok, status } = response;
  if (headers.has("x-refused")) throw new Error(await contents.text());
  const name = ok && headers.get("content-disposition")?.split('"')[1];
  if (!name) throw new Error(explained(status));
  return { name, contents, notice: decodeURIComponent(headers.get("x-notice") ?? "") };
}

async function download(format) {
  toast("Preparing your file…", PATIENCE_MS);
  const { name, contents, notice } = await exported(format);
  save(name, contents);
  if (notice) toast(`Saved ${name}. ${notice}`, 30_000);
  else toast(`Saved ${name}`);
}

// A toast would be behind the dialog.
const sayIn = (element) => (error) => (toast(""), (element.textContent = error.message));

async function showCode() {
  const asked = language();
  const text = await exported(asked).then(({ contents }) => contents.text(), (error) => error.message);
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
    await download("html").then(() => reportDialog.close(), sayIn(reportStatus));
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
  "save-code": () => download(language()).then(showCode, sayIn(codeText)),
};
