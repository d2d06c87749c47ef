// A modal that shows what a decision would do, with the decision under it.

import { h } from "../lib/dom.js";
import { icon } from "./icons.js";

export function openDialog(title, body, footer) {
  const close = () => dialog.close();
  const dialog = h(
    "dialog",
    { "aria-labelledby": "dialog-title", onclose: () => dialog.remove() },
    h(
      "header",
      h("h2", { id: "dialog-title" }, title),
      h("button.quiet", { type: "button", "aria-label": "Close", onclick: close }, icon("close")),
    ),
    h("div.dialog-body.stack", body),
    h("footer", footer),
  );
  document.getElementById("view").append(dialog);
  dialog.showModal();
  return close;
}
