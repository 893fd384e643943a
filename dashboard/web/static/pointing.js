// Placing markers, and following the pointer.

const clamp = (value, low, high) => Math.min(high, Math.max(low, value));
const setText = (element, text) => element.textContent !== text && (element.textContent = text);

function place(marker, x, y = 0) {
  marker.style.visibility = x === null || y === null ? "hidden" : "";
  marker.style.transform = `translate(${clamp(x, 0, 1) * 100}%, ${clamp(y, 0, 1) * -100}%)`;
}

function nearest(count, distance) {
  let best = 0;
  let least = Infinity;
  for (let i = 0; i < count; i++) {
    const found = distance(i);
    if (found < least) [best, least] = [i, found];
  }
  return best;
}

// Calls `move` with the pointer's place in `box`, from 0 to 1, and `rest` on release.
function onDrag(target, box, move, rest) {
  const at = (event) => {
    const { left, bottom, width, height } = box.getBoundingClientRect();
    move((event.clientX - left) / width, (bottom - event.clientY) / height);
  };
  target.onpointerdown = (event) => {
    if (event.button) return;
    target.setPointerCapture(event.pointerId);
    at(event);
  };
  target.onpointermove = (event) => target.hasPointerCapture(event.pointerId) && at(event);
  target.onlostpointercapture = rest;
}
