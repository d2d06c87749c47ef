// Who is signed in. The token is in local storage, which a page on another port cannot read, unlike a cookie.

import { ApiError, get, redeem, sendAs } from "./api.js";
import { allTabs, forgetEverything, rememberFor } from "./memory.js";

const ROLES = ["viewer", "proposer", "approver"];

/** The reply of `GET /session`, or null while nobody is signed in. */
export let session = null;
/** The token, where local storage is switched off. */
let unsaved = "";

function keep(token) {
  allTabs.keep("token", token);
  unsaved = allTabs.recall("token") === null ? token : "";
}

/** In place of the server's message, whose advice is meant for programs. */
const notValid = (which) => new ApiError(401, { error: `${which} is not valid here` });
const sessionOf = (token) =>
  get("/session", {}, token).catch((error) => {
    throw error.code === "unauthenticated" ? notValid("that token") : error;
  });

/** Another tab may have signed in as someone else. Until this returns, requests still go as the one before. */
export async function loadSession() {
  const token = allTabs.recall("token") ?? unsaved;
  try {
    if (!token) throw new ApiError(401, { error: "nobody is signed in", code: "signed-out" });
    session = await sessionOf(token);
  } catch (error) {
    if (error.status === 401) session = null;
    throw error;
  }
  sendAs(token);
  rememberFor(session.identity);
}

export async function signIn(token) {
  await sessionOf(token);
  keep(token);
}

/** Takes a link's fragment. A link that fails signs the last person out too, so nobody carries on as them. */
export async function signInByLink(fragment) {
  keep("");
  if (fragment.has("sign-in")) return keep((await redeem(fragment.get("sign-in"))).token);
  if (fragment.get("refused") !== "revoked") throw notValid("the token in that link");
  throw new ApiError(401, { error: "the token in that link was revoked", hint: "ask for a new one" });
}

export function signOut() {
  keep("");
  forgetEverything();
}

/** Why the token may not do what takes `role`, or null. The server enforces it; the page only explains. */
export function lacks(role) {
  if (ROLES.indexOf(session.role) >= ROLES.indexOf(role)) return null;
  return `This takes the ${role} role.`;
}
