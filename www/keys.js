// A key file holds the secrets that own a lecturer's rooms, so that she can take them to another browser.

import { heldKeys, holdKeys, secret } from "./held.js";
import { channel, toast } from "./page.js";
import { save } from "./sharing.js";

const MOST_KEYS = 20;
const LONGEST_FILE = 10_000;

function use(keys) {
  holdKeys(keys);
  channel.update();
}

async function open([file]) {
  if (!file) return;
  const found = file.size < LONGEST_FILE && (await file.text()).match(/\b[0-9a-f]{32}\b/g);
  if (!found) return toast("That is not a Prior Explorer key file.", 6000);
  const before = heldKeys();
  const others = (keys) => keys.filter((key) => key !== secret);
  use(others([...before.filter((key) => !found.includes(key)), ...new Set(found)]).slice(-MOST_KEYS));
  await channel.settled();
  const ownsRooms = JSON.parse(document.querySelector("[data-owns-rooms]")?.dataset.ownsRooms ?? "null");
  if (!ownsRooms) return; // the page says why the rooms could not be listed
  const opensRooms = [secret, ...heldKeys()].some((key, place) => ownsRooms[place] && found.includes(key));
  if (opensRooms) return toast("Key opened. Your rooms are listed.", 6000);
  use(before); // or new rooms would go to a key that was opened by mistake
  toast("No room on this server belongs to that key.", 6000);
}

export const keyCommands = {
  "save-key"() {
    save("prior-explorer-key.txt", ["A key to Prior Explorer rooms. Open it under Class.", secret, ...heldKeys(), ""].join("\n"));
    toast("Saved. Keep it to yourself: it opens all your rooms.", 6000);
  },
  "open-key": () => document.getElementById("key-file").click(),
  "forget-keys": () => use([]),
};

document.getElementById("key-file").addEventListener("change", async ({ target }) => {
  await open(target.files);
  target.value = "";
});
