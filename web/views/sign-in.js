// The signed-out state.

import { fill, h } from "../lib/dom.js";
import { sentence } from "../lib/format.js";
import { signIn } from "../lib/session.js";
import { attempts } from "../parts/attempts.js";
import { field } from "../parts/forms.js";
import { emptyPage, errorNote } from "../parts/notices.js";

/** `explain(error)` says why the person was signed out. */
export function signInView() {
  const token = h("input", { type: "password", required: true, autocomplete: "off" });
  const submit = h("button.primary", "Sign in");
  const cause = h("div", { role: "alert" });
  const { errors, run } = attempts();
  function onsubmit(event) {
    event.preventDefault();
    run(submit, async () => {
      await signIn(token.value.trim().replace(/^.*[?&]token=/, ""));
      token.value = "";
    });
  }
  const advice = "run `loopyd ui` on this machine and open the link that it prints, or paste a token here";
  return {
    element: emptyPage(
      "lock",
      "Sign in to the control center",
      h("p", sentence(advice)),
      h("form.sign-in.stack", { onsubmit }, cause, field("Token", token), submit, errors),
    ),
    explain: (error) => fill(cause, error && errorNote(error)),
  };
}
