/** What the player shows now, laid out afresh as one SVG of a slide's size, and saved as that or as a PNG. */
/** @import {Chart} from "./chart.js" */
/** @import {Player} from "./player.js" */
import { fill, make, set } from "./dom.js";
import { widthOf } from "./labels.js";
import { cardOf, colourOf } from "./marks.js";
import { Overlay } from "./overlay.js";
import { dashArray } from "./paths.js";
import { Plot } from "./plotly.js";
import { Theme } from "./theme.js";

const [WIDTH, HEIGHT, MARGIN, GAP, ROW] = [1280, 720, 32, 20, 26];
const ROOM = WIDTH - 2 * MARGIN;
const STYLES = [
  "fill",
  "fill-opacity",
  "stroke-opacity",
  "stroke",
  "stroke-width",
  "stroke-linejoin",
  "paint-order",
  "font-weight",
  "text-anchor",
];

/** @param {Player} player @returns {Promise<Element>} */
export async function slideOf(player) {
  const { scene, state } = player;
  const theme = new Theme(player.announcer, 1.25);
  const svg = make("svg", { width: 1.5 * WIDTH, height: 1.5 * HEIGHT, viewBox: `0 0 ${WIDTH} ${HEIGHT}` });
  set(svg, { "font-family": `${theme.font}, sans-serif` });
  svg.append(make("rect", { width: WIDTH, height: HEIGHT, fill: theme.colour("paper") }));

  const values = scene.sliders.map(({ setting, label }) => `${label} = ${state.values[setting]}`);
  const step = fill(scene.words.counter, { step: state.step, steps: state.hidden ? "?" : state.steps });
  svg.append(text(scene.caption ?? "", MARGIN, 46, 26, ROOM, theme, "ink", 600));
  svg.append(text([...values, step].join("  ·  "), MARGIN, 76, 18, ROOM, theme, "muted"));

  const { legend, top } = legendOf(player, theme);
  const charts = player.charts.all.filter(({ panel }) => !(state.hidden && panel.spoiler));
  const unit = (ROOM - GAP * (charts.length - 1)) / charts.reduce((sum, { panel }) => sum + panel.weight, 0);
  let left = MARGIN;
  for (const chart of charts) {
    const width = Math.floor(unit * chart.panel.weight);
    svg.append(text(chart.panel.title, left, 116, 17, width, theme, "ink", 600));
    const layers = await layersOf(chart, width, top - 134, theme);
    svg.append(make("g", { transform: `translate(${left} 126)` }, ...layers));
    left += width + GAP;
  }
  svg.append(...legend);
  return svg;
}

/** One line, in smaller type if it would not fit its room.
 * @param {string} words @param {number} x @param {number} y @param {number} size @param {number} room
 * @param {Theme} theme @param {string} colour */
function text(words, x, y, size, room, theme, colour, weight = 400) {
  const fitted = size * Math.min(1, room / widthOf(words, size, "sans-serif"));
  return make("text", { x, y, "font-size": fitted, "font-weight": weight, fill: theme.colour(colour) }, words);
}

/** Each run's line, name and verdict, along the bottom. @param {Player} player @param {Theme} theme */
function legendOf({ runs, hidden }, theme) {
  const all = Object.values(runs);
  const across = all.length > 4 ? 2 : 1;
  const notes = all.flatMap((run) => (!hidden && cardOf(run).note ? cardOf(run).note.split("\n") : []));
  const top = HEIGHT - 16 - ROW * (Math.ceil(all.length / across) + notes.length);
  const legend = all.flatMap((run, i) => {
    const [x, y] = [MARGIN + ((i % across) * ROOM) / across, top + ROW * Math.floor(i / across) + 14];
    const { name, dash, colour } = run.runner;
    const { title, text: evidence } = cardOf(run);
    const verdict = hidden ? "" : `${title}  ·  ${evidence.trim().replaceAll("\n", "  ·  ")}`;
    const words = [name, verdict].filter(Boolean).join(": ");
    const stroke = theme.colour(hidden ? colour || "ink" : colourOf(run));
    const sample = make("path", { d: `M${x},${y - 5}h36`, stroke, "stroke-width": 3 });
    set(sample, { "stroke-dasharray": dashArray(dash, 3) });
    return words ? [sample, text(words, x + 46, y, 16, ROOM / across - 56, theme, "ink")] : [];
  });
  const noted = notes.map((note, i) =>
    text(note, MARGIN + 46, HEIGHT - 2 - ROW * (notes.length - i), 16, ROOM - 46, theme, "muted"),
  );
  return { legend: [...legend, ...noted], top };
}

/** A chart drawn again out of sight, zoomed or turned as it is on screen.
 * @param {Chart} chart @param {number} width @param {number} height @param {Theme} theme */
async function layersOf(chart, width, height, theme) {
  const nothing = () => {};
  const [plot, overlay] = [new Plot(nothing, nothing), new Overlay()];
  const unseen = make("div", { class: "dl-unseen" }, overlay.under, plot.node, overlay.over);
  chart.player.node.append(unseen);
  try {
    const figure = theme.figure(chart.panel.figure, width, height);
    const data = chart.panel.flat ? [...figure.data, ...chart.traces()] : figure.data;
    await plot.draw(data, chart.plot.asViewed(figure.layout), chart.player.scene.words);
    if (chart.panel.flat) return [await plot.svg()];
    const [x, y] = plot.axes;
    overlay.draw(chart.items, figure, [x, y], theme);
    const box = { x: x.offset, y: y.offset, width: x.length, height: y.length };
    const cells = overlay.under.hidden ? [] : [make("svg", box, imageOf(overlay.canvas))];
    return [...cells, await plot.svg(), make("svg", box, ...withStyles(overlay.svg))];
  } finally {
    plot.destroy();
    unseen.remove();
  }
}

/** @param {HTMLCanvasElement} canvas */
function imageOf(canvas) {
  const { left, top, width, height, opacity } = canvas.style;
  const look = { opacity, preserveAspectRatio: "none", "image-rendering": "pixelated" };
  return make("image", { href: canvas.toDataURL(), x: left, y: top, width, height, ...look });
}

/** A file has no style sheet, so each shape takes its own look along. @param {Element} svg */
function withStyles(svg) {
  for (const node of svg.querySelectorAll("path, text")) {
    const style = getComputedStyle(node);
    set(node, Object.fromEntries(STYLES.map((name) => [name, style.getPropertyValue(name)])));
  }
  return [...svg.children];
}

/** @param {Player} player @param {"png" | "svg"} format */
export async function saveSlide(player, format) {
  const source = new XMLSerializer().serializeToString(await slideOf(player));
  let href = `data:image/svg+xml;charset=utf-8,${encodeURIComponent(source)}`;
  if (format === "png") {
    const image = make("img", { src: href });
    await image.decode();
    const canvas = make("canvas", { width: 2 * WIDTH, height: 2 * HEIGHT });
    canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
    href = canvas.toDataURL();
  }
  make("a", { href, download: `${player.scene.page}.${format}` }).click();
}
