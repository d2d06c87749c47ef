// Numbers, times, ids and the server's messages, as people read them.

import { h } from "./dom.js";

const AGES = [
  ["year", 365 * 86_400],
  ["month", 30 * 86_400],
  ["day", 86_400],
  ["hour", 3600],
  ["minute", 60],
];
const relative = new Intl.RelativeTimeFormat("en");
const exact = new Intl.DateTimeFormat("en", { dateStyle: "medium", timeStyle: "long" });
const CODE_SPAN = /(?<=^|[\s(])`([^`]+)`(?=$|[\s.,;:?)'])/;

export const number = new Intl.NumberFormat("en", { maximumFractionDigits: 1 }).format;
export const dollars = new Intl.NumberFormat("en", {
  style: "currency",
  currency: "USD",
  maximumFractionDigits: 3,
}).format;
export const count = (amount, noun) => `${number(amount)} ${noun}${amount === 1 ? "" : "s"}`;
export const capitalized = (text) => text.replace(/^[a-z]/, (first) => first.toUpperCase());

/** Names a candidate by the hash in its id. */
export const shortId = (id) => id.replace(/\bcandidate-\d+-/, "");
export const shortHash = (hash) => hash.slice(0, 10);
export const person = (name) => h("bdi.person", name);

export function age(at) {
  const date = new Date(at);
  if (Number.isNaN(date.getTime())) return "at an unknown time";
  return h("time", { datetime: date.toISOString(), title: exact.format(date) }, ageText(at));
}

export function refreshAges() {
  for (const time of document.querySelectorAll("time")) {
    const text = ageText(Date.parse(time.dateTime));
    if (time.textContent !== text) time.textContent = text;
  }
}

function ageText(at) {
  const seconds = (at - Date.now()) / 1000;
  const [unit, size] = AGES.find(([, each]) => Math.abs(seconds) >= each) ?? [];
  return unit ? relative.format(Math.trunc(seconds / size), unit) : "just now";
}

/** A message with `code` in it. */
export const prose = (message) =>
  message.split(CODE_SPAN).map((piece, index) => (index % 2 ? h("code", piece) : piece));

export const sentence = (message) => prose(capitalized(message) + (/[.?!]$/.test(message) ? "" : "."));
