// What this browser holds for its user: a random secret that owns their rooms and entries,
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

const belongings = {
  secret: remembered("localStorage", "prior-explorer-secret") ?? remembered("localStorage", "prior-explorer-secret", newSecret()),
  address: location.origin + location.pathname,
  lesson_file: remembered("sessionStorage", "prior-explorer-lesson") ?? "",
  ...JSON.parse(remembered("sessionStorage", "prior-explorer-steps") ?? "{}"),
};

export function hold(changes = {}) {
  Object.assign(belongings, changes);
  if ("lesson_file" in changes) remembered("sessionStorage", "prior-explorer-lesson", changes.lesson_file);
  if ("steps" in changes) remembered("sessionStorage", "prior-explorer-steps", JSON.stringify(changes));
  Shiny.setInputValue("page-belongings", { ...belongings }, { priority: "event" });
}
