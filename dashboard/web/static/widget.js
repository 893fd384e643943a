// The explorer as an anywidget. Each view keeps its own state, and they share only Plotly.

// Plotly comes from the kernel when a page first needs it, so that no widget and no saved notebook holds it.
function withPlotly(model, then) {
  if (window.Plotly) return then();
  const receive = async (_, [packed]) => {
    model.off("msg:custom", receive);
    const source = await new Response(new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"))).text();
    // Given a `module`, it does not hand itself to the notebook's own module loader.
    const module = { exports: {} };
    if (!window.Plotly) new Function("module", "exports", source)(module, module.exports);
    window.Plotly ??= module.exports;
    then();
  };
  model.on("msg:custom", receive);
  model.send({ wants: "plotly" });
}

function render({ model, el }) {
  // The last two classes keep a notebook from setting text between dollar signs as a formula.
  const root = Object.assign(document.createElement("div"), { className: "cutline in-notebook tex2jax_ignore mathjax_ignore" });
  el.append(root);
  let unanswered = null;

  // Each event holds all that is unanswered, because a busy kernel is sent only the last.
  function send(change) {
    unanswered = { ...unanswered, ...change, number: Math.max(Date.now(), (unanswered?.number ?? 0) + 1) };
    model.set("_event", unanswered);
    model.save_changes();
  }

  function settle() {
    const { explorer } = root;
    const rest = model.get("_position");
    if (unanswered && rest.answers >= unanswered.number) unanswered = null;
    setText(root.querySelector('[data-part="problem"]'), rest.problem);
    // A refused cost stays in its box only for as long as the reason is shown.
    for (const box of rest.problem || unanswered ? [] : root.querySelectorAll("[data-cost]")) {
      if (!box.isEdited) setBox(box, rest.costs[box.dataset.cost] ?? "");
    }
    // An answer to an earlier move must not pull the slider back.
    if (explorer && (explorer.stop === undefined || !(explorer.isMoving || unanswered))) explorer.settle(rest);
  }

  function update() {
    showHtml(root, model.get("_html"), (old) => {
      drawCharts(root);
      const explorer = root.querySelector('[data-part="stops"]') && new Explorer(root, { send });
      if (old) explorer?.takeOver(old);
      queueMicrotask(settle);
      return explorer;
    });
    settle();
  }

  root.addEventListener("change", ({ target }) => {
    if (!target.dataset.cost) return;
    const boxes = [...root.querySelectorAll("[data-cost]")];
    send({ costs: Object.fromEntries(boxes.map((box) => [box.dataset.cost, box.value.trim()])) });
  });
  // In JupyterLab, Enter does not confirm a box.
  root.addEventListener("keydown", ({ key, target }) => {
    if (key === "Enter" && target.matches("input") && target.isEdited) target.dispatchEvent(new Event("change", { bubbles: true }));
  });
  for (const type of ["input", "change"]) root.addEventListener(type, ({ target }) => (target.isEdited = type === "input"));
  // JupyterLab would take the arrow keys for moving between cells. Shift+Enter stays its own.
  const claimKeys = ({ key, shiftKey, ctrlKey, metaKey }) =>
    root.toggleAttribute("data-lm-suppress-shortcuts", !(key === "Enter" && (shiftKey || ctrlKey || metaKey)));
  window.addEventListener("keydown", claimKeys, true);
  root.addEventListener("transitionend", ({ target }) => target === root && drawCharts(root));
  // A notebook may build the view before it has a width.
  let width = 0;
  new ResizeObserver(() => {
    if (width !== (width = root.clientWidth)) requestAnimationFrame(() => root.explorer?.holdSentenceHeight());
  }).observe(root);
  watchCharts(root);
  model.on("change:_html", update);
  model.on("change:_position", update);
  update();
  withPlotly(model, () => drawCharts(root));

  return () => {
    window.removeEventListener("keydown", claimKeys, true);
    for (const plot of root.querySelectorAll(".plot")) window.Plotly?.purge(plot);
  };
}

export default { render };
