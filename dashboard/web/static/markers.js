// The explorer's charts: their ranges, and the markers that move over what Plotly drew.

// A value as a share of one of a chart's fixed ranges.
function shareOfAxis(chart, axis, value) {
  const [low, high] = figureOf(chart).layout[`${axis}axis`].range;
  return value === null ? null : (value - low) / (high - low);
}

function pointOf(chart, series, stop) {
  return ["x", "y"].map((axis) => shareOfAxis(chart, axis, figureOf(chart).data[series][axis][stop]));
}

function placeMarkers(chart, explorer) {
  const { stop, review, data } = explorer;
  for (const marker of chart.querySelectorAll(".marker")) {
    const { series } = marker.dataset;
    if (series === undefined) {
      place(marker, data.positions[marker.matches(".review") ? review : stop] ?? null);
      continue;
    }
    // A point beyond the axis is an arrow that says so, because a dot at the edge would be false.
    const [x, y] = pointOf(chart, series, stop);
    const side = y > 1 ? "above" : y < 0 ? "below" : "";
    if (marker.dataset.off !== side) marker.dataset.off = side;
    if (side) marker.style.setProperty("--at", x);
    place(marker, x, y === null ? null : clamp(y, 0, 1));
  }
}

// One end often costs many times the best, and would flatten the part that matters.
// The stops in `shown` stay in range however much they cost, and so does the best of `reachable`.
function fitCostChart(chart, higherIsBetter, shown, reachable) {
  const { data, layout } = figureOf(chart);
  const sign = higherIsBetter ? -1 : 1;
  const signed = (ys) => ys.filter(Number.isFinite).map((y) => sign * y);
  const values = signed(data.flatMap((series) => series.y));
  const [least, most] = [Math.min(...values, ...signed(reachable)), Math.max(...values)];
  const ends = data.length > 1 ? 2 * Math.min(...data.map((series) => Math.max(...series.y))) : Math.min(values[0], values.at(-1));
  const usual = ends > least ? least + Math.max(1.6 * (ends - least), 0.8 * Math.abs(least)) : most;
  const needed = signed(data.flatMap((series) => shown.map((stop) => series.y[stop])));
  const top = Math.min(most, Math.max(usual, ...needed.map((y) => least + 1.1 * (y - least))));
  const margin = (top - least) * 0.06 || 1;
  layout.yaxis.range = [sign * (least - margin), sign * (top + margin)].sort((a, b) => a - b);
  layout.datarevision = performance.now();
}

// A band's curves change with its review threshold, faster than Plotly can draw them.
function drawOwnCurves(chart) {
  const { data } = figureOf(chart);
  chart.querySelectorAll(".curves polyline").forEach((line, series) => {
    const { x, y } = Object.assign(data[series], { opacity: 0 });
    const height = (stop) => clamp(1 - shareOfAxis(chart, "y", y[stop]), -1000, 1000);
    line.setAttribute("points", x.map((at, stop) => (y[stop] === null ? "" : `${at},${height(stop).toFixed(4)}`)).join(" "));
  });
}
