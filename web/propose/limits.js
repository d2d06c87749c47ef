// What cannot come through the page, and what to do about it.

import { number } from "../lib/format.js";
import { session } from "../lib/session.js";

function requireWithinLimit(loopId, bytes, size) {
  if (bytes <= session.maxRequestBytes) return;
  throw Object.assign(new Error(`${size}, and a request holds ${number(session.maxRequestBytes)}`), {
    hint: `propose it as a file with \`loopyd evolve propose ${loopId} <file>\`, then review it here`,
  });
}

export function requireSendable(loopId, body) {
  const [own, sent] = [body.yaml, JSON.stringify(body)].map((text) => new Blob([text]).size);
  const size = `this spec of ${number(own)} bytes takes ${number(sent)} to send, with its quotes and line ends escaped`;
  requireWithinLimit(loopId, sent, size);
  return body;
}

export async function readSpecFile(loopId, file) {
  requireWithinLimit(loopId, file.size, `\`${file.name}\` has ${number(file.size)} bytes`);
  const bytes = await file.arrayBuffer();
  try {
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    throw Object.assign(new Error(`\`${file.name}\` is not UTF-8`), {
      hint: "save it as UTF-8 and choose it again",
    });
  }
}
