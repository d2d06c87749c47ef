// Where every way of proposing ends.

import { candidateUrl, navigate } from "../lib/router.js";
import { toast } from "../parts/toasts.js";

export function openProposed({ loopId, id, existing }) {
  if (existing) toast("That proposal already waits");
  navigate(candidateUrl(loopId, id));
}
