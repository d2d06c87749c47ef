// Follows changes made elsewhere. It polls, because a held stream would take a server thread for each tab.

const INTERVAL_MS = 750;
/** Each fault is logged, and asking again soon would only fill the log. */
const AFTER_FAULT_MS = 5000;
let following;

/** Calls `refresh` now, and again a moment after each call ends, until something else is followed. */
export async function follow(refresh) {
  following?.wake?.();
  const self = {};
  following = self;
  while (following === self) {
    self.hurried = false;
    const wentWell = await refresh();
    if (self.hurried) continue;
    await new Promise((wake) => {
      self.wake = wake;
      setTimeout(() => document.hidden || wake(), wentWell ? INTERVAL_MS : AFTER_FAULT_MS);
    });
  }
}

export function refreshNow() {
  if (!following) return;
  following.hurried = true;
  following.wake?.();
}

document.addEventListener("visibilitychange", refreshNow);
// Another tab signed in or out.
addEventListener("storage", refreshNow);
