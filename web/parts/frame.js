// The bar at the top of every view.

import { START_IT } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { person, sentence } from "../lib/format.js";
import { session } from "../lib/session.js";
import { icon } from "./icons.js";

/** Each is `[words, address]`, and the last has no address. */
export const crumbs = (trail) =>
  trail.map(([words, href]) =>
    href ? h("a", { href }, words) : h("span", { "aria-current": "page" }, words),
  );

const SECTIONS = [
  ["Inbox", "/inbox"],
  ["Audit", "/audit"],
  ["Gates", "/gates"],
];

export function menu(signOut) {
  const { named, actor, role, loops } = session;
  const link = ([words, href]) =>
    h("a", { href, "aria-current": href === location.pathname && "page" }, words);
  return [
    h("nav", { "aria-label": "Sections" }, SECTIONS.map(link)),
    h(
      "span.who",
      { title: loops && `This token is kept to ${loops.join(", ")}` },
      named ? [person(actor), ` · ${role}`] : "Owner",
    ),
    h("button.quiet", { onclick: signOut }, "Sign out"),
  ];
}

export function connectionBanner(error) {
  const cause = error.offline ? `the server is not answering: ${START_IT}` : error.message;
  return h(
    "div.connection.warn",
    icon("offline"),
    h("span", sentence(cause), " What you see may be out of date; nothing that you typed is lost."),
  );
}
