// Addresses, and moving between them without loading the page again.

import { query } from "./api.js";

export const loopUrl = (loopId, tab = "") => `/loops/${encodeURIComponent(loopId)}${tab && `/${tab}`}`;
export const candidateUrl = (loopId, id) => loopUrl(loopId, `candidates/${encodeURIComponent(id)}`);
export const compareUrl = (loopId, base, to) => loopUrl(loopId, `compare${query({ base, to })}`);
export const gateUrl = (id) => `/gates#${encodeURIComponent(id)}`;

export function navigate(url) {
  history.pushState(null, "", url);
  dispatchEvent(new PopStateEvent("popstate"));
  scrollTo(0, 0);
}

export function onNavigation(show) {
  const place = (url) => url.pathname + url.search;
  let shown = place(location);
  addEventListener("popstate", () => {
    if (place(location) === shown) return;
    shown = place(location);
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
