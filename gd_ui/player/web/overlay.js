/**
 * Draws the moving marks over a Plotly chart, on Plotly's axes. A layer of their own lets them move at the
 * display's rate, because the contours beneath are never redrawn.
 */
/** @import {Axis, Figure, Item} from "./types.js" */
/** @import {Theme} from "./theme.js" */
import { boxOf, toPixels } from "./axes.js";
import { make, say, set, Views } from "./dom.js";
import { beside, Room, widthOf } from "./labels.js";
import { cellsOf, coordinates, styleOf } from "./marks.js";
import { arrowhead, dashArray, line, markers, openedOut } from "./paths.js";
import { isPainted, Painter } from "./shading.js";

/** @typedef {{strokes: number[][][], spots: number[][], diameter: number}} Drawn in pixels */
/** @typedef {{text: string, box: number[], colour: string, opacity: number, size: number, kind: string}} Label */

/** @param {unknown} _ @param {number} index */
const byIndex = (_, index) => String(index);

export class Overlay {
  marks = new Views(make("g"), () => ({
    node: make("g", {}, make("path", { class: "dl-line" }), make("path", { class: "dl-dots" })),
  }));
  labels = new Views(make("g"), () => ({ node: make("text") }));
  // Tools that watch a chart look for this class, which is also Plotly's for its lines and markers.
  svg = make("svg", { class: "scatterlayer", "aria-hidden": "true" }, this.marks.parent, this.labels.parent);
  canvas = make("canvas");
  painter = new Painter(this.canvas);
  over = make("div", { class: "dl-over" }, this.svg);
  under = make("div", { class: "dl-under" }, this.canvas);
  /** @type {?ArrayLike<number>} */
  painted = null;
  /** @type {{figure?: Figure, box?: string, drawn: Drawn[]}} the figure's own lines and markers */
  still = { drawn: [] };
  size = [0, 0];
  /** @type {((value: number) => number)[]} */
  scales = [];

  /** @param {Item[]} items @param {Figure} figure @param {Axis[]} axes @param {Theme} theme */
  draw(items, figure, axes, theme) {
    this.size = axes.map(({ length }) => length);
    this.scales = axes.map(toPixels);
    for (const layer of [this.over, this.under]) set(layer, { style: boxOf(axes) });

    const map = items.find(({ mark }) => mark.span === "cells");
    const pictures = items.filter(isPainted);
    this.under.toggleAttribute("hidden", !map && !pictures.length);
    if (pictures.length) this.painter.paint(pictures, this.size, this.scales, theme);
    if (map) this.paint(map, theme);

    const moving = items.filter((item) => item !== map && !isPainted(item));
    const drawn = this.marks.pair(moving, byIndex).map(([{ node }, item]) => this.drawMark(node, item, theme));
    const worded = figure.labels?.length || moving.some(({ mark }) => mark.label);
    const labels = worded ? this.place(moving, drawn, figure, axes, theme) : [];
    for (const [{ node }, { text, box, colour, opacity, size, kind }] of this.labels.pair(labels, byIndex)) {
      const [x, y] = [box[0] + box[2] / 2, box[1] + 0.85 * size].map((pixel) => pixel.toFixed(1));
      set(node, { x, y, color: theme.colour(colour), opacity, "font-size": size, class: kind });
      say(node, text);
    }
  }

  /** @param {ArrayLike<number>} xs @param {ArrayLike<number>} ys */
  pixels(xs, ys) {
    const [toX, toY] = this.scales;
    return Array.from(xs, (x, i) => [toX(x), toY(ys[i])]);
  }

  /** @param {Item} item */
  pointsOf(item) {
    return this.pixels(coordinates(item, item.mark.x), coordinates(item, item.mark.y));
  }

  /** @param {Element} node @param {Item} item @param {Theme} theme @returns {Drawn} */
  drawMark(node, item, { zoom, colour: named }) {
    const { mark } = item;
    const { colour, dash } = styleOf(item);
    const [all, follows] = [this.pointsOf(item), mark.width && ["trail", "path"].includes(mark.span)];
    const { points, tight } = follows ? openedOut(all, 4.5 * zoom) : { points: all, tight: false };
    const width = Math.min(mark.width ?? 0, tight ? 1.1 : Infinity) * zoom;
    const diameter = (mark.size ?? 0) * zoom;
    const path = width ? line(points, this.size) : null;
    const [shape, open] = (mark.symbol ?? "circle").split("-");
    const spots = diameter ? markers(all, this.size, shape, diameter) : null;
    const handle = mark.span === "dial" ? "dl-knob" : "dl-handle";
    const kind = mark.handle ? handle : open ? "dl-open" : (mark.size ?? 0) > 8 ? "dl-ball" : "";
    set(node, { color: named(colour), opacity: mark.opacity ?? 1, class: kind });
    set(node.children[0], { d: path?.d ?? "", "stroke-width": width, "stroke-dasharray": dashArray(dash, width) });
    const patch = mark.filled ? `M${points.map((point) => point.map((pixel) => pixel.toFixed(1))).join("L")}` : "";
    set(node.children[1], { d: mark.arrow ? arrowhead(points, 11 * zoom) : (spots?.d ?? patch) });
    return { strokes: path?.strokes ?? [], spots: spots?.seen ?? [], diameter };
  }

  /** The marks' labels come first. The figure's own, such as the contours' values, are left out where they don't fit.
   * @param {Item[]} items @param {Drawn[]} drawn @param {Figure} figure @param {Axis[]} axes @param {Theme} theme */
  place(items, drawn, figure, axes, { zoom, font }) {
    const room = new Room(this.size);
    for (const { strokes, spots, diameter } of [...drawn, ...this.drawnByPlotly(figure, axes)]) {
      room.addLine(strokes);
      room.addMarkers(spots, diameter);
    }
    /** @type {Label[]} */
    const labels = [];
    items.forEach((item, i) => {
      const [{ label: text, colour }, { strokes, spots, diameter }, full] = [styleOf(item), drawn[i], 13.5 * zoom];
      const points = strokes.length ? strokes.map(([, end]) => end) : spots;
      const alone = !item.mark.width && !item.mark.size; // then the label is all there is of the mark
      if (!text || !(points.length || alone)) return;
      const needed = widthOf(text, full, font);
      const width = alone ? Math.min(needed, this.size[0]) : needed;
      const size = (full * width) / needed;
      const box = alone
        ? this.pointsOf(item).flatMap(([x, y]) => [x - width / 2, y - size / 2, width, size])
        : room.take(beside(points, width, size, Math.max(8, diameter / 2 + 5)));
      if (box) labels.push({ text, box, colour, opacity: item.mark.opacity ?? 1, size, kind: "" });
    });
    for (const { text, x, y } of figure.labels ?? []) {
      const size = 11 * zoom;
      const width = widthOf(text, size, font) + 4;
      const boxes = this.pixels(x, y).map(([x, y]) => [x - width / 2, y - size / 2, width, size]);
      const box = room.take(boxes, 0);
      if (box) labels.push({ text, box, colour: "muted", opacity: 1, size, kind: "dl-level" });
    }
    return labels;
  }

  /** @param {Figure} figure @param {Axis[]} axes */
  drawnByPlotly(figure, axes) {
    const box = JSON.stringify(axes);
    if (figure === this.still.figure && box === this.still.box) return this.still.drawn;
    const drawn = figure.data
      .filter(({ type }) => type === "scatter")
      .map(({ x, y, marker }) => {
        const points = this.pixels(x, y);
        if (!marker) return { strokes: line(points, this.size).strokes, spots: [], diameter: 0 };
        return { strokes: [], spots: markers(points, this.size, "circle", marker.size).seen, diameter: marker.size };
      });
    this.still = { figure, box, drawn };
    return drawn;
  }

  /** @param {Item} item @param {Theme} theme */
  paint({ mark, run }, theme) {
    const { cells, width, height } = cellsOf(mark, run);
    const [left, right, bottom, top] = (mark.box ?? []).map((edge, i) => this.scales[i < 2 ? 0 : 1](edge));
    const box = `left:${left}px;top:${top}px;width:${right - left}px;height:${bottom - top}px`;
    set(this.canvas, { style: `${box};opacity:${mark.opacity ?? 0.2}` });
    if (cells === this.painted) return;
    this.painted = cells;
    Object.assign(this.canvas, { width, height });
    const context = this.canvas.getContext("2d");
    for (let start = 0, end = 1; start < cells.length; end++) {
      if (end % width && cells[end] === cells[start]) continue;
      context.fillStyle = theme.colour(mark.palette?.[cells[start]] ?? "none");
      context.fillRect(start % width, height - 1 - Math.floor(start / width), end - start, 1);
      start = end;
    }
  }
}
