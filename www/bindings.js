// An explorer is one Shiny input, its controls' edits, and one Shiny output, the picture that comes back.

import { explorerIn } from "./explorer.js";

const channelOf = (element) => explorerIn(element.parentElement).channel;

class EditsBinding extends Shiny.InputBinding {
  find = (scope) => jQuery(scope).find(".prior-explorer-edits");
  getValue = (element) => channelOf(element).request();
  subscribe = (element, changed) => channelOf(element).open(() => changed({ priority: "event" }));
  unsubscribe = (element) => channelOf(element).close();
}

class PictureBinding extends Shiny.OutputBinding {
  find = (scope) => jQuery(scope).find(".prior-explorer-picture");
  renderValue = (element, reply) => reply && channelOf(element).receive(reply);
}

Shiny.inputBindings.register(new EditsBinding(), "prior-explorer.edits");
Shiny.outputBindings.register(new PictureBinding(), "prior-explorer.picture");
Shiny.addCustomMessageHandler("prior-explorer-refresh", ({ id }) => channelOf(document.getElementById(id)).update());
