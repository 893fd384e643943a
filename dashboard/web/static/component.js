// The dashboard's one Streamlit component. A large view and the slider's small position arrive as
// separate instances, so that a release of the slider does not send the view again.

const page = (window.cutline ??= { explorer: null, position: null, trust: "", sent: 0 });

page.plotly ??= new Promise((loaded) => {
  const script = Object.assign(document.createElement("script"), { src: "cutline/plotly.min.js", onload: loaded });
  document.head.append(script);
});

function syncExplorer() {
  const { explorer, position } = page;
  if (!explorer?.root.isConnected) return;
  setText(explorer.part("trust"), page.trust);
  if (!position) return;
  // An answer to an earlier move must not pull the slider back.
  const isStale = explorer.isMoving || position.answers < page.sent;
  if (!isStale || explorer.stop === undefined) explorer.settle(position);
}

function showView({ data, parentElement, setTriggerValue }) {
  const root = parentElement.querySelector(".cutline");
  if (root.html === undefined) watchCharts(root);
  if (root.html !== data.html) {
    const focused = root.contains(document.activeElement) && document.activeElement.dataset.part;
    const plots = [...root.querySelectorAll(".plot")];
    const open = [...root.querySelectorAll("details[open] > summary")].map((title) => title.textContent);
    root.innerHTML = root.html = data.html;
    // Plotly updates a chart that it knows faster than it draws a new one, and without a flash.
    root.querySelectorAll(".plot").forEach((plot, i) => plots.length && plot.replaceWith(plots.shift()));
    plots.forEach((plot) => window.Plotly?.purge(plot));
    root.querySelectorAll("summary").forEach((title) => (title.parentElement.open = open.includes(title.textContent)));
    if (root.querySelector('[data-part="stops"]')) {
      const send = (choice) => page.send({ ...choice, number: (page.sent = Date.now()) });
      page.explorer = new Explorer(root, { send });
      page.explorer.part("jump").onclick = () => document.getElementById("export")?.scrollIntoView({ block: "center" });
      syncExplorer();
    }
    if (focused) root.querySelector(`[data-part="${focused}"]`)?.focus({ preventScroll: true });
  }
  if (page.explorer?.root === root) page.send = (choice) => setTriggerValue("event", choice);
  page.plotly.then(() => drawCharts(root));
}

// The report prints itself from a frame that nobody sees.
function printReport({ data }) {
  if (page.printed === data.number) return;
  page.printed = data.number;
  page.frame?.remove();
  page.frame = Object.assign(document.createElement("iframe"), { srcdoc: data.html, title: "Report for printing" });
  page.frame.style.cssText = "position: fixed; left: -2000px; width: 900px; height: 900px; border: 0";
  document.body.append(page.frame);
}

// The tab remembers its visit, so that a reload finds it again. No other tab or visitor can.
function rememberVisit({ data, setTriggerValue }) {
  if (page.visit === data.token) return;
  page.visit = data.token;
  const earlier = sessionStorage.getItem("cutline-visit");
  sessionStorage.setItem("cutline-visit", data.token);
  if (earlier && earlier !== data.token) setTriggerValue("event", earlier);
}

export default function (component) {
  const { kind, ...data } = component.data;
  if (kind === "view") return showView(component);
  if (kind === "print") return printReport(component);
  if (kind === "visit") return rememberVisit(component);
  page[kind] = data.value;
  syncExplorer();
}
