// Wires one explorer together. The browser only sends values and shows what comes back.

import { followAddress } from "./address.js";
import { keepAnswerInSight } from "./answer.js";
import { listenToButtons } from "./buttons.js";
import { createChannel } from "./channel.js";
import { createControls } from "./controls.js";
import { listenToDrags } from "./drag.js";
import { createPatcher } from "./patch.js";
import { listenToPen } from "./pen.js";
import { followStage } from "./stage.js";
import { createSweeps } from "./sweep.js";

const PLAY_MS = 450;
const SPEAK_MS = 700;
const explorers = new WeakMap();

export function explorerIn(host) {
  if (!explorers.has(host)) explorers.set(host, mount(host));
  return explorers.get(host);
}

function mount(host) {
  const isWholePage = "wholePage" in host.dataset;
  const [root, styled] = isWholePage ? [document, Promise.resolve()] : shadowTree(host);
  const channel = isWholePage
    ? createChannel(location.search.slice(1), history.state?.memory ?? {}, document.body)
    : createChannel(host.dataset.link, {}, host);
  const toast = createToast(root.getElementById("toast"));
  const patcher = createPatcher(root);
  const sweeps = createSweeps(root, channel, patcher);
  const controls = createControls(root, channel, sweeps, toast);
  const commands = {}; // for buttons that the browser answers itself

  channel.onReply((reply, _idle, request) => {
    sweeps.hear(reply, request);
    patcher.patch(reply.fragments);
    controls.showValues();
    sweeps.draw();
  });
  channel.beforeMove(controls.commitTyping);
  keepPlaying(channel);
  speakSentence(root, channel);
  keepAnswerInSight(root, channel);
  listenToDrags(root, controls);
  listenToPen(root, channel, controls);
  listenToButtons(root, { channel, controls, commands, toast });
  styled.then(() => followStage(root, channel));
  if (isWholePage) followAddress(channel);
  return { channel, commands, toast };
}

// In someone else's page, this keeps the two sets of ids and styles apart.
function shadowTree(host) {
  const root = host.attachShadow({ mode: "open" });
  const links = ["explorer", "controls", "chart", "derivation"].map((name) =>
    Object.assign(document.createElement("link"), { rel: "stylesheet", href: new URL(`${name}.css`, import.meta.url) }),
  );
  root.append(...links, host.querySelector("template").content);
  return [root, Promise.all(links.map((link) => new Promise((resolve) => (link.onload = link.onerror = resolve))))];
}

function createToast(element) {
  let timer;
  return (text, milliseconds = 2500) => {
    element.textContent = text;
    clearTimeout(timer);
    timer = setTimeout(() => (element.textContent = ""), milliseconds);
  };
}

function keepPlaying(channel) {
  let timer;
  channel.onReply(({ memory }) => {
    if (!memory) return;
    if (!memory.playing) timer = clearTimeout(timer);
    else timer ??= setTimeout(() => ((timer = undefined), channel.act(`again:${memory.playing}`)), PLAY_MS);
  });
}

// Screen readers hear the sentence once it has stopped changing.
function speakSentence(root, channel) {
  const [sentence, spoken] = ["sentence", "spoken"].map((id) => root.getElementById(id));
  let timer;
  channel.onReply(({ link }) => {
    if (!link) return;
    clearTimeout(timer);
    const said = (root.querySelector(".examples") ? "For example: " : "") + (sentence.firstChild?.nodeValue ?? "");
    timer = setTimeout(() => spoken.textContent !== said && (spoken.textContent = said), SPEAK_MS);
  });
}
