// Starts the report: the explorer at once, and the charts when Plotly is unpacked.

const report = document.querySelector(".report");
const start = JSON.parse(document.getElementById("start").textContent);
const part = (name) => report.querySelector(`[data-part="${name}"]`);
report.classList.add("has-script");

function startExplorer() {
  const inputs = [...report.querySelectorAll("[data-cost]")];
  const onChange = (explorer) => {
    const costs = inputs.map((input, i) => {
      const value = explorer.edited?.values[i] ?? explorer.data.costs.inputs[i].value;
      return `--${input.dataset.cost.replace("_", "-")}=${value}`;
    });
    const { review } = explorer.choice;
    const band = review === null ? [] : [`--review-threshold=${review}`];
    part("command").textContent = [start.command, ...costs, ...band, `--threshold=${explorer.text("label")}`].join(" ");
    part("copy").textContent = "Copy this choice for the analyst";
  };
  const explorer = new Explorer(part("explorer"), { onChange });
  explorer.settle(start.position);
  addEventListener("resize", () => explorer.holdSentenceHeight());
  for (const input of inputs) {
    input.oninput = () => {
      if (!explorer.editCosts(inputs.map((each) => each.valueAsNumber))) return;
      const given = explorer.data.costs.inputs.map(({ label }, i) => `${label.toLowerCase()} ${explorer.edited.values[i]}`);
      Object.assign(part("edited"), { hidden: false, textContent: `With the reader's costs: ${given.join(", and ")}.` });
    };
  }
  part("copy").onclick = async () => {
    getSelection().selectAllChildren(part("command"));
    await navigator.clipboard.writeText(part("command").textContent);
    part("copy").textContent = "Copied";
  };
}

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

if (part("explorer")) startExplorer();
part("print").onclick = () => print();
addEventListener("beforeprint", () => setPrinting(true));
addEventListener("afterprint", () => setPrinting(false));
await unpackPlotly();
matchMedia("(prefers-color-scheme: dark)").onchange = () => drawCharts(report);
watchCharts(report);
await drawCharts(report);
report.classList.add("is-drawn");
if (start.print) print();
