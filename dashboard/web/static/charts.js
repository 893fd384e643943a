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
  const config = { ...PLOT_CONFIG, staticPlot: Boolean(chart.querySelector(".area")) };
  window.Plotly.react(plot, data, { ...layout, width, height, font }, config);
}

// A frame is shown before each chart, so that the answer never waits for Plotly.
async function drawCharts(root) {
  fitTables(root);
  for (const chart of root.querySelectorAll(".chart")) {
    // A hidden page gets no frames, and must still be drawn for printing.
    await new Promise((resume) => {
      requestAnimationFrame(() => setTimeout(resume));
      setTimeout(resume, 50);
    });
    drawChart(chart);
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
  root.addEventListener("click", downloadChart);
}
