// Buttons that do one thing at a time, say why when they are off, and show an error for as long as its cause lasts.

import { fill, h } from "../lib/dom.js";
import { refreshNow } from "../lib/live.js";
import { visibleText } from "../lib/text.js";
import { errorNote } from "./notices.js";

/** For each place that shows an error: `{ error, since }`, where `since` is the loop as first seen after it. */
const onShow = new WeakMap();

/** A place for errors, and `run(button, work)`, which does one thing at a time and reports there. */
export function attempts() {
  const errors = h("div.errors", { role: "alert" });
  let busy = false;
  async function run(button, work) {
    if (busy) return;
    busy = true;
    button.setAttribute("aria-busy", "true");
    fill(errors);
    try {
      await work();
    } catch (error) {
      fill(errors, errorNote(error));
      onShow.set(errors, { error });
      errors.scrollIntoView({ block: "nearest" });
    } finally {
      busy = false;
      button.removeAttribute("aria-busy");
      refreshNow();
    }
  }
  const button = (selector, words, work) =>
    h(selector, { onclick: (event) => run(event.currentTarget, work) }, words);
  return { errors, run, button };
}

/**
 * Takes away the errors whose cause has gone. Call it before a poll, and the function that it returns with the
 * poll's answer. An error that appears in between is newer than that answer, and stays.
 */
export function errorExpiry() {
  const places = [...document.querySelectorAll(".errors:not(:empty)")].map((each) => [
    each,
    onShow.get(each),
  ]);
  return (answer) => {
    for (const [place, shown] of places) {
      if (shown !== onShow.get(place)) continue;
      // The first answer can add a notice above the error, and push it off a narrow screen.
      if (!shown.since) place.scrollIntoView({ block: "nearest" });
      shown.since ??= JSON.stringify([answer]);
      if (isOver(shown, answer)) fill(place);
    }
  };
}

function isOver({ error, since }, answer) {
  if (error.offline || error.status === 401) return true;
  if (error.status === 429) return Date.now() >= error.retryAt;
  if (error.code === "running") return !answer?.loop?.running;
  return error.status >= 409 && since !== JSON.stringify([answer]);
}

/** Turns the button off if there is a reason `why`. Show that reason nearby too: a phone has no tooltips. */
export function disableIf(why, button) {
  button.disabled = Boolean(why);
  button.title = visibleText(why || "");
  return button;
}

/** Buttons, with the reason under them while they are off. */
export const offer = (why, ...buttons) =>
  h(
    "div.offer",
    h(
      "div.actions",
      buttons.filter(Boolean).map((button) => disableIf(why, button)),
    ),
    why && h("p.hint", why),
  );
