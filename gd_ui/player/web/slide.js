/** What the player shows now, laid out afresh at a slide's size. It can be moved to any step, as SVG or on a canvas. */
/** @import {Chart} from "./chart.js" */
/** @import {Player} from "./player.js" */
/** @import {View} from "./types.js" */
import { fill, make, set } from "./dom.js";
import { widthOf } from "./labels.js";
import { cardOf, colourOf, itemsOf } from "./marks.js";
import { Overlay } from "./overlay.js";
import { dashArray } from "./paths.js";
import { Plot } from "./plotly.js";
import { sourceOf, withStyles } from "./portable.js";
import { Theme } from "./theme.js";
import { traceOf } from "./traces.js";

/** @typedef {{x: number, y: number, width: number, height: number}} Box */

export const [WIDTH, HEIGHT] = [1280, 720];
const [MARGIN, GAP, ROW] = [32, 20, 26];
const ROOM = WIDTH - 2 * MARGIN;
const FONT = "Arial, Helvetica, sans-serif"; // the page's own font does not go with a file

/** It has three layers: bitmaps such as the map of basins, then all that keeps still, and then all that moves. */
export class Slide {
  /** @type {?Promise<HTMLImageElement>} */
  stillImage = null;

  /** @param {Player} player */
  constructor(player) {
    const { scene, state, playback, view } = player;
    const theme = Object.assign(new Theme(player.announcer, 1.25), { font: FONT });
    this.values = scene.sliders.map(({ setting, label }) => `${label} = ${state.values[setting]}`);
    const { legend, top } = legendOf(player, theme);
    this.theme = theme;
    this.view = { ...view, pointed: "" };
    this.steps = playback.steps;
    this.counter = scene.words.counter;
    this.words = [text(scene.caption ?? "", MARGIN, 46, 26, ROOM, theme, "ink", 600), ...legend];

    const charts = player.charts.all.filter(({ panel }) => !(state.hidden && panel.spoiler));
    const unit = (ROOM - GAP * (charts.length - 1)) / charts.reduce((sum, { panel }) => sum + panel.weight, 0);
    let x = MARGIN;
    this.charts = charts.map((chart) => {
      const box = { x, y: 126, width: Math.floor(unit * chart.panel.weight), height: top - 134 };
      this.words.push(text(chart.panel.title, x, 116, 17, box.width, theme, "ink", 600));
      x += box.width + GAP;
      return new SlideChart(chart, box, theme);
    });
  }

  async still() {
    return [...this.words, ...(await Promise.all(this.charts.map((chart) => chart.still())))];
  }

  /** @param {number} step */
  async moving(step) {
    const { view, steps, theme } = this;
    const counts = {
      step: steps.findLast((each) => each <= step) ?? 0,
      steps: view.hidden ? "?" : (steps.at(-1) ?? 0),
    };
    const line = text([...this.values, fill(this.counter, counts)].join("  ·  "), MARGIN, 76, 18, ROOM, theme, "muted");
    return [line, ...(await Promise.all(this.charts.map((chart) => chart.moving({ ...view, step }))))];
  }

  /** @param {number} step */
  async svg(step) {
    const [still, moving] = [await this.still(), await this.moving(step)];
    const paper = make("rect", { width: WIDTH, height: HEIGHT, fill: this.theme.colour("paper") });
    const bitmaps = this.bitmaps.map(({ canvas, within, box, opacity, smooth }) => {
      const look = { opacity, preserveAspectRatio: "none", "image-rendering": smooth ? "auto" : "optimizeSpeed" };
      return make("svg", within, make("image", { href: canvas.toDataURL(), ...box, ...look }));
    });
    return sheet(1.5, paper, ...bitmaps, ...still, ...moving);
  }

  /** @param {CanvasRenderingContext2D} pen @param {number} step */
  async paint(pen, step) {
    const scale = pen.canvas.width / WIDTH;
    this.stillImage ??= this.still().then((shapes) => imageOf(sheet(scale, ...shapes)));
    const layers = [await this.stillImage, await imageOf(sheet(scale, ...(await this.moving(step))))];
    pen.setTransform(scale, 0, 0, scale, 0, 0);
    pen.fillStyle = this.theme.colour("paper");
    pen.fillRect(0, 0, WIDTH, HEIGHT);
    for (const { canvas, within, box, opacity, smooth } of this.bitmaps) {
      pen.save();
      pen.translate(within.x, within.y);
      pen.clip(new Path2D(`M0,0h${within.width}v${within.height}H0z`));
      Object.assign(pen, { globalAlpha: opacity, imageSmoothingEnabled: smooth });
      pen.drawImage(canvas, box.x, box.y, box.width, box.height);
      pen.restore();
    }
    for (const layer of layers) pen.drawImage(layer, 0, 0, WIDTH, HEIGHT);
  }

  get bitmaps() {
    return this.charts.flatMap((chart) => chart.bitmap ?? []);
  }

  destroy() {
    for (const chart of this.charts) chart.destroy();
  }
}

/** A chart drawn again out of sight, zoomed or turned as it is on screen. */
class SlideChart {
  overlay = new Overlay();
  plot = new Plot(
    () => {},
    () => {},
  );
  node = make("div", { class: "dl-unseen" }, this.overlay.under, this.plot.node, this.overlay.over);

  /** @param {Chart} chart @param {Box} box @param {Theme} theme */
  constructor({ panel, plot, player }, box, theme) {
    this.panel = panel;
    this.box = box;
    this.theme = theme;
    this.words = player.scene.words;
    this.figure = theme.figure(panel.figure, box.width, box.height);
    this.figure.layout = plot.asViewed(this.figure.layout);
    player.node.append(this.node);
  }

  /** In 3-D nothing keeps still: Plotly draws the marks too. */
  async still() {
    const placed = make("g", { transform: `translate(${this.box.x} ${this.box.y})` });
    if (this.panel.flat) return placed;
    await this.plot.draw(this.figure.data, this.figure.layout, this.words);
    placed.append(await this.plot.svg());
    return placed;
  }

  /** @param {View} view */
  async moving(view) {
    const { figure, theme } = this;
    const items = itemsOf(this.panel.marks, view);
    if (this.panel.flat) {
      const traces = items.map((item) => traceOf(item, theme, figure.layout.scene));
      await this.plot.draw([...figure.data, ...traces], figure.layout, this.words);
      return make("g");
    }
    this.overlay.draw(items, figure, this.plot.axes, theme);
    return make("svg", this.withinAxes, ...withStyles(this.overlay.svg));
  }

  /** @returns {Box} */
  get withinAxes() {
    const [x, y] = this.plot.axes;
    return { x: this.box.x + x.offset, y: this.box.y + y.offset, width: x.length, height: y.length };
  }

  /** Its `box` is measured from the corner of `within`, which cuts it off. */
  get bitmap() {
    if (this.panel.flat) {
      const box = { ...this.box, x: 0, y: 0 };
      return { canvas: this.plot.solidCanvas(), within: this.box, box, opacity: 1, smooth: true };
    }
    const { canvas, under } = this.overlay;
    if (under.hidden) return null;
    const { left, top, opacity, imageRendering } = canvas.style;
    const [x, y, width, height] = [left, top, canvas.style.width, canvas.style.height].map(Number.parseFloat);
    const look = { opacity: Number(opacity || 1), smooth: imageRendering === "auto" };
    return { canvas, within: this.withinAxes, box: { x, y, width, height }, ...look };
  }

  destroy() {
    this.plot.destroy();
    this.node.remove();
  }
}

/** The text of an SVG file. @param {number} scale @param {Element[]} shapes */
function sheet(scale, ...shapes) {
  const size = { width: scale * WIDTH, height: scale * HEIGHT, viewBox: `0 0 ${WIDTH} ${HEIGHT}` };
  return sourceOf(make("svg", { ...size, "font-family": FONT }, ...shapes));
}

/** @param {string} source */
async function imageOf(source) {
  const image = make("img", { src: `data:image/svg+xml;charset=utf-8,${encodeURIComponent(source)}` });
  await image.decode();
  return image;
}

/** One line, in smaller type if it would not fit its room.
 * @param {string} words @param {number} x @param {number} y @param {number} size @param {number} room
 * @param {Theme} theme @param {string} colour */
function text(words, x, y, size, room, theme, colour, weight = 400) {
  const fitted = size * Math.min(1, room / widthOf(words, size, FONT));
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
