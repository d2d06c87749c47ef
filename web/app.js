// Shows the view that the address names, keeps it fresh, and stands in for it when it cannot load.

import { ApiError } from "./lib/api.js";
import { fill } from "./lib/dom.js";
import { refreshAges } from "./lib/format.js";
import { follow } from "./lib/live.js";
import { amend, onNavigation } from "./lib/router.js";
import { loadSession, session } from "./lib/session.js";
import { plain } from "./lib/text.js";
import { account, connectionBanner, crumbs } from "./parts/frame.js";
import { failed, loading } from "./parts/states.js";
import { viewAt } from "./views/routes.js";
import { signIn } from "./views/sign-in.js";

const PATIENCE_MS = 250;
const slot = (id) => document.getElementById(id);
// The server answers a link with a wrong token in place, so the token is still in the address.
const cameByWrongLink = new URLSearchParams(location.search).has("token");
const signInForm = signIn(cameByWrongLink);
let current;

/** The view that is left stays up for a moment, so that a quick answer replaces it without a flicker. */
function open() {
  const view = viewAt(new URL(location.href));
  current = Object.assign(view, { cameBy: document.activeElement.getAttribute("href") });
  slot("view").inert = true;
  setTimeout(() => view === current && present(view) && standBy(loading()), PATIENCE_MS);
  follow(() => refresh(view));
}

/** Returns whether it was not yet on the page. */
function present(view) {
  if (view.element.isConnected) return false;
  document.title = plain(`${view.title} · loopyd`);
  fill(slot("crumbs"), crumbs(view.crumbs ?? []));
  slot("view").replaceChildren(view.element);
  slot("view").inert = false;
  return true;
}

/** The focus stays on a tab or a filter that is in the new view too. */
function arrive({ cameBy, element }) {
  const twin = [...element.querySelectorAll("nav a")].find((link) => link.getAttribute("href") === cameBy);
  if (cameBy) (twin ?? slot("main")).focus({ preventScroll: true });
  scrollTo(0, 0);
  if (location.hash) document.getElementById(location.hash.slice(1))?.scrollIntoView();
}

/** Returns false after a fault of ours. The view is hidden and never removed, so nothing typed in it is lost. */
async function refresh(view) {
  let error;
  try {
    await loadSession(); // Another tab may have signed in as someone else.
    await view.refresh();
  } catch (thrown) {
    error = thrown;
    if (!(thrown instanceof ApiError)) reportError(thrown);
  }
  if (view !== current) return true;

  present(view);
  const signedOut = error?.status === 401;
  if (signedOut) {
    session.role = null;
    standBy(signInForm);
    for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  } else if (!error) {
    standBy(null);
    if (!view.loaded) arrive(view);
    view.loaded = true;
  } else if (!view.loaded) {
    standBy(failed(error));
  }
  fill(slot("connection"), error && view.loaded && !signedOut && connectionBanner(error));
  fill(slot("account"), session.role && account());
  refreshAges();
  return !error || (error instanceof ApiError && error.status !== 500);
}

function standBy(content) {
  fill(slot("standby"), content);
  slot("view").hidden = Boolean(content);
}

if (cameByWrongLink) amend("/");
onNavigation(open);
open();
