// What the browser keeps. Whatever a person typed is kept under their token's identity, so no other sees it.

let identity;

function memory(storage, named = (key) => key) {
  // Storage can be full or switched off, and forgetting is better than failing.
  const attempt = (action) => {
    try {
      return action(window[storage]);
    } catch {
      return null;
    }
  };
  return {
    recall: (key) => attempt((store) => JSON.parse(store.getItem(named(key)))),
    keep: (key, value) => attempt((store) => store.setItem(named(key), JSON.stringify(value))),
    forget: (key) => attempt((store) => store.removeItem(named(key))),
    clear: () => attempt((store) => store.clear()),
  };
}

const personal = (key) => `${identity} ${key}`;

/** These last as long as the tab. */
export const drafts = memory("sessionStorage", personal);
export const thisTab = memory("sessionStorage");
/** These last until someone signs out. */
export const preferences = memory("localStorage", personal);
export const allTabs = memory("localStorage");

export function rememberFor(who) {
  identity = who;
}

export function forgetEverything() {
  allTabs.clear();
  thisTab.clear();
}

// Another tab forgot everything.
addEventListener("storage", ({ key }) => key === null && thisTab.clear());
