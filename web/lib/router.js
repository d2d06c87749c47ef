// Addresses, and moving between them without loading the page again.

import { query } from "./api.js";

export const loopUrl = (loopId, tab = "") => `/loops/${encodeURIComponent(loopId)}${tab && `/${tab}`}`;
export const candidateUrl = (loopId, id) => loopUrl(loopId, `candidates/${encodeURIComponent(id)}`);
export const compareUrl = (loopId, base, to) => loopUrl(loopId, `compare${query({ base, to })}`);
export const gateUrl = (id) => `/gates#${encodeURIComponent(id)}`;

const place = () => location.pathname + location.search;
let shown = place();

export function navigate(url) {
  history.pushState(null, "", url);
  dispatchEvent(new PopStateEvent("popstate"));
}

/** Changes the address to match what the view already shows. */
export function amend(url) {
  history.replaceState(null, "", url);
  shown = place();
}

export function onNavigation(show) {
  addEventListener("popstate", () => {
    if (place() === shown) return;
    shown = place();
    show();
  });
  document.addEventListener("click", (event) => {
    const link = event.target.closest("a[href]");
    const modified = event.metaKey || event.ctrlKey || event.shiftKey || event.altKey;
    if (!link || modified || event.defaultPrevented || link.getAttribute("href").startsWith("#")) return;
    event.preventDefault();
    navigate(link.href);
  });
}
