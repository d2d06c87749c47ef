// The record of every loop, uninstalled ones too, by actor, gate, type and date.

import { get } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { refreshNow } from "../lib/live.js";
import { amend, auditUrl } from "../lib/router.js";
import { attempts } from "../parts/attempts.js";
import { heading, pager } from "../parts/cards.js";
import { eventItem } from "../parts/event.js";
import { field, fillChoices } from "../parts/forms.js";
import { icon } from "../parts/icons.js";
import { empty } from "../parts/notices.js";

const PAGE = 50;
const EVERY_TYPE = "all";

export function auditView({ before, ...given }) {
  const controls = {
    loop: h("select"),
    actor: h("input", { type: "search", placeholder: "Anyone", spellcheck: "false", autocapitalize: "off" }),
    gate: h("select"),
    type: h("select"),
    from: h("input", { type: "date" }),
    to: h("input", { type: "date" }),
  };
  const labels = { loop: "Loop", actor: "Actor", gate: "Gate", type: "Type", from: "From", to: "To" };
  const [list, below] = [h("ol.timeline"), h("div")];
  const { errors, button } = attempts();
  let filters;

  function read() {
    // A gate is raised by a proposal, which is no decision.
    if (controls.gate.value && !controls.type.value) controls.type.value = EVERY_TYPE;
    filters = Object.fromEntries(Object.entries(controls).map(([name, { value }]) => [name, value.trim()]));
  }
  function onchange() {
    read();
    before = undefined;
    amend(auditUrl(filters));
    refreshNow();
  }
  async function offerChoices() {
    const [{ loops, types }, { gates }] = await Promise.all([get("/audit", { limit: 1 }), get("/gates")]);
    const plainly = (values) => values.map((value) => [value, value]);
    const kinds = [["", "Decisions"], [EVERY_TYPE, "Every event"], ...plainly(types)];
    fillChoices(controls.loop, [["", "All loops"], ...plainly(loops)], given.loop);
    fillChoices(controls.gate, [["", "Any"], ...plainly(gates.map(({ id }) => id))], given.gate);
    fillChoices(controls.type, kinds, given.type);
    for (const name of ["actor", "from", "to"]) controls[name].value = given[name] ?? "";
    read();
  }
  async function download() {
    const { csv, next } = await get("/audit/csv", asQuery(filters));
    // The mark tells a spreadsheet that the file is UTF-8.
    const href = URL.createObjectURL(new Blob(["\uFEFF", csv], { type: "text/csv" }));
    h("a", { href, download: "loopyd-audit.csv" }).click();
    URL.revokeObjectURL(href);
    if (next)
      throw new Error("the file holds only the newest events: narrow the dates to get the earlier ones");
  }

  return {
    title: "Audit",
    crumbs: [["Audit"]],
    element: h(
      "div.stack",
      heading(
        "Audit",
        "The record of every loop, newest first. Dates are in your time zone.",
        button("button", [icon("download"), "Download CSV"], download),
      ),
      errors,
      h(
        "search.audit-filters",
        { onchange },
        Object.entries(controls).map(([name, control]) => field(labels[name], control)),
      ),
      h("section.card", { "aria-label": "Events" }, list, below),
    ),
    async refresh() {
      if (!filters) await offerChoices();
      const asked = filters;
      const { events, next } = await get("/audit", { ...asQuery(asked), before, limit: PAGE });
      if (asked !== filters) return;
      fill(
        list,
        events.map((event) => eventItem(event, true)),
      );
      fill(
        below,
        events.length === 0 && empty("info", "No event matches"),
        pager((page) => auditUrl({ ...filters, ...page }), before, next),
      );
    },
  };
}

function asQuery({ type, from, to, ...rest }) {
  return {
    ...rest,
    type: type === EVERY_TYPE ? null : type,
    decisions: type ? null : true,
    since: midnight(from),
    until: midnight(to, 1),
  };
}

/** Where that day begins, or one some days later. Not every day has 24 hours. */
function midnight(day, daysLater = 0) {
  const date = new Date(`${day}T00:00`);
  date.setDate(date.getDate() + daysLater);
  return day && !Number.isNaN(date.getTime()) ? Math.max(date.getTime(), 0) : null;
}
