// Which view an address names. A view is `{ title, crumbs, element, refresh }`.
// `refresh` resolves to what the view rests on: when that changes, the refusals on show are out of date.

import { ApiError } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { candidatesTab } from "../loop/candidates.js";
import { compareTab } from "../loop/compare.js";
import { revisionsTab } from "../loop/revisions.js";
import { specTab } from "../loop/spec.js";
import { timelineTab } from "../loop/timeline.js";
import { auditView } from "./audit.js";
import { candidateView } from "./candidate.js";
import { gatesView } from "./gates.js";
import { inboxView } from "./inbox.js";
import { loopView } from "./loop.js";
import { overview } from "./overview.js";
import { proposeView } from "./propose.js";

const TABS = [
  { path: "", label: "Candidates", build: candidatesTab },
  { path: "revisions", label: "Revisions", build: revisionsTab },
  { path: "timeline", label: "Timeline", build: timelineTab },
  { path: "compare", label: "Compare", build: compareTab },
  { path: "spec", label: "Spec", build: specTab },
];

export function viewAt({ pathname, searchParams }) {
  // Ids are plain ASCII, so a part that would need decoding names nothing either way.
  const [, root, loopId, page = "", candidateId] = pathname.split("/");
  const parameters = Object.fromEntries(searchParams);
  const tab = TABS.find(({ path }) => path === (page === "candidates" ? "" : page));
  if (root === "" || (root === "loops" && !loopId)) return overview(parameters);
  if (root === "inbox") return inboxView(parameters);
  if (root === "audit") return auditView(parameters);
  if (root === "gates") return gatesView();
  if (root === "loops") {
    if (page === "candidates" && candidateId) return candidateView(loopId, candidateId);
    if (page === "propose") return proposeView(loopId, parameters.from);
    if (tab) return loopView(loopId, TABS, tab, parameters);
  }
  const missing = new ApiError(404, { error: "there is nothing at this address" });
  return { title: "Not found", element: h("div"), refresh: () => Promise.reject(missing) };
}
