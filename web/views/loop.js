// One loop: its heading, what is wrong with it, and one of its tabs.

import { fill, h } from "../lib/dom.js";
import { loopUrl } from "../lib/router.js";
import { holdButton, retireButton } from "../loop/controls.js";
import { cannotAct, cannotPropose } from "../loop/obstacles.js";
import { loopNotices } from "../loop/status.js";
import { watchLoop } from "../loop/watch.js";
import { offer } from "../parts/attempts.js";
import { tally } from "../parts/badges.js";
import { heading } from "../parts/cards.js";
import { icon } from "../parts/icons.js";

/** A tab is `{ element, peek?(), update(loop, peeked), poll?() }`: `update` runs on a change, `poll` on every poll. */
export function loopView(loopId, tabs, current, parameters) {
  const tab = current.build(loopId, parameters);
  const [folder, actions] = [h("span"), h("div.actions.top")];
  const notices = loopNotices(loopId);
  const links = h("nav.tabs", { "aria-label": "Loop" });
  async function update(loop, peeked) {
    const why = cannotPropose(loop);
    const words = [icon("plus"), "Propose a change"];
    fill(folder, loop.path);
    fill(
      actions,
      offer(cannotAct(loop, "approver"), retireButton(loop), !loop.hold && holdButton(loop)),
      why
        ? offer(why, h("button.primary", words))
        : h("a.button.primary", { href: loopUrl(loopId, "propose") }, words),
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
    element: h("div.stack", heading(loopId, folder, actions), notices.element, links, tab.element),
    async refresh() {
      const reply = await watch();
      if (!tab.element.hidden) tab.poll?.();
      return reply;
    },
  };
}
