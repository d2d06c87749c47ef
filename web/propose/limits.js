// What cannot come through the page, and what to do about it.

import { number } from "../lib/format.js";
import { session } from "../lib/session.js";

export function requireWithinLimit(loopId, bytes) {
  if (bytes <= session.maxRequestBytes) return;
  throw Object.assign(
    new Error(`this spec is too large to send: a request holds ${number(session.maxRequestBytes)} bytes`),
    {
      hint: `save it as a file and run \`loopyd evolve propose ${loopId} <file>\`, then review it here`,
    },
  );
}

export function requireSendable(loopId, body) {
  requireWithinLimit(loopId, new Blob([JSON.stringify(body)]).size);
  return body;
}

export async function readSpecFile(loopId, file) {
  requireWithinLimit(loopId, file.size);
  const bytes = await file.arrayBuffer();
  try {
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    throw Object.assign(new Error(`\`${file.name}\` is not UTF-8`), {
      hint: "save it as UTF-8 and choose it again",
    });
  }
}
