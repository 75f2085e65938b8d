// The explorer of our own app, for the scripts that add to it.

import { explorerIn } from "./explorer.js";

export const { channel, commands, toast } = explorerIn(document.querySelector("prior-explorer"));
export const { act, currentLink, hasRefused, settled } = channel;
