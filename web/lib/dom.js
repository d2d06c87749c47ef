// Builds elements. Every string becomes text, through `visibleNodes`, so no view can forget to escape one.

import { visibleNodes } from "./text.js";

/** `h("a.button", { href, onclick }, "text", child)`. The attributes may be left out, and empty children are. */
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (isPresent(value)) element.setAttribute(name, value === true ? "" : value);
  }
  for (const node of nodes(rest)) element.append(node);
  return element;
}

/**
 * Replaces only the children that differ, and carries over the focus. A child that looks the same keeps its old
 * handlers, so whatever they depend on goes in its `data-key`.
 */
export function fill(parent, ...children) {
  const fresh = nodes(children);
  const focused = parent.contains(document.activeElement) ? document.activeElement : null;

  fresh.forEach((node, index) => {
    const old = parent.childNodes[index];
    if (!old) parent.append(node);
    else if (!old.isEqualNode(node)) old.replaceWith(node);
  });
  while (parent.childNodes.length > fresh.length) parent.lastChild.remove();
  if (focused && !focused.isConnected) {
    const twin = [...parent.querySelectorAll(focused.localName)].find(
      (each) => keyOf(each) === keyOf(focused),
    );
    twin?.focus({ preventScroll: true });
  }
}

/** Replaces them all, for children whose handlers no key can stand for. */
export const redraw = (parent, ...children) => parent.replaceChildren(...nodes(children));

/** For when the focused control is about to go: the keyboard carries on from the top of the view. */
export const focusMain = () => document.getElementById("main").focus({ preventScroll: true });

const isPresent = (value) => value !== undefined && value !== null && value !== false;
const keyOf = (element) => element.dataset.key ?? element.getAttribute("href") ?? element.textContent;

function nodes(children) {
  return children
    .flat(Number.POSITIVE_INFINITY)
    .filter(isPresent)
    .flatMap((child) => (child instanceof Node ? [child] : visibleNodes(String(child))));
}
