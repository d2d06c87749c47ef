// Confirms what was done. One that carries notices stays until it is dismissed, or until the next decision.

import { h } from "../lib/dom.js";
import { icon } from "./icons.js";
import { notice, noticeLines } from "./notices.js";

const SHOWN_MS = 5000;

/** A decision passes its `notices`, even if there are none. */
export function toast(title, notices) {
  const dismiss = () => element.remove();
  const pressing = notices?.length > 0;
  const element = notice(
    pressing ? "warn" : "good",
    pressing ? "warning" : "passed",
    title,
    pressing && noticeLines(notices),
    h("button.quiet", { "aria-label": "Dismiss", onclick: dismiss }, icon("close")),
  );
  const toasts = document.getElementById("toasts");
  // What the last decision asked for, such as a crontab line, may be wrong after this one.
  if (notices) toasts.replaceChildren();
  toasts.append(element);
  if (!pressing) setTimeout(dismiss, SHOWN_MS);
}
