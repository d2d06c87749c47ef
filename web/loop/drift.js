// A hand edit, and the two ways forward: review it as a candidate, or put the recorded revision back.

import { evolutionApi, get, post } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { candidateUrl, navigate } from "../lib/router.js";
import { may } from "../lib/session.js";
import { openDialog } from "../parts/dialog.js";
import { attempts, clear, field, isFilled, nameInput, reasonInput } from "../parts/forms.js";
import { errorNote, loading, notice } from "../parts/states.js";
import { toast } from "../parts/toasts.js";
import { difference } from "../review/difference.js";

export async function openDrift(loopId) {
  const api = evolutionApi(loopId);
  const preview = h("div.stack", loading());
  const [name, reason] = [nameInput(), reasonInput(`restore ${loopId}`)];
  const { errors, button } = attempts();
  let edited = false;

  const adopt = button("button", "Adopt as a candidate", async () => {
    const { candidate } = await post(`${api}/adopt`, { actor: name.value });
    close();
    navigate(candidateUrl(loopId, candidate.id));
  });
  const restore = button("button.danger", "Restore the recorded revision", async () => {
    const { notices } = await post(`${api}/restore`, { actor: name.value, reason: reason.value });
    clear(reason);
    close();
    toast("Restored the recorded revision", notices);
  });
  function sync() {
    adopt.disabled = !(may("proposer") && edited && isFilled(name));
    restore.disabled = !(may("approver") && isFilled(name) && isFilled(reason));
  }
  const advice = "Adopting sends the edit through the gates. Restoring keeps a copy of it in the store.";
  const close = openDialog(
    `Drift in ${loopId}`,
    preview,
    h(
      "div.stack.tight",
      { oninput: sync },
      h("div.signature", field("Your name", name), field("Reason to restore", reason)),
      errors,
      h("div.actions", h("p.hint", advice), adopt, restore),
    ),
  );
  sync();

  try {
    const edit = await get(`${api}/drift`);
    edited = edit.baseSpecHash !== edit.candidateSpecHash;
    const registryOnly = "Only the registry entry differs. Restoring mends it.";
    fill(
      preview,
      edited
        ? difference(edit, ["Recorded", "On disk"])
        : notice("neutral", "info", "The source is as recorded", registryOnly),
    );
  } catch (error) {
    fill(preview, errorNote(error));
  }
  sync();
}
