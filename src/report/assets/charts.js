"use strict";

// Okabe and Ito's colours, which stay apart under the common kinds of colour blindness.
const PALETTE = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#56b4e9", "#e69f00"];
const GREY = "#7c8794";
const INK = "#1c2430";
const FONT = { family: "system-ui, Segoe UI, Helvetica, Arial, sans-serif", size: 13, color: INK };
const PLOT_CONFIG = { displayModeBar: false, responsive: true };

/** plotly reads tags and entities in its labels; this keeps them as typed. */
function plainLabel(text) {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}

function addElement(parent, tag, className = "", text = "") {
  const element = parent.appendChild(document.createElement(tag));
  element.className = className;
  element.textContent = text;
  return element;
}

/** Adds a figure with links that save it, and returns the element to plot in. */
function addFigure(row, title) {
  const figure = addElement(row, "figure");
  const plot = addElement(figure, "div");
  const save = addElement(figure, "div", "save", "Save as");
  const filename = title.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "-");
  for (const format of ["svg", "png"]) {
    const scale = format === "png" ? 2 : 1;
    addElement(save, "button", "", format.toUpperCase()).onclick = () =>
      Plotly.downloadImage(plot, { format, filename, scale, width: null, height: null });
  }
  return plot;
}

function titleOf(text) {
  return { text: `<b>${plainLabel(text)}</b>`, x: 0, xref: "container", y: 1, yanchor: "top", pad: { t: 8, l: 2 }, font: { size: 15 } };
}

function colourScaleOf(chart) {
  const title = { text: plainLabel(chart.colourTitle), side: "right", font: { size: 11 } };
  return {
    colorscale: "Viridis",
    showscale: chart.colourTitle !== "",
    colorbar: { title, thickness: 9, len: 0.8, outlinewidth: 0, tickfont: { size: 11 } },
  };
}

function markerOf(series, chart, color) {
  const usualSize = Math.max(3, Math.min(7, 130 / Math.sqrt(series.x.length)));
  return {
    size: series.sizes.length ? series.sizes : usualSize,
    opacity: series.sizes.length ? 0.65 : 0.8,
    line: { width: 0 },
    ...(series.values.length ? { color: series.values, ...colourScaleOf(chart) } : { color }),
  };
}

function traceOf(series, chart) {
  const color = series.colour < 0 ? GREY : PALETTE[series.colour % PALETTE.length];
  const trace = {
    name: plainLabel(series.name),
    showlegend: series.name !== "",
    x: series.x,
    y: series.y,
    text: series.labels.map(plainLabel),
    hovertemplate: `${series.labels.length ? "%{text}<br>" : ""}%{x:,.5~r}: %{y:,.5~r}<extra></extra>`,
  };
  if (chart.isPlane) {
    trace.hovertemplate = `%{text}${series.values.length && chart.colourTitle ? ": %{marker.color:.3~r}" : ""}<extra></extra>`;
  }
  if (series.errors.length) {
    trace.error_y = { array: series.errors, color, thickness: 1, width: 0 };
  }
  const styles = {
    line: { mode: series.x.length > 1 ? "lines" : "markers", line: { color, width: 2.5 }, marker: { color } },
    dashed: { mode: "lines", line: { color, width: 1.5, dash: "dash" } },
    faint: { mode: "lines", line: { color, width: 1 }, opacity: 0.3, hovertemplate: null, hoverinfo: "skip" },
    points: { mode: "markers", marker: markerOf(series, chart, color) },
    crosses: { mode: "markers", marker: { color, symbol: "x", size: 9, line: { color: "#fff", width: 0.6 } } },
    cells: { type: "heatmap", z: series.values, ...colourScaleOf(chart), colorscale: [[0, "#fff"], [0.3, PALETTE[4]], [1, "#083a73"]] },
    bars: { type: "bar", marker: { color }, opacity: 0.75, textposition: "none" },
  };
  return { ...trace, ...styles[series.style] };
}

function axisOf(title, chart) {
  return {
    title: { text: plainLabel(title), standoff: 8, font: { size: 13 } },
    type: chart.logarithmic ? "log" : "linear",
    dtick: chart.logarithmic ? 1 : undefined,
    exponentformat: chart.logarithmic ? "power" : "B",
    gridcolor: "#edf0f3",
    zerolinecolor: "#b9c0c9",
    automargin: true,
    visible: !chart.isPlane,
  };
}

function drawChart(plot, chart) {
  const hasLegend = chart.series.some((series) => series.name);
  const ruleLine = { color: GREY, width: 1, dash: "dot" };
  return Plotly.newPlot(plot, chart.series.map((series) => traceOf(series, chart)), {
    title: titleOf(chart.title),
    font: FONT,
    height: chart.isPlane ? 420 : 360,
    margin: { l: chart.isPlane ? 4 : 60, r: 14, t: hasLegend ? 66 : 42, b: chart.isPlane ? 4 : 46 },
    xaxis: axisOf(chart.xTitle, chart),
    yaxis: { ...axisOf(chart.yTitle, chart), rangemode: chart.fromZero ? "tozero" : "normal", scaleanchor: chart.isPlane && "x" },
    showlegend: hasLegend,
    legend: { orientation: "h", x: 0, y: 1, yanchor: "bottom" },
    barmode: "overlay",
    bargap: 0.05,
    hovermode: "closest",
    shapes: chart.rules.map(({ x }) => ({ type: "line", x0: x, x1: x, yref: "paper", y0: 0, y1: 1, line: ruleLine })),
    annotations: chart.rules.map(({ x, label }) => ({
      x, text: plainLabel(label), yref: "paper", y: 0.02, xanchor: "left", yanchor: "bottom",
      textangle: -90, showarrow: false, font: { size: 11, color: GREY },
    })),
  }, PLOT_CONFIG);
}

function drawCharts(container, charts) {
  const row = addElement(container, "div", "figures");
  const plots = charts.map((chart) => addFigure(row, chart.title));
  return Promise.all(charts.map((chart, index) => drawChart(plots[index], chart)));
}
