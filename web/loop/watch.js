// The cheap requests that a loop's views poll. They fetch the rest only when an answer changes.

import { get, keepRefusal, loopApi } from "../lib/api.js";

/** A loop's version cannot tell that a candidate's files were damaged or mended: `peek` asks about those on show. */
export function watchLoop(loopId, onChange, peek) {
  let seen;
  return async () => {
    const [reply, peeked] = await Promise.all([get(loopApi(loopId)), peek?.().catch(keepRefusal)]);
    const now = JSON.stringify([reply, peeked]);
    if (now !== seen) await onChange(reply.loop, peeked);
    seen = now;
    return reply;
  };
}
