// A double tap acts once. Its second half would land on whatever the first has put under the finger.
const MILLISECONDS = 350;
const PIXELS = 24;

export function ignoreDoubleTaps(area) {
  let last;
  const check = (event) => {
    const isPress = event.detail && event.target.closest("button"); // a key on a keyboard has no `detail`
    if (!isPress) return;
    if (last && event.timeStamp - last.timeStamp < MILLISECONDS && Math.hypot(event.clientX - last.clientX, event.clientY - last.clientY) < PIXELS) {
      event.preventDefault();
      event.stopPropagation();
    } else {
      last = event;
    }
  };
  area.addEventListener("click", check, { capture: true });
}
