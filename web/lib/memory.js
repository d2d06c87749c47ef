// Keeps what was typed: drafts for as long as the tab lives, and a person's name for good.

function memory(storage) {
  // Storage can be full or switched off, and forgetting is better than failing.
  const attempt = (action) => {
    try {
      return action(window[storage]);
    } catch {
      return null;
    }
  };
  return {
    recall: (key) => attempt((store) => JSON.parse(store.getItem(key))),
    keep: (key, value) => attempt((store) => store.setItem(key, JSON.stringify(value))),
    forget: (key) => attempt((store) => store.removeItem(key)),
  };
}

export const drafts = memory("sessionStorage");
export const preferences = memory("localStorage");
