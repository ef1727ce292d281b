"use strict";

// Zones are painted on a canvas, which plotly shows as an image under its axes, lines and colour
// bar, and which is painted again after each pan or zoom. That stays quick for 100,000 points or
// polygons in any number of maps, needs no WebGL, and is saved with the figure.

const NO_VALUE = "#e9ebee";
const RAMPS = {
  rising: ["#440154", "#414487", "#2a788e", "#22a884", "#7ad151", "#fde725"],
  diverging: ["#8c3200", "#d9660f", "#f7b877", "#f1eeea", "#8fc1e0", "#2b7fbb", "#083a73"],
  classes: ["#082b5e", "#1d6fb0", "#58b0cc", "#bfe3c6"],
};
const SHADES = 65;
const FEWEST_IN_AREA = 20;
const KM_PER_DEGREE = 111.195;

function quantiles(values, shares) {
  const sorted = Float64Array.from(values).filter(Number.isFinite).sort();
  return shares.map((share) => sorted[Math.round(share * (sorted.length - 1))] ?? 0);
}

function colourAt(ramp, position) {
  const scaled = position * (ramp.length - 1);
  const index = Math.min(Math.floor(scaled), ramp.length - 2);
  const channel = (colour, i) => parseInt(colour.slice(1 + 2 * i, 3 + 2 * i), 16);
  const mix = (i) => channel(ramp[index], i) + (scaled - index) * (channel(ramp[index + 1], i) - channel(ramp[index], i));
  return `rgb(${[0, 1, 2].map((i) => Math.round(mix(i)))})`;
}

function figures(number, count = 3) {
  return number.toLocaleString("en", { maximumSignificantDigits: count });
}

/** The largest of 1, 2 and 5 times a power of ten that is no more than the number. */
function roundDown(number) {
  const decade = 10 ** Math.floor(Math.log10(number));
  return decade * [5, 2, 1].find((factor) => factor * decade <= number * 1.000001);
}

/** A scale has colours, a value's place among them from 0 to 1, and ticks as [place, label]. */
function scaleFor(group, panel, choice) {
  const shades = (ramp, count) => Array.from({ length: count }, (_, i) => colourAt(ramp, i / Math.max(1, count - 1)));
  const clamp = (place) => Math.min(1, Math.max(0, place));
  if (group.colours === "classes") {
    const limits = group.classLimits;
    const placeOf = (index) => (index < 0 ? NaN : (index + 0.5) / limits.length);
    return {
      colours: shades(RAMPS.classes, limits.length),
      place: (value) => placeOf(limits.findIndex((limit) => value <= limit * 1.0000001)),
      ticks: limits.map((limit, index) => [placeOf(index), `≤ ${figures(limit)}${group.unit}`]),
    };
  }
  if (group.colours === "rising") {
    const [low, high] = quantiles(panel.values[choice], [0.02, 0.98]);
    return {
      colours: shades(RAMPS.rising, SHADES),
      place: (value) => clamp(high > low ? (value - low) / (high - low) : 0.5 + 0 * value),
      ticks: [0.04, 0.5, 0.96].map((place) => [place, figures(low + place * (high - low), high < 1.1 * low ? 4 : 3) + group.unit]),
    };
  }
  // A few zones gain much and many lose a little, so colour follows the square root of the change.
  const reaches = group.panels.map((other) => quantiles(other.values[choice].map(Math.abs), [0.995, 1]));
  const reach = Math.max(...reaches.map(([most]) => most)) || Math.max(...reaches.flat()) || 1;
  const place = (value) => clamp(0.5 + 0.5 * Math.sign(value) * Math.sqrt(Math.abs(value) / reach));
  const [far, near] = [roundDown(0.9 * reach), roundDown(0.2 * roundDown(0.9 * reach))];
  const label = (value) => `${value > 0 ? "+" : ""}${figures(value)}${value ? group.unit : ""}`;
  return {
    colours: shades(RAMPS.diverging, SHADES),
    place,
    ticks: [-far, -near, 0, near, far].map((value) => [place(value), label(value)]),
  };
}

function boundsOf({ x, y }) {
  const [left, right] = quantiles(x, [0, 1]);
  const [bottom, top] = quantiles(y, [0, 1]);
  return { left, right, bottom, top, span: Math.max(right - left, top - bottom, 0.1) };
}

/** The zones in kilometres east and north of their middle. */
class Geography {
  constructor(zones) {
    const [middleX, middleY] = [zones.x, zones.y].map((axis) => quantiles(axis, [0.5])[0]);
    const perY = zones.inDegrees ? KM_PER_DEGREE : 0.001;
    const perX = zones.inDegrees ? perY * Math.cos((middleY * Math.PI) / 180) : perY;
    const wrap = (east) => (zones.inDegrees ? ((east + 540) % 360) - 180 : east);
    this.project = ({ x, y }) => ({
      x: x.map((value) => wrap(value - middleX) * perX),
      y: y.map((value) => (value - middleY) * perY),
    });
    Object.assign(this, this.project(zones));
    this.ids = zones.ids;
    this.outlines = zones.outlines && { ...zones.outlines, ...this.project(zones.outlines) };
    Object.assign(this, boundsOf(this.outlines ?? this));
    this.radii = this.outlines ? null : this.findRadii();
    this.areas = this.findAreas();
  }

  /** One area, or two if the zones are two places far apart, which one map would show as specks. */
  findAreas() {
    const { x, y } = this.outlines ?? this;
    const part = (name, belongs) => ({
      name: ` (${name})`,
      ...boundsOf({ x: x.filter((_, i) => belongs(i)), y: y.filter((_, i) => belongs(i)) }),
    });
    for (const [axis, before, after] of [[x, "west", "east"], [y, "south", "north"]]) {
      const sorted = Float64Array.from(axis).filter(Number.isFinite).sort();
      const gap = sorted.findIndex((value, i) => value - sorted[i - 1] > this.span / 3);
      if (gap >= FEWEST_IN_AREA && sorted.length - gap >= FEWEST_IN_AREA) {
        return [part(before, (i) => axis[i] < sorted[gap]), part(after, (i) => axis[i] >= sorted[gap])];
      }
    }
    return [{ name: "", ...boundsOf({ x, y }) }];
  }

  /** Sizes each point by the smallest grid cell around it that holds several, so they about touch. */
  findRadii() {
    const radii = new Float32Array(this.x.length).fill(this.span / 40);
    for (let cells = 2; cells <= 2048; cells *= 2) {
      const side = (this.span * 1.0001) / cells;
      const cellOf = (zone) => Math.floor((this.x[zone] - this.left) / side) * cells + Math.floor((this.y[zone] - this.bottom) / side);
      const counts = new Uint32Array(cells * cells);
      radii.forEach((_, zone) => counts[cellOf(zone)]++);
      radii.forEach((radius, zone) => {
        const count = counts[cellOf(zone)];
        radii[zone] = count >= 4 ? Math.min(radius, (0.66 * side) / Math.sqrt(count)) : radius;
      });
    }
    const largest = 1.4 * quantiles(radii, [0.5])[0];
    return radii.map((radius) => Math.min(radius, largest));
  }

  traceOutline(pen, zone, toX, toY) {
    const { x, y, ringEnds, zoneEnds } = this.outlines;
    for (let ring = zoneEnds[zone - 1] ?? 0; ring < zoneEnds[zone]; ring++) {
      const first = ringEnds[ring - 1] ?? 0;
      pen.moveTo(toX(x[first]), toY(y[first]));
      for (let point = first + 1; point < ringEnds[ring]; point++) {
        pen.lineTo(toX(x[point]), toY(y[point]));
      }
    }
  }

  paint(canvas, [left, right], [, top], colourOf) {
    const pen = canvas.getContext("2d", { willReadFrequently: true });
    const pixelsPerKm = canvas.width / (right - left);
    const toX = (x) => (x - left) * pixelsPerKm;
    const toY = (y) => (top - y) * pixelsPerKm;
    for (let zone = 0; zone < this.x.length; zone++) {
      const [x, y] = [toX(this.x[zone]), toY(this.y[zone])];
      const radius = this.radii ? Math.max(0.8, this.radii[zone] * pixelsPerKm) : canvas.width;
      if (x < -radius || y < -radius || x > canvas.width + radius || y > canvas.height + radius) {
        continue;
      }
      pen.fillStyle = colourOf(zone);
      if (radius < 2.5) {
        pen.fillRect(x - radius, y - radius, 2 * radius, 2 * radius);
        continue;
      }
      pen.beginPath();
      if (this.outlines) {
        this.traceOutline(pen, zone, toX, toY);
        pen.strokeStyle = pen.fillStyle; // closes the seams between neighbours
        pen.stroke();
      } else {
        pen.arc(x, y, radius, 0, 2 * Math.PI);
      }
      pen.fill("evenodd");
    }
  }

  nearest(x, y) {
    let best = { zone: 0, square: Infinity };
    for (let zone = 0; zone < this.x.length; zone++) {
      const square = (this.x[zone] - x) ** 2 + (this.y[zone] - y) ** 2;
      best = square < best.square ? { zone, square } : best;
    }
    return best;
  }
}

const MAP_MARGIN = { l: 0, r: 0, t: 34, b: 52 };

class ZoneMap {
  constructor(row, geography, area, group, panel) {
    const title = panel.title[0].toUpperCase() + panel.title.slice(1) + area.name;
    const plot = addFigure(row, title);
    Object.assign(this, { plot, title, geography, area, group, panel });
    this.tip = addElement(plot.parentNode, "div", "tip");
    this.tip.hidden = true;
    plot.onmousemove = (event) => this.showTip(event);
    plot.onmouseleave = () => (this.tip.hidden = true);
  }

  get size() {
    const { left, right, top, bottom } = this.area;
    const width = this.plot.clientWidth;
    const shape = Math.min(1.25, Math.max(0.6, (top - bottom) / (right - left) || 1));
    return { width, height: Math.min(580, Math.round(width * shape)) };
  }

  /** The view of the whole area, with a kilometre as long across as up. */
  wholeView() {
    const { left, right, top, bottom, span } = this.area;
    const { width, height } = this.size;
    const half = Math.max((right - left + 0.06 * span) / width, (top - bottom + 0.06 * span) / height) / 2;
    const around = (middle, pixels) => [middle - half * pixels, middle + half * pixels];
    return { x: around((left + right) / 2, width), y: around((top + bottom) / 2, height) };
  }

  overlays(scale) {
    const { geography, group, panel } = this;
    const count = scale.colours.length;
    const rail = (lines, size, width, color) => ({
      ...geography.project(lines), mode: "lines+markers", line: { color, width },
      marker: { size, color: size > 3 ? "#fff" : color, line: { color, width: size > 3 ? 1.3 : 0 } },
    });
    const colorbar = {
      orientation: "h", y: 0, yanchor: "top", ypad: 8, thickness: 9, len: 0.92, outlinewidth: 0, tickangle: 0,
      tickvals: scale.ticks.map(([place]) => place), ticktext: scale.ticks.map(([, label]) => label), tickfont: { size: 11 },
    };
    const colorscale = scale.colours.flatMap((colour, i) => [[i / count, colour], [(i + 1) / count, colour]]);
    const star = panel.marked === null ? [] : [panel.marked];
    return [
      group.lines.x.length > 300 ? rail(group.lines, 1.6, 0.5, "rgba(40,48,60,0.4)") : rail(group.lines, 4, 1, "#5b6675"),
      { ...rail(group.newLines, 6, 2.2, "#111"), visible: panel.showsNewLines },
      {
        x: star.map((zone) => geography.x[zone]), y: star.map((zone) => geography.y[zone]), mode: "markers",
        marker: { symbol: "star", size: 16, color: "#ffd23f", line: { color: INK, width: 1 } },
      },
      { x: [null], y: [null], mode: "markers", marker: { color: [0], cmin: 0, cmax: 1, colorscale, colorbar } },
    ].map((trace) => ({ ...trace, hoverinfo: "skip" }));
  }

  draw(choice, view) {
    const { width, height } = this.size;
    const scale = scaleFor(this.group, this.panel, choice);
    this.values = this.panel.values[choice];
    this.view = view;
    const canvas = Object.assign(document.createElement("canvas"), { width: 2 * width, height: 2 * height });
    const last = scale.colours.length - 1;
    this.geography.paint(canvas, view.x, view.y, (zone) => {
      const place = scale.place(this.values[zone]);
      return Number.isNaN(place) ? NO_VALUE : scale.colours[Math.min(last, Math.floor(place * (last + 1)))];
    });

    const across = view.x[1] - view.x[0];
    const barKm = roundDown(across / 5);
    const barEnd = 0.03 + barKm / across;
    const onPaper = { xref: "paper", yref: "paper" };
    return Plotly.react(this.plot, this.overlays(scale), {
      title: titleOf(this.title),
      font: FONT,
      height: height + MAP_MARGIN.t + MAP_MARGIN.b,
      margin: { ...MAP_MARGIN, autoexpand: false },
      showlegend: false,
      hovermode: false,
      xaxis: { visible: false, range: [...view.x] },
      yaxis: { visible: false, range: [...view.y], scaleanchor: "x" },
      images: [{
        source: canvas.toDataURL(), xref: "x", yref: "y", x: view.x[0], y: view.y[1],
        sizex: across, sizey: view.y[1] - view.y[0], sizing: "stretch", layer: "below",
      }],
      shapes: [{ type: "line", ...onPaper, x0: 0.03, x1: barEnd, y0: 0.02, y1: 0.02, line: { color: INK, width: 2 } }],
      annotations: [{ ...onPaper, x: 0.03, y: 0.025, xanchor: "left", yanchor: "bottom", showarrow: false, bgcolor: "rgba(255,255,255,0.7)", text: `${figures(barKm)} km`, font: { size: 11 } }],
    }, { ...PLOT_CONFIG, doubleClick: false });
  }

  showTip(event) {
    const box = this.plot.getBoundingClientRect();
    const [left, top] = [event.clientX - box.left, event.clientY - box.top];
    const kmPerPixel = (this.view.x[1] - this.view.x[0]) / box.width;
    const { zone, square } = this.geography.nearest(
      this.view.x[0] + left * kmPerPixel, this.view.y[1] - (top - MAP_MARGIN.t) * kmPerPixel);
    const value = this.values[zone];
    this.tip.hidden = Math.sqrt(square) > 25 * kmPerPixel;
    this.tip.textContent = `${this.geography.ids[zone]}: ${Number.isFinite(value) ? figures(value, 4) + this.group.unit : "no value"}`;
    Object.assign(this.tip.style, { left: `${left + 12}px`, top: `${top - 28}px` });
  }
}

/** Draws maps that pan and zoom together. Returns a function that shows another choice. */
async function drawRow(container, group, geography, area) {
  const row = addElement(container, "div", "figures");
  const maps = group.panels.map((panel) => new ZoneMap(row, geography, area, group, panel));
  const shown = { choice: 0, view: maps[0].wholeView() };
  const show = (change) => {
    Object.assign(shown, change);
    return Promise.all(maps.map((map) => map.draw(shown.choice, shown.view)));
  };
  const showWhole = () => show({ view: maps[0].wholeView() });
  await show({});
  window.addEventListener("resize", showWhole);
  for (const { plot } of maps) {
    plot.on("plotly_doubleclick", showWhole);
    plot.ondblclick = showWhole;
    plot.on("plotly_relayout", (change) => {
      if (Object.keys(change).some((key) => key.includes("range"))) {
        show({ view: { x: plot.layout.xaxis.range, y: plot.layout.yaxis.range } });
      }
    });
  }
  return (choice) => show({ choice });
}

async function drawMaps(container, group, geography) {
  const chooser = addElement(container, "div", "choices");
  const buttons = group.choices.length > 1 ? group.choices.map((name) => addElement(chooser, "button", "", name)) : [];
  const press = (choice) => buttons.forEach((button, index) => button.setAttribute("aria-pressed", index === choice));
  press(0);
  const rows = await Promise.all(geography.areas.map((area) => drawRow(container, group, geography, area)));
  buttons.forEach((button, choice) => {
    button.onclick = () => {
      press(choice);
      rows.forEach((showChoice) => showChoice(choice));
    };
  });
}
