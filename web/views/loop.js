// One loop: its heading, what is wrong with it, and one of its tabs.

import { fill, h } from "../lib/dom.js";
import { loopUrl } from "../lib/router.js";
import { holdButton, retireButton } from "../loop/controls.js";
import { loopNotices } from "../loop/notices.js";
import { cannotAct, cannotPropose } from "../loop/obstacles.js";
import { watchLoop } from "../loop/watch.js";
import { offer, offerLink } from "../parts/attempts.js";
import { tally } from "../parts/badges.js";
import { icon } from "../parts/icons.js";

/** A tab is `{ element, peek?(), update(loop, peeked), tick?() }`: `update` runs on a change, `tick` on every poll. */
export function loopView(loopId, tabs, current, parameters) {
  const tab = current.build(loopId, parameters);
  const heading = h("header.heading");
  const notices = loopNotices(loopId);
  const links = h("nav.tabs", { "aria-label": "Loop" });
  async function update(loop, peeked) {
    fill(
      heading,
      h("div", h("h1", loop.id), h("p.muted.path", loop.path)),
      h(
        "div.actions.top",
        offer(cannotAct(loop, "approver"), retireButton(loop), !loop.hold && holdButton(loop)),
        offerLink(
          cannotPropose(loop),
          ".primary",
          loopUrl(loopId, "propose"),
          icon("plus"),
          "Propose a change",
        ),
      ),
    );
    const link = ({ path, label }) =>
      h(
        "a",
        { href: loopUrl(loopId, path), "aria-current": path === current.path && "page" },
        label,
        path === "" && loop.pending > 0 && h("span", { title: "To review" }, tally(loop.pending)),
      );
    fill(links, tabs.map(link));
    notices.update(loop);
    // Until then, the record knows nothing true of its candidates or revisions.
    links.hidden = tab.element.hidden = Boolean(loop.needsImport);
    if (!loop.needsImport) await tab.update(loop, peeked);
  }
  const watch = watchLoop(loopId, update, tab.peek);
  return {
    title: `${loopId} · ${current.label}`,
    crumbs: [[loopId]],
    element: h("div.stack", heading, notices.element, links, tab.element),
    async refresh() {
      const reply = await watch();
      if (!tab.element.hidden) tab.tick?.();
      return reply;
    },
  };
}
