// Who is signed in. The server enforces roles; the page only avoids offering what it would refuse.

import { get } from "./api.js";

const ROLES = ["viewer", "proposer", "approver"];

export const session = { role: null };

export async function loadSession() {
  Object.assign(session, await get("/session"));
}

export const may = (role) => ROLES.indexOf(session.role) >= ROLES.indexOf(role);
