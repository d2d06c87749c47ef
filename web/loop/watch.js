// The one cheap request that a loop's views poll. They fetch the rest only when its answer changes.

import { get, loopApi } from "../lib/api.js";
import { session } from "../lib/session.js";

export function watchLoop(loopId, onChange) {
  let seen;
  return async () => {
    const reply = await get(loopApi(loopId));
    const now = JSON.stringify([reply, session]);
    if (now === seen) return;
    await onChange(reply.loop);
    seen = now;
  };
}
