// Numbers, times, ids and the server's messages, as people read them.

import { h } from "./dom.js";

const AGES = [
  ["day", 86_400],
  ["hour", 3600],
  ["minute", 60],
];
/** From this age on, a date says more. */
const OLD_SECONDS = 7 * 86_400;
const relative = new Intl.RelativeTimeFormat("en");
const exact = new Intl.DateTimeFormat("en", { dateStyle: "medium", timeStyle: "long" });
const day = new Intl.DateTimeFormat("en", { dateStyle: "medium" });
const CODE_SPAN = /(?<=^|[\s(])`([^`]+)`(?=$|[\s.,;:?)'])/;

export const number = new Intl.NumberFormat("en", { maximumFractionDigits: 1 }).format;
export const dollars = new Intl.NumberFormat("en", {
  style: "currency",
  currency: "USD",
  maximumFractionDigits: 3,
}).format;
export const count = (amount, noun) => `${number(amount)} ${noun}${amount === 1 ? "" : "s"}`;
/** A name that comes first, such as `loop.lock` or an id, keeps its case. */
export const capitalized = (text) =>
  text.replace(/^(?!loopyd\b)[a-z](?=[a-z']*[,:]?(?: |$))/, (first) => first.toUpperCase());

/** Names a candidate by the end of its id. The hash alone would not tell two with the same bytes apart. */
export const shortId = (id) => id.replace(/\bcandidate-\d*?(?=\d{1,4}-)/g, "");
export const shortHash = (hash) => hash.slice(0, 10);
export const person = (name) => h("bdi.person", name);
export const codes = (names) => names.map((name) => [" ", h("code", name)]);
export const people = (names) => names.map((name, at) => [at > 0 && ", ", person(name)]);

export const dateAndTime = new Intl.DateTimeFormat("en", { dateStyle: "medium", timeStyle: "short" }).format;

function time(selector, at, format) {
  const date = new Date(at);
  if (Number.isNaN(date.getTime())) return "at an unknown time";
  return h(selector, { datetime: date.toISOString(), title: exact.format(date) }, format(at));
}

/** `3 hours ago`, `in 2 days` or `on Jan 2, 2026`. */
export const age = (at) => time("time.age", at, ageText);
export const timestamp = (at) => time("time", at, dateAndTime);

export function refreshAges() {
  for (const element of document.querySelectorAll("time.age")) {
    const text = ageText(Date.parse(element.dateTime));
    if (element.textContent !== text) element.textContent = text;
  }
}

function ageText(at) {
  const seconds = (at - Date.now()) / 1000;
  if (Math.abs(seconds) >= OLD_SECONDS) return `on ${day.format(at)}`;
  const [unit, size] = AGES.find(([, each]) => Math.abs(seconds) >= each) ?? [];
  return unit ? relative.format((seconds < 0 ? Math.trunc : Math.round)(seconds / size), unit) : "just now";
}

/** A message with `code` in it. */
export const prose = (message) =>
  message.split(CODE_SPAN).map((piece, index) => (index % 2 ? h("code", piece) : piece));

export const sentence = (message) => prose(capitalized(message) + (/[.?!]$/.test(message) ? "" : "."));
