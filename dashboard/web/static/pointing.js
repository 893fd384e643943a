// Placing markers, and following the pointer and the keys.

const clamp = (value, low, high) => Math.min(high, Math.max(low, value));
const setText = (element, text) => element.textContent !== text && (element.textContent = text);

function place(marker, x, y = 0) {
  marker.style.visibility = x === null || y === null ? "hidden" : "";
  marker.style.transform = `translate(${x * 100}%, ${y * -100}%)`;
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

// Shades stretches of a line, each given by its two ends from 0 to 1.
function shade(holder, stretches) {
  if (holder.shaded === String(stretches)) return;
  holder.shaded = String(stretches);
  const stretch = ([start, end]) => {
    const element = Object.assign(document.createElement("div"), { className: holder.dataset.shade });
    element.style.cssText = `left: ${start * 100}%; width: ${(end - start) * 100}%`;
    return element;
  };
  holder.replaceChildren(...stretches.map(stretch));
}

// In pixels. A finger that has moved less may still be tapping, or starting to scroll.
const TOUCH_SLOP = 10;

// Calls `move` with the pointer's place in `box`, from 0 to 1, and `rest` on release.
// A finger counts once it goes sideways or taps, so that scrolling the page moves nothing.
function onDrag(target, box, move, rest) {
  let start = null;
  let isDragging = false;
  const at = (event) => {
    isDragging = true;
    const { left, bottom, width, height } = box.getBoundingClientRect();
    move((event.clientX - left) / width, (bottom - event.clientY) / height);
  };
  const travel = (event) => [event.clientX - start.clientX, event.clientY - start.clientY].map(Math.abs);
  target.onpointerdown = (event) => {
    if (event.button || !event.isPrimary) return;
    start = event;
    target.setPointerCapture(event.pointerId);
    if (event.pointerType === "mouse") at(event);
  };
  target.onpointermove = (event) => {
    if (event.pointerId !== start?.pointerId) return;
    const [sideways, down] = travel(event);
    if (isDragging || sideways > Math.max(TOUCH_SLOP, 2 * down)) at(event);
  };
  target.onpointerup = (event) => {
    if (event.pointerId === start?.pointerId && !isDragging && Math.hypot(...travel(event)) < TOUCH_SLOP) at(event);
  };
  target.onlostpointercapture = (event) => {
    if (event.pointerId !== start?.pointerId) return;
    const hasMoved = isDragging;
    [start, isDragging] = [null, false];
    if (hasMoved) rest();
  };
}

// The stop that a key leads to on a slider whose last stop is `last`, or null for any other key.
function steppedBy(event, stop, last) {
  const page = Math.max(1, Math.round(last / 20));
  const steps = { ArrowRight: 1, ArrowUp: 1, ArrowLeft: -1, ArrowDown: -1, PageUp: page, PageDown: -page, Home: -last, End: last };
  if (!(event.key in steps)) return null;
  event.preventDefault();
  return clamp(stop + steps[event.key], 0, last);
}
