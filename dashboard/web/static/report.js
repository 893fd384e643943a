// Starts the report: the first screen at once, and the charts when Plotly is unpacked.

const report = document.querySelector(".report");
const start = JSON.parse(document.getElementById("start").textContent);
const part = (name) => report.querySelector(`[data-part="${name}"]`);
report.classList.add("has-script");

// Plotly is stored compressed, which makes the report less than half the size.
async function unpackPlotly() {
  const bytes = Uint8Array.from(atob(document.getElementById("plotly").textContent), (c) => c.charCodeAt(0));
  const source = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).text();
  document.head.append(Object.assign(document.createElement("script"), { textContent: source }));
}

// Paper cannot scroll: the charts are drawn again for its width, and a wide table is shrunk to it.
function setPrinting(isPrinting) {
  report.classList.toggle("printing", isPrinting);
  report.querySelectorAll(".chart").forEach(drawChart);
  fitTables(report, isPrinting ? 0 : undefined);
}

if (start.brief) new Reply(report, start);
part("print").onclick = () => print();
addEventListener("beforeprint", () => setPrinting(true));
addEventListener("afterprint", () => setPrinting(false));
await unpackPlotly();
matchMedia("(prefers-color-scheme: dark)").onchange = () => drawCharts(report);
watchCharts(report);
await drawCharts(report);
report.classList.add("is-drawn");
if (start.print) print();
