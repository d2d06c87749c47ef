// Shows the view that the address names, keeps it fresh, and stands in for it when it cannot load.

import { ApiError } from "./lib/api.js";
import { fill, redraw } from "./lib/dom.js";
import { refreshAges } from "./lib/format.js";
import { follow } from "./lib/live.js";
import { amend, onNavigation, scrollBackTo } from "./lib/router.js";
import { loadSession, session, signInByLink, signOut } from "./lib/session.js";
import { ignoreStrayTaps } from "./lib/taps.js";
import { visibleText } from "./lib/text.js";
import { errorExpiry } from "./parts/attempts.js";
import { connectionBanner, crumbs, menu } from "./parts/frame.js";
import { failed, loading } from "./parts/notices.js";
import { viewAt } from "./views/routes.js";
import { signInView } from "./views/sign-in.js";

const PATIENCE_MS = 250;
const slot = (id) => document.getElementById(id);
const signInForm = signInView();
/** The visit to the present address: `{ scrolled, cameBy, view, identity, loaded }`. `cameBy` is a link's address. */
let current;

/** The view that is left stays up for a moment, so that a quick answer replaces it without a flicker. */
function open(scrolled) {
  const visit = { scrolled, cameBy: document.activeElement.getAttribute("href") };
  current = visit;
  slot("view").inert = true;
  setTimeout(() => visit === current && slot("view").inert && standBy(loading()), PATIENCE_MS);
  follow(() => refresh(visit));
}

/** Returns false after a bug, in the page or in the server. */
async function refresh(visit) {
  const expireErrors = errorExpiry();
  let error;
  try {
    await loadSession();
    // A view is built for one identity, so nothing that it shows or holds passes to the next.
    if (visit.identity !== session.identity) {
      if (visit.view && visit === current) dismiss(visit);
      Object.assign(visit, { identity: session.identity, view: viewAt(new URL(location.href)) });
    }
    expireErrors(await visit.view.refresh());
  } catch (thrown) {
    error = thrown;
    if (!(thrown instanceof ApiError)) reportError(thrown);
  }
  if (visit === current) show(visit, error);
  return !error || (error instanceof ApiError && error.status !== 500);
}

function dismiss(visit) {
  Object.assign(visit, { identity: null, view: null, loaded: false });
  fill(slot("view"));
  fill(slot("toasts"));
}

/** Signs out, and starts a new visit: the present one may be waiting for a server that hangs. */
function leave() {
  signOut();
  open();
}

function show(visit, error) {
  if (error?.status === 401) {
    dismiss(visit);
    if (error.code !== "signed-out") signInForm.explain(error);
  }
  if (!visit.loaded) {
    present(visit.view ?? {});
    standBy(error && (error.status === 401 ? signInForm.element : failed(error)));
    if (!error) arrive(visit);
  }
  fill(slot("connection"), error && visit.loaded && connectionBanner(error));
  fill(slot("menu"), session && menu(leave));
  refreshAges();
}

function present(view) {
  document.title = visibleText(view.title ? `${view.title} · loopyd` : "loopyd");
  fill(slot("crumbs"), crumbs(view.crumbs ?? []));
  redraw(slot("view"), view.element);
  slot("view").inert = false;
}

/** The focus stays on a tab or a filter that is in the new view too. */
function arrive(visit) {
  const { cameBy, scrolled, view } = visit;
  visit.loaded = true;
  signInForm.explain(null);
  const twin = [...view.element.querySelectorAll("nav a")].find(
    (link) => link.getAttribute("href") === cameBy,
  );
  if (cameBy) (twin ?? slot("main")).focus({ preventScroll: true });
  scrollTo(0, 0);
  if (scrolled) scrollBackTo(scrolled, view.element);
  else if (location.hash) document.getElementById(location.hash.slice(1))?.scrollIntoView();
}

function standBy(content) {
  fill(slot("standby"), content);
  slot("view").hidden = Boolean(content);
}

const fragment = new URLSearchParams(location.hash.slice(1));
if (fragment.has("sign-in") || fragment.has("refused")) {
  amend(location.pathname);
  await signInByLink(fragment).catch(signInForm.explain);
}
ignoreStrayTaps();
onNavigation(open);
