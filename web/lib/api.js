// The page's only way to the server.

const API = "/api/v1";
const READ_TIMEOUT_MS = 30_000;
export const START_IT = "start it with `loopyd up`";
let bearer = "";

export class ApiError extends Error {
  constructor(status, { error, code, hint, details }) {
    super(error);
    Object.assign(this, { status, code, hint, details, offline: status === 0 });
  }

  /** The request itself was not at fault, and may succeed later. */
  get isTransient() {
    return this.offline || [401, 429].includes(this.status);
  }
}

/** For `catch`: a refusal of one part of a view becomes `{ error }`, so that the rest can still be shown. */
export const keepRefusal = (error) =>
  error.status < 500 && !error.isTransient ? { error } : Promise.reject(error);

export function sendAs(token) {
  bearer = token;
}

/** A query string, without the parameters that have no value. */
export function query(parameters = {}) {
  const given = Object.entries(parameters).filter(([, value]) => (value ?? "") !== "");
  return given.length ? `?${new URLSearchParams(given)}` : "";
}

export function get(path, parameters, token = bearer) {
  const signal = AbortSignal.timeout(READ_TIMEOUT_MS);
  return send(API + path + query(parameters), token, { signal }, START_IT);
}

export function post(path, body = {}, signal = undefined) {
  const hint = body.dryRun ? START_IT : "this may or may not have taken effect; look again once it is back";
  return send(API + path, bearer, { method: "POST", body: JSON.stringify(body), signal }, hint);
}

/** Swaps the one-use code of a sign-in link for its token. */
export const redeem = (code) =>
  send("/sign-in", "", { method: "POST", body: JSON.stringify({ code }) }, START_IT);

export const loopApi = (loopId) => `/loops/${encodeURIComponent(loopId)}`;
export const evolutionApi = (loopId) => `${loopApi(loopId)}/evolution`;
export const candidateApi = (loopId, id) => `${evolutionApi(loopId)}/candidates/${encodeURIComponent(id)}`;

async function send(url, token, options, hint) {
  const offline = () =>
    Promise.reject(new ApiError(0, { error: "the loopyd server is not answering", hint }));
  // Even an empty token is sent, since the server would otherwise accept a cookie that another port had set.
  const headers = { Authorization: `Bearer ${encodeURI(token)}`, "Content-Type": "application/json" };
  // Under the page's no-referrer policy, some browsers would send a POST with `Origin: null`.
  const response = await fetch(url, { ...options, headers, referrerPolicy: "same-origin" }).catch(offline);
  const reply = await response.json().catch(offline);
  if (response.ok) return reply;
  const retryAt = Date.now() + 1000 * response.headers.get("Retry-After");
  throw Object.assign(new ApiError(response.status, reply), { retryAt });
}
