// The signed-out state.

import { presentToken } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { sentence } from "../lib/format.js";
import { attempts, field } from "../parts/forms.js";
import { empty, errorNote } from "../parts/states.js";

export function signIn(cameByWrongLink) {
  const token = h("input", { type: "password", required: true, autocomplete: "off" });
  const submit = h("button.primary", { type: "submit" }, "Sign in");
  const { errors, run } = attempts();
  fill(errors, cameByWrongLink && errorNote({ message: "the token in that link is not valid here" }));
  function onsubmit(event) {
    event.preventDefault();
    run(submit, async () => {
      await presentToken(token.value.trim().replace(/^.*[?&]token=/, ""));
      token.value = "";
    });
  }
  return empty(
    "lock",
    "Sign in to the control center",
    h(
      "p",
      sentence("run `loopyd ui` on this machine and open the link that it prints, or paste a token here"),
    ),
    h("form.sign-in.stack", { onsubmit }, field("Token", token), submit, errors),
  );
}
