// Shiny inputs for what this browser holds for its user: a random secret that owns their rooms and entries,
// a lesson file, and a data file's running totals. None of it is ever shown or put in a link.

export function remembered(storage, name, value) {
  try {
    if (value !== undefined) window[storage].setItem(name, value);
    return window[storage].getItem(name);
  } catch {
    return value; // storage is switched off, so it lasts as long as the page
  }
}

const newSecret = () =>
  Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");

export const secret = remembered("localStorage", "prior-explorer-secret") ?? remembered("localStorage", "prior-explorer-secret", newSecret());
const keys = remembered("localStorage", "prior-explorer-keys")?.match(/\w+/g) ?? [];
const values = { identity: { secret, keys, address: location.origin + location.pathname } };
const announcers = {};

// Other browsers' secrets, from key files.
export const heldKeys = () => values.identity.keys;

export function holdKeys(keys) {
  values.identity = { ...values.identity, keys };
  remembered("localStorage", "prior-explorer-keys", keys.join(" "));
  announcers.identity({ priority: "event" });
}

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
