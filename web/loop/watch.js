// The one cheap request that a loop's views poll. They fetch the rest only when its answer changes.

import { get, loopApi } from "../lib/api.js";

export function watchLoop(loopId, onChange) {
  let seen;
  return async () => {
    const reply = await get(loopApi(loopId));
    const now = JSON.stringify(reply);
    if (now !== seen) await onChange(reply.loop);
    seen = now;
    return reply;
  };
}
