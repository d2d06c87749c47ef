// The page's only way to the server.

const READ_TIMEOUT_MS = 30_000;

export class ApiError extends Error {
  constructor(status, { error, code, hint, details }) {
    super(error);
    Object.assign(this, { status, code, hint, details, offline: status === 0 });
  }
}

/** A query string, without the parameters that have no value. */
export function query(parameters = {}) {
  const given = Object.entries(parameters).filter(([, value]) => (value ?? "") !== "");
  return given.length ? `?${new URLSearchParams(given)}` : "";
}

export function get(path, parameters) {
  const options = { signal: AbortSignal.timeout(READ_TIMEOUT_MS) };
  return send(`/api/v1${path}${query(parameters)}`, options, "start it with `loopyd up`");
}

export function post(path, body = {}) {
  const options = {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  };
  return send(`/api/v1${path}`, options, "this may or may not have taken effect; look again once it is back");
}

export const loopApi = (loopId) => `/loops/${encodeURIComponent(loopId)}`;
export const evolutionApi = (loopId) => `${loopApi(loopId)}/evolution`;
export const candidateApi = (loopId, id) => `${evolutionApi(loopId)}/candidates/${encodeURIComponent(id)}`;

/** The sign-in link's own route, which sets the cookie. Fetching it leaves no entry in the history. */
export async function presentToken(token) {
  const response = await reach(`/${query({ token })}`, {}, "start it with `loopyd up`");
  if (!response.ok) {
    throw new ApiError(response.status, { error: "that token is not valid here", hint: "copy it again" });
  }
}

async function send(url, options, hint) {
  const response = await reach(url, options, hint);
  const reply = await response.json().catch(() => Promise.reject(offline(hint)));
  if (!response.ok) throw new ApiError(response.status, reply);
  return reply;
}

function reach(url, options, hint) {
  // Under the page's no-referrer policy, some browsers would send a POST with `Origin: null`.
  return fetch(url, { ...options, referrerPolicy: "same-origin" }).catch(() => Promise.reject(offline(hint)));
}

const offline = (hint) => new ApiError(0, { error: "the loopyd server is not answering", hint });
