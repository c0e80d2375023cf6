/**
 * Draws the moving marks over a Plotly chart, on Plotly's axes. A layer of their own lets them move at the
 * display's rate, because the contours and labels beneath are never redrawn.
 */
/** @import {Item, Mark, Take} from "./types.js" */
/** @import {Theme} from "./theme.js" */
import { make, say, set, Views } from "./dom.js";
import { cellsOf, coordinates, styleOf } from "./marks.js";
import { arrowhead, line, markers } from "./paths.js";

/** @type {Record<string, number[]>} in line widths; the names are Plotly's */
const DASHES = {
  dot: [1.2, 1.4],
  dash: [4, 2],
  longdash: [8, 2],
  dashdot: [5, 1.5, 1.2, 1.5],
  longdashdot: [9, 1.5, 1.2, 1.5],
};

/** The look of a runner's line, for its card. @param {string} dash @param {number} width */
export const dashArray = (dash, width) => DASHES[dash]?.map((length) => length * width).join(" ") ?? "none";

export class Overlay {
  // Plotly's own name for the layer of lines and markers: tools that watch a chart look for it.
  svg = make("svg", { class: "scatterlayer", "aria-hidden": "true" });
  canvas = make("canvas");
  over = make("div", { class: "dl-over" }, this.svg);
  under = make("div", { class: "dl-under" }, this.canvas);
  views = new Views(this.svg, () => ({
    node: make("g", {}, make("path", { class: "dl-line" }), make("path", { class: "dl-dots" }), make("text")),
  }));
  /** @type {?ArrayLike<number>} */
  painted = null;

  /**
   * @param {Item[]} items @param {any} layout Plotly's computed layout
   * @param {Theme} theme
   */
  draw(items, { xaxis, yaxis }, theme) {
    const { zoom } = theme;
    const size = [xaxis._length, yaxis._length];
    const style = `left:${xaxis._offset}px;top:${yaxis._offset}px;width:${size[0]}px;height:${size[1]}px`;
    for (const layer of [this.over, this.under]) set(layer, { style });
    const [toX, toY] = [xaxis, yaxis].map(toPixels);

    const map = items.find(({ mark }) => mark.span === "cells");
    this.under.toggleAttribute("hidden", !map);
    if (map) this.paint(map.mark, map.take, toX, toY, theme);

    const drawn = items.filter((item) => item !== map);
    /** @type {number[][]} */
    const labels = [];
    for (const [{ node }, { mark, take, step }] of this.views.pair(drawn, (_, index) => String(index))) {
      const [stroke, dots, text] = node.children;
      const { colour, dash, label } = styleOf(mark, take);
      const ys = coordinates(mark, mark.y, take, step);
      const points = coordinates(mark, mark.x, take, step).map((x, i) => [toX(x), toY(ys[i])]);
      const width = (mark.width ?? 0) * zoom;
      const path = width ? line(points, size) : null;
      const spots = mark.size ? markers(points, size, mark.symbol ?? "circle", mark.size * zoom) : null;
      const kind = mark.handle ? "dl-handle" : (mark.size ?? 0) > 8 ? "dl-ball" : "";
      set(node, { color: theme.colour(colour), opacity: mark.opacity ?? 1, class: kind });
      set(stroke, { d: path?.d ?? "", "stroke-width": width, "stroke-dasharray": dashArray(dash, width) });
      set(dots, { d: mark.arrow ? arrowhead(points, 11 * zoom) : (spots?.d ?? "") });
      const seen = (path ?? spots)?.seen ?? [];
      say(text, seen.length ? label : "");
      if (seen.length && label) set(text, beside(seen, label, size, labels, 15 * zoom));
    }
  }

  /** @param {Mark} mark @param {Take} take @param {(x: number) => number} toX @param {(y: number) => number} toY
   * @param {Theme} theme */
  paint(mark, take, toX, toY, theme) {
    const { cells, width, height } = cellsOf(mark, take);
    const [left, right, bottom, top] = (mark.box ?? []).map((edge, i) => (i < 2 ? toX : toY)(edge));
    set(this.canvas, { style: `left:${left}px;top:${top}px;width:${right - left}px;height:${bottom - top}px` });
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

/** Plotly's own mapping rounds, and overflows for a runaway. @param {any} axis @returns {(value: number) => number} */
export function toPixels(axis) {
  const logarithmic = axis.type === "log";
  return (value) =>
    axis._b + axis._m * (logarithmic ? axis.c2l(Math.max(value, 1e-300)) : Math.max(-1e280, Math.min(1e280, value)));
}

/** Where to put a label: in view, clear of those already placed, and as near the end of its line as that allows.
 * @param {number[][]} points @param {string} label @param {number[]} size @param {number[][]} placed @param {number} height */
function beside(points, label, size, placed, height) {
  const width = [...label].reduce((sum, letter) => sum + (letter > "\u2e80" ? 0.9 : 0.48) * height, 0);
  /** @param {number[]} point @param {number} rise @returns {number[]} left, baseline, right */
  const boxAt = ([x, y], rise) => {
    const left = Math.max(0, x + 10 + width < size[0] ? x + 10 : x - 8 - width);
    return [left, Math.max(height, Math.min(size[1] - 3, y - rise * height)), left + width];
  };
  /** @param {number[]} box */
  const free = ([left, y, right]) =>
    placed.every((other) => left > other[2] + 6 || right < other[0] - 6 || Math.abs(y - other[1]) >= height - 2);
  const along = [1, 0.8, 0.6, 0.45, 0.3, 0.2, 0.1].map((share) => points[Math.floor(share * (points.length - 1))]);
  const options = [
    ...along.map((point) => boxAt(point, 0.45)),
    ...[-1.1, 1.5, -2.1, 2.5].map((rise) => boxAt(along[0], rise)),
  ];
  const box = options.find(free) ?? options[0];
  placed.push(box);
  return { x: box[0].toFixed(1), y: box[1].toFixed(1) };
}
