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
  showByValue(explorer);
  if (!position) return;
  // An answer to an earlier move must not pull the slider back.
  const isStale = explorer.isMoving || position.answers < page.sent;
  if (!isStale || explorer.stop === undefined) explorer.settle(position);
}

function showSwaps() {
  const folded = document.querySelector(".st-key-closer-Who-changes-sides details");
  if (folded && !folded.open) folded.querySelector("summary").click();
  folded?.scrollIntoView({ block: "center" });
}

// The offer comes after the answer, and the rule by amount follows the slider, so neither is in the view.
function showByValue(explorer) {
  for (const [name, html] of [["value-offer", page.valueOffer], ["value-rule", page.valueRule]]) {
    const place = explorer.part(name);
    showHtml(place, html ?? "", () => void page.plotly.then(() => drawCharts(place)));
  }
  const button = explorer.part("value-offer").querySelector("button");
  if (button) button.onclick = () => explorer.root.send({ by_value: true, near: Boolean(explorer.wantsRows) });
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
    root.querySelector('[data-part="swaps"]')?.addEventListener("click", showSwaps);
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

function saveFile({ data }) {
  if (page.saved === data.number) return;
  page.saved = data.number;
  saveAs(data.name, `.${data.url}`);
}

// The tab remembers its visit, so that a reload finds it again. No other tab or visitor can. It also
// keeps the settings, which hold no row, for when the server has let the visit go.
function rememberVisit({ data, setTriggerValue }) {
  page.rerun = () => setTriggerValue("event", { token: page.visit });
  if (page.visit !== data.token) {
    if (!page.visit) watchConnection();
    Object.assign(page, { visit: data.token, sent: 0 });
    const [token, settings] = ["cutline-visit", "cutline-settings"].map((key) => sessionStorage.getItem(key));
    sessionStorage.setItem("cutline-visit", data.token);
    if (token && token !== data.token) return setTriggerValue("event", { token, settings });
  }
  if (data.kept) sessionStorage.setItem("cutline-settings", data.kept);
}

function watchConnection() {
  const app = document.querySelector('[data-testid="stApp"]');
  const notice = Object.assign(document.createElement("div"), { className: "offline", role: "alert" });
  notice.textContent =
    "Cutline is not answering, so this page is paused. It carries on when the connection returns. " +
    "If Cutline was stopped, start it again and open the same file in this tab to get your settings back.";
  new MutationObserver(() => {
    app.inert = app.dataset.testConnectionState !== "CONNECTED";
    document.body.classList.toggle("is-offline", app.inert);
    if (app.inert) return document.body.append(notice);
    notice.remove();
    // A move that was sent as the connection broke gets no answer.
    page.sent = 0;
    syncExplorer();
    // Streamlit runs nothing on a reconnect, even where the session is a new and empty one.
    page.rerun();
  }).observe(app, { attributeFilter: ["data-test-connection-state"] });
}

function revealNotices({ data }) {
  if (page.revealed === data.about) return;
  page.revealed = data.about;
  const [notices, sidebar] = [".st-key-notices", '[data-testid="stSidebar"]'].map((name) => document.querySelector(name));
  notices?.scrollIntoView({ block: "nearest" });
  // On a phone the sidebar lies over the page.
  const isCovered = sidebar?.getBoundingClientRect().right > notices?.getBoundingClientRect().left;
  if (isCovered) sidebar.querySelector('[data-testid="stSidebarCollapseButton"] button')?.click();
}

export default function (component) {
  const { kind, ...data } = component.data;
  if (kind === "view") return showView(component);
  if (kind === "print") return printReport(component);
  if (kind === "download") return saveFile(component);
  if (kind === "visit") return rememberVisit(component);
  if (kind === "reveal") return revealNotices(component);
  page[kind] = data.value;
  syncExplorer();
}
