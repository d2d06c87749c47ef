// Shows the view that the address names, keeps it fresh, and stands in for it when it cannot load.

import { ApiError } from "./lib/api.js";
import { fill } from "./lib/dom.js";
import { refreshAges } from "./lib/format.js";
import { follow } from "./lib/live.js";
import { onNavigation } from "./lib/router.js";
import { loadSession, session } from "./lib/session.js";
import { plain } from "./lib/text.js";
import { account, connectionBanner, crumbs } from "./parts/frame.js";
import { failed, loading } from "./parts/states.js";
import { viewAt } from "./views/routes.js";
import { signIn } from "./views/sign-in.js";

const slot = (id) => document.getElementById(id);
const signInForm = signIn();
let current;

function open() {
  const view = viewAt(new URL(location.href));
  current = view;
  document.title = plain(`${view.title} · loopyd`);
  fill(slot("crumbs"), crumbs(view.crumbs ?? []));
  slot("view").replaceChildren(view.element);
  standBy(loading());
  follow(() => refresh(view));
}

/** Returns whether it went well. The view is hidden and never removed, so nothing typed in it is lost. */
async function refresh(view) {
  let error;
  try {
    if (!session.role) await loadSession();
    await view.refresh();
  } catch (thrown) {
    error = thrown;
    if (!(thrown instanceof ApiError)) reportError(thrown);
  }
  if (view !== current) return true;

  const signedOut = error?.status === 401;
  if (signedOut) {
    session.role = null;
    standBy(signInForm);
    for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  } else if (!error) {
    standBy(null);
    if (!view.loaded) document.getElementById(location.hash.slice(1))?.scrollIntoView();
    view.loaded = true;
  } else if (!view.loaded) {
    standBy(failed(error));
  }
  fill(slot("connection"), error && view.loaded && !signedOut && connectionBanner(error));
  fill(slot("account"), session.role && account());
  refreshAges();
  return !error || error.offline || signedOut;
}

function standBy(content) {
  fill(slot("standby"), content);
  slot("view").hidden = Boolean(content);
}

// The server answers a link with a wrong token in place, so the token is still in the address.
if (new URLSearchParams(location.search).has("token")) history.replaceState(null, "", "/");
onNavigation(() => {
  open();
  slot("main").focus({ preventScroll: true });
});
open();
