// Makes a part of the page like a fresh copy, changing only what differs, so that focus and typing survive.

import { isOnScreen } from "./steady.js";

const OWN_ATTRIBUTES = ["data-shielded", "open", "style"]; // the server knows nothing of these

export function morph(old, fresh) {
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return;
  }
  if (old.hasAttribute("data-kept") && fresh.hasAttribute("data-kept")) return;
  for (const { name } of [...old.attributes]) {
    if (!fresh.hasAttribute(name) && !OWN_ATTRIBUTES.includes(name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  morphChildren(old, [...fresh.childNodes]);
}

function morphChildren(parent, wanted) {
  const ids = new Set(wanted.map((node) => node.id).filter(Boolean));
  for (const child of [...parent.children]) if (child.id && !ids.has(child.id)) child.remove();
  let cursor = parent.firstChild;
  for (const node of wanted) {
    const twin = node.id && [...parent.children].find((child) => child.id === node.id);
    // Moving a node takes the focus out of it, so the one that has the focus stays.
    while (twin && cursor && cursor !== twin) {
      const next = cursor.nextSibling;
      if (cursor.contains(document.activeElement)) {
        cursor = parent.insertBefore(twin, cursor);
      } else {
        twin.after(cursor);
        cursor = next;
      }
    }
    if (cursor && cursor.nodeName === node.nodeName && cursor.id === node.id) {
      morph(cursor, node);
      cursor = cursor.nextSibling;
    } else {
      parent.insertBefore(node, cursor);
    }
  }
  while (cursor) {
    const next = cursor.nextSibling;
    cursor.remove();
    cursor = next;
  }
}

// A question that has been dealt with leaves a card of its size, for as long as it is in view.
export function holdPlaces(freshPage) {
  const list = freshPage.getElementById("questions");
  let previous = null;
  for (const card of list ? document.querySelectorAll("[data-stays]") : []) {
    let copy = freshPage.getElementById(card.id);
    // A doubt's words follow each correction, and may get shorter.
    if (copy) card.style.minHeight = isOnScreen(card) ? `${card.getBoundingClientRect().height}px` : "";
    if (!copy && isOnScreen(card)) {
      card.style.height = `${card.getBoundingClientRect().height}px`;
      card.className = "card settled";
      card.textContent = "✓ Dealt with";
      copy = Object.assign(freshPage.createElement("section"), { id: card.id });
      for (const node of [card, copy]) node.toggleAttribute("data-kept", true);
      if (previous) previous.after(copy);
      else list.prepend(copy);
    }
    if (copy?.parentNode === list) previous = copy;
  }
}
