// What the page says of itself: notices, errors, and what stands in for content that is loading, empty or failed.

import { START_IT } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { sentence } from "../lib/format.js";
import { icon } from "./icons.js";

export const loading = (what = "Loading…") => h("div.loading", { role: "status" }, h("span.spinner"), what);

const emptyUnder =
  (heading) =>
  (symbol, title, ...body) =>
    h("div.empty", h("span.empty-icon", icon(symbol)), h(heading, title), body);

export const empty = emptyUnder("h2");
/** For what stands in for a whole view, so that its title is the page's. */
export const emptyPage = emptyUnder("h1");

export function failed(error) {
  if (error.offline) {
    const advice = sentence(`${START_IT}. This page carries on by itself once it is back`);
    return emptyPage("offline", "The server is not answering", h("p", advice));
  }
  const missing = error.status === 404;
  return emptyPage(
    missing ? "info" : "warning",
    missing ? "Not found" : "This could not be loaded",
    explained(error),
    h("a.button", { href: "/" }, "All loops"),
  );
}

export function notice(tone, symbol, title, body, ...actions) {
  return h(
    `div.notice.${tone}`,
    icon(symbol),
    h("div.notice-text", title && h("strong", title), body && h("div", body)),
    actions.some(Boolean) && h("div.actions", actions),
  );
}

const CRONTAB_LINE = /^(@\w+|[\d*]\S* [\d*]\S*) /;

/** The server's notices are sentences, but for a crontab line, which is shown exactly, to be copied. */
export const noticeLines = (notices) =>
  notices.map((line) => (CRONTAB_LINE.test(line) ? h("pre.output.to-copy", line) : h("p", sentence(line))));

export const errorNote = (error) =>
  h("div.notice.bad.error", icon("warning"), h("div.notice-text", explained(error)));

function explained({ message, hint, details }) {
  return [
    h("p", sentence(message)),
    hint && h("p", sentence(hint)),
    details?.length > 0 && h("pre.output", details.join("\n")),
  ];
}
