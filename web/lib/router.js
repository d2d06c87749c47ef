// Addresses, and moving between them without loading the page again.

import { query } from "./api.js";
import { thisTab } from "./memory.js";

export const loopUrl = (loopId, tab = "", parameters = {}) =>
  `/loops/${encodeURIComponent(loopId)}${tab && `/${tab}`}${query(parameters)}`;
export const candidateUrl = (loopId, id) => loopUrl(loopId, `candidates/${encodeURIComponent(id)}`);
export const compareUrl = (loopId, base, to) => loopUrl(loopId, "compare", { base, to });
export const auditUrl = (filters) => `/audit${query(filters)}`;
export const gateUrl = (id) => `/gates#${encodeURIComponent(id)}`;

const place = () => location.pathname + location.search;
let shown = place();
let show;

const rememberScroll = () => thisTab.keep(`scroll ${shown}`, scrollY);
const scrolledBefore = () => thisTab.recall(`scroll ${place()}`);

function move(scrolled) {
  if (place() === shown) return;
  rememberScroll();
  shown = place();
  show(scrolled);
}

export function navigate(url) {
  history.pushState(null, "", url);
  move();
}

/** Changes the address to match what the view already shows. */
export function amend(url) {
  history.replaceState(null, "", url);
  shown = place();
}

/** Calls `open(scrolled)` now and at each move. Back, Forward and a reload pass how far the view was scrolled. */
export function onNavigation(open) {
  show = open;
  // The browser would try before the view is there.
  history.scrollRestoration = "manual";
  addEventListener("popstate", () => move(scrolledBefore()));
  addEventListener("pagehide", rememberScroll);
  document.addEventListener("click", (event) => {
    const link = event.target.closest("a[href^='/']");
    const modified = event.metaKey || event.ctrlKey || event.shiftKey || event.altKey;
    if (!link || modified || event.defaultPrevented) return;
    event.preventDefault();
    navigate(link.href);
  });
  open(performance.getEntriesByType("navigation")[0]?.type !== "navigate" && scrolledBefore());
}

/** Parts of a view arrive late, so it follows them until it is there, or the person takes over. */
export function scrollBackTo(top, element) {
  const stop = () => observer.disconnect();
  const observer = new ResizeObserver(() => {
    if (element.isConnected) scrollTo(0, top);
    if (!element.isConnected || scrollY > top - 1) stop();
  });
  observer.observe(element);
  for (const type of ["wheel", "pointerdown", "keydown"]) addEventListener(type, stop, { once: true });
}
