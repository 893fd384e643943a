// Draws each <figure class="chart"> from the Plotly figure that Python put inside it.

const PLOT_CONFIG = { displayModeBar: false, showSendToCloud: false, responsive: false };

function figureOf(chart) {
  chart.figure ??= JSON.parse(chart.querySelector("script").textContent);
  return chart.figure;
}

function drawChart(chart) {
  if (!chart.isConnected) return;
  const plot = chart.querySelector(".plot");
  const { clientWidth: width, clientHeight: height } = plot.parentElement;
  if (!window.Plotly || !width) return;
  const { color, fontFamily } = getComputedStyle(chart);
  const { data, layout } = figureOf(chart);
  const state = `${width} ${height} ${color} ${layout.datarevision}`;
  if (chart.drawn === state) return;
  chart.drawn = state;
  const font = { color, family: fontFamily, size: 11 };
  // The explorer's charts take the pointer themselves, to move the threshold.
  const config = { ...PLOT_CONFIG, staticPlot: Boolean(chart.dataset.chart) };
  window.Plotly.react(plot, data, { ...layout, width, height, font }, config);
}

// One frame for each chart, from the top, so that the answer shows before the last is drawn.
async function drawCharts(root) {
  for (const chart of root.querySelectorAll(".chart")) {
    drawChart(chart);
    await new Promise((resume) => setTimeout(resume));
  }
}

// Charts follow their width, and one in a folded section is drawn when it opens.
function watchCharts(root) {
  let waiting;
  const redraw = () => {
    clearTimeout(waiting);
    waiting = setTimeout(() => drawCharts(root), 40);
  };
  new ResizeObserver(redraw).observe(root);
  root.addEventListener("toggle", redraw, true);
}
