// A chart as an SVG or a PNG file. On a page its title, legend and markers are HTML, so they are
// drawn into a copy of its figure.

const PICTURE = { width: 900, height: 560, margin: { l: 80, r: 30, t: 70, b: 120 } };
const INK = "#1f2430";
// Plotly runs links and styles in its labels.
const inert = (text) => text.replace(/[&<>]/g, (sign) => `&#${sign.charCodeAt(0)};`);

function saveAs(name, address) {
  Object.assign(document.createElement("a"), { download: name, href: address }).click();
}

function pictureOf(chart) {
  const { data, layout } = structuredClone(figureOf(chart));
  // A band's curves are hidden, because the page draws them itself.
  for (const series of data) if (series.opacity === 0) series.opacity = 1;
  const title = chart.querySelector("figcaption b").textContent;
  const { width, height, margin } = PICTURE;
  const side = height - margin.t - margin.b;
  for (const axis of [layout.xaxis, layout.yaxis]) Object.assign(axis.title, { standoff: 12, font: { size: 16 } });
  Object.assign(layout, {
    title: { text: inert(title), x: 0.02, font: { size: 20 } },
    font: { color: INK, family: "Helvetica, Arial, sans-serif", size: 14 },
    legend: { orientation: "h", x: 0, y: -0.18, yanchor: "top" },
    shapes: layout.shapes ?? [],
    showlegend: true,
    paper_bgcolor: "#fff",
    // A long legend must not reshape the plot.
    margin: { ...margin, autoexpand: false },
    width: chart.matches(".square") ? side + margin.l + margin.r : width,
    height: height + 22 * Math.max(0, data.filter((series) => series.name).length - 3),
  });
  layout.margin.b += layout.height - height;
  if (chart.querySelector(".area")) addOverlay(chart, data, layout);
  return { data, layout, title };
}

function addOverlay(chart, data, layout) {
  const frame = chart.querySelector(".area").getBoundingClientRect();
  const valueOn = (axis, share) => axis.range[0] + share * (axis.range[1] - axis.range[0]);
  const shown = (selector) => [...chart.querySelectorAll(`.area ${selector}`)].filter((each) => each.checkVisibility({ visibilityProperty: true }));
  const across = (x) => (x - frame.left) / frame.width;
  const upright = (x0, x1, style) => layout.shapes.push({ xref: "paper", yref: "paper", x0, x1, y0: 0, y1: 1, ...style });

  const shades = [[".allowed", msg("Allowed"), "rgba(18,160,122,0.14)"], [".good", msg("Could be the best"), "rgba(43,131,214,0.2)"]];
  for (const [selector, name, fillcolor] of shades) {
    shown(selector).forEach((each, i) => {
      const { left, right } = each.getBoundingClientRect();
      upright(across(left), across(right), { type: "rect", fillcolor, line: { width: 0 }, layer: "below", name, showlegend: !i });
    });
  }
  // The dashboard and the report both have one slider.
  const threshold = chart.getRootNode().querySelector('[data-part="slider"]')?.getAttribute("aria-valuenow");
  shown(".marker").forEach((marker) => {
    const { left, bottom } = marker.getBoundingClientRect();
    const at = { x: [valueOn(layout.xaxis, across(left))], y: [valueOn(layout.yaxis, (frame.bottom - bottom) / frame.height)] };
    if (marker.matches(".rule")) {
      upright(across(left), across(left), { type: "line", line: { color: INK, width: 1.5, dash: marker.matches(".review") ? "dash" : "solid" } });
    } else if (marker.matches(".mark")) {
      const letter = marker.textContent.trim();
      const name = chart.getRootNode().querySelector(`[data-card="${marker.dataset.option}"] b`)?.textContent;
      const style = { color: INK, size: 10, symbol: name ? "circle" : "diamond" };
      data.push({ ...at, mode: "markers+text", text: [inert(letter)], textposition: "bottom right", marker: style, name: inert(`${letter}: ${name}`), showlegend: Boolean(name) });
    } else if (!marker.dataset.off) {
      const style = { color: marker.style.color, size: 17, symbol: "circle-open", line: { width: 3 } };
      data.push({ ...at, mode: "markers", marker: style, name: msg("Threshold {threshold}", { threshold }), showlegend: marker === shown(".dot").find((dot) => !dot.dataset.off) });
    }
  });
}

async function downloadChart(event) {
  const format = event.target.dataset?.download;
  if (!format) return;
  const { data, layout, title } = pictureOf(event.target.closest(".chart"));
  const size = { width: layout.width, height: layout.height, scale: format === "png" ? 2 : 1 };
  const name = title.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "-").slice(0, 60);
  saveAs(`${name}.${format}`, await window.Plotly.toImage({ data, layout }, { format, ...size }));
}
