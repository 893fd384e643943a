// Puts new HTML from Python in place of the old, without disturbing what a person is doing.

// `start` is called once the HTML is in place, and returns its explorer if it has one.
function showHtml(root, html, start) {
  const old = root.explorer;
  if (old) old.afterMove = null;
  if (root.html === html) return;
  if (old?.isMoving) {
    old.afterMove = () => showHtml(root, html, start);
    return;
  }
  const focused = root.querySelector(":focus");
  const selector = focused && selectorOf(focused);
  const plots = [...root.querySelectorAll(".plot")];
  const open = [...root.querySelectorAll("details[open] > summary")].map((title) => title.textContent);
  const fresh = Object.assign(document.createElement("div"), { innerHTML: html });
  const twin = selector && fresh.querySelector(selector);
  root.html = html;
  if (twin && focused.matches("input")) replaceAround(focused, twin, root);
  else root.replaceChildren(...fresh.childNodes);
  // Plotly updates a chart that it knows faster than it draws a new one, and without a flash.
  root.querySelectorAll(".plot").forEach((plot) => plots.length && plot.replaceWith(plots.shift()));
  plots.forEach((plot) => window.Plotly?.purge(plot));
  root.querySelectorAll("summary").forEach((title) => (title.parentElement.open = open.includes(title.textContent)));
  root.explorer = start(old);
  if (twin?.isConnected) twin.focus({ preventScroll: true });
}

function selectorOf(element) {
  const { part, threshold, offer } = element.dataset;
  if (threshold) return `[data-live="${element.closest("[data-live]").dataset.live}"] [data-threshold="${threshold}"]`;
  return part ? `[data-part="${part}"]` : offer && `[data-offer="${offer}"]`;
}

// Replaces all but one element and its ancestors. A box that left the page would lose its caret.
function replaceAround(kept, twin, root) {
  for (; kept !== root; kept = kept.parentNode, twin = twin.parentNode) {
    for (const node of [...kept.parentNode.childNodes]) if (node !== kept) node.remove();
    const nodes = [...twin.parentNode.childNodes];
    const place = nodes.indexOf(twin);
    kept.before(...nodes.slice(0, place));
    kept.after(...nodes.slice(place + 1));
  }
}
