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
  explorer.showRows(page.near);
  if (!position) return;
  // An answer to an earlier move must not pull the slider back.
  const isStale = explorer.isMoving || position.answers < page.sent;
  if (!isStale || explorer.stop === undefined) explorer.settle(position);
}

function showView({ data, parentElement, setTriggerValue }) {
  const root = parentElement.querySelector(".cutline");
  if (root.html === undefined) watchCharts(root);
  root.send = (choice) => setTriggerValue("event", { ...choice, number: (page.sent = Date.now()) });
  const draw = () => page.plotly.then(() => drawCharts(root));
  showHtml(root, data.html, (old) => {
    draw();
    if (!root.querySelector('[data-part="stops"]')) return null;
    const explorer = (page.explorer = new Explorer(root, { send: (choice) => root.send(choice) }));
    explorer.part("jump").onclick = () => document.getElementById("export")?.scrollIntoView({ block: "center" });
    if (old) explorer.takeOver(old);
    syncExplorer();
    return explorer;
  });
  // A change of theme runs this again with the same HTML.
  draw();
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
