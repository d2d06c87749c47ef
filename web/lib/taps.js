// The first tap of a double tap can put another control under the finger. The second must not press that one.

const DOUBLE_TAP_MS = 500;
const SAME_SPOT_PX = 24;

export function ignoreStrayTaps() {
  let first;
  function onclick(event) {
    const byKeyboard = event.detail === 0;
    const control = event.target.closest("button, a");
    if (byKeyboard || !control) return;
    const tap = { at: Date.now(), x: event.clientX, y: event.clientY, words: control.textContent };
    const isSecond =
      first &&
      tap.at - first.at < DOUBLE_TAP_MS &&
      Math.hypot(tap.x - first.x, tap.y - first.y) < SAME_SPOT_PX;
    if (isSecond && tap.words !== first.words) {
      event.preventDefault();
      event.stopPropagation();
    } else {
      first = tap;
    }
  }
  addEventListener("click", onclick, { capture: true });
}
