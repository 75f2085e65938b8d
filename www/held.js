// Shiny inputs for what this browser holds for its user: a random secret that owns their rooms and entries,
// a lesson file, and a data file's running totals. None of it is ever shown or put in a link.

function remembered(storage, name, value) {
  try {
    if (value !== undefined) window[storage].setItem(name, value);
    return window[storage].getItem(name);
  } catch {
    return value; // storage is switched off, so it lasts as long as the page
  }
}

const newSecret = () =>
  Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");

const values = {
  identity: {
    secret: remembered("localStorage", "prior-explorer-secret") ?? remembered("localStorage", "prior-explorer-secret", newSecret()),
    address: location.origin + location.pathname,
  },
};
const announcers = {};

export function hold(name, value) {
  values[name] = value;
  remembered("sessionStorage", `prior-explorer-${name}`, JSON.stringify(value));
  announcers[name]({ priority: "event" });
}

class HeldBinding extends Shiny.InputBinding {
  find = (scope) => jQuery(scope).find("[data-held]");
  getValue = ({ dataset: { held } }) => values[held] ?? JSON.parse(remembered("sessionStorage", `prior-explorer-${held}`) ?? "{}");
  subscribe = ({ dataset: { held } }, changed) => (announcers[held] = changed);
}

Shiny.inputBindings.register(new HeldBinding(), "prior-explorer.held");
