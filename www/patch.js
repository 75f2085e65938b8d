// Fills slots with the server's HTML, changing only what differs, so that focus, a drag in
// progress and scroll positions all survive.

const parser = document.createElement("template");

export function createPatcher(root) {
  const fragments = new Map();
  const shown = new WeakMap();
  const spoiled = new Set(); // slots that something else has drawn in
  const isStale = (slot) => shown.get(slot) !== fragments.get(slot.id);

  function fillSlots() {
    // Filling a slot can bring in further slots.
    let stale;
    while ((stale = [...root.querySelectorAll("[data-slot]")].filter(isStale)).length) {
      for (const slot of stale) {
        shown.set(slot, fragments.get(slot.id));
        fill(slot, fragments.get(slot.id));
      }
    }
  }

  return {
    patch(changed) {
      for (const [slot, html] of Object.entries(changed)) fragments.set(slot, html);
      keepingFocus(root, fillSlots);
    },
    spoil: (id) => spoiled.add(id),
    mend: (id) => spoiled.delete(id) && shown.delete(root.getElementById(id)),
  };
}

// A button that removes itself must not send a keyboard user back to the top of the page.
function keepingFocus(root, change) {
  const focused = root.activeElement;
  const slots = [];
  for (let slot = focused; (slot = slot?.parentElement?.closest("[data-slot]")); ) slots.push(slot);
  change();
  if (!focused || focused.isConnected) return;
  const nearby = [...slots, root.getElementById("controls")].filter((slot) => slot.isConnected);
  const goesOn = nearby.some((slot) => slot.querySelector("#lesson-next")); // from an answer that was typed
  if (!focused.matches("button") && !goesOn && nearby.length) {
    // Someone may still be typing, and their next space must not press whatever button has come in its place.
    nearby[0].tabIndex = -1;
    return nearby[0].focus({ preventScroll: true });
  }
  nearby.map((slot) => slot.querySelector("#lesson-next, #box-my_wording") ?? slot.querySelector("button, input")).find(Boolean)?.focus({ preventScroll: true });
}

export function fill(element, html) {
  parser.innerHTML = html;
  morphChildren(element, parser.content);
}

export function morphInto(svg, html) {
  parser.innerHTML = `<svg>${html}</svg>`;
  morphChildren(svg, parser.content.firstChild);
}

const matches = (node, wanted) => node.nodeName === wanted.nodeName && node.id === wanted.id;

function morphChildren(parent, wantedParent) {
  let node = parent.firstChild;
  for (const wanted of [...wantedParent.childNodes]) {
    let found = node && matches(node, wanted) ? node : null;
    if (!found && wanted.id) found = [...parent.children].find((child) => matches(child, wanted));
    if (!found) {
      parent.insertBefore(wanted, node);
      continue;
    }
    if (found !== node && node?.compareDocumentPosition(found) & Node.DOCUMENT_POSITION_FOLLOWING) {
      while (node !== found) node = removeAndAdvance(node);
    }
    if (found === node) node = node.nextSibling;
    else parent.insertBefore(found, node);
    morph(found, wanted);
  }
  while (node) node = removeAndAdvance(node);
}

function removeAndAdvance(node) {
  const next = node.nextSibling;
  node.remove();
  return next;
}

function morph(node, wanted) {
  if (node.isEqualNode(wanted)) return;
  if (node.nodeType !== Node.ELEMENT_NODE) {
    node.nodeValue = wanted.nodeValue;
    return;
  }
  for (const name of node.getAttributeNames()) {
    if (!wanted.hasAttribute(name) && name !== "open" && name !== "style") node.removeAttribute(name);
  }
  for (const { name, value } of wanted.attributes) {
    if (node.getAttribute(name) !== value) node.setAttribute(name, value);
  }
  if (!node.hasAttribute("data-slot")) morphChildren(node, wanted);
}
