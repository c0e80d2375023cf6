/** Marks as Plotly traces, for where Plotly draws them itself: in 3-D and in a saved picture. */
/** @import {Item, Mark, Take} from "./types.js" */
/** @import {Theme} from "./theme.js" */
import { cellsOf, coordinates, styleOf } from "./marks.js";

/** Plotly scales a 3-D view to all of its points, so a runaway would shrink the landscape to nothing.
 * @param {number[]} values @param {{range: number[]}} axis */
const near = (values, { range: [low, high] }) =>
  values.map((value) => (Math.abs(value - low) < 1000 * (high - low) ? value : NaN));

/** @param {Item} item @param {Theme} theme @param {any} [scene] the layout of a 3-D view */
export function traceOf({ mark, take, step }, theme, scene) {
  if (mark.span === "cells") return heatmapOf(mark, take, theme);
  const { colour, dash, label } = styleOf(mark, take);
  const [x, y, z] = [mark.x, mark.y, mark.z].map((place, i) => {
    const values = place && coordinates(mark, place, take, step);
    return values && scene ? near(values, scene[`${"xyz"[i]}axis`]) : values;
  });
  const last = (x || []).findLastIndex(Number.isFinite);
  const color = theme.colour(colour);
  const arrow = { color, size: [0, 12], symbol: "arrow", angleref: "previous" };
  const symbol = z && mark.symbol === "star" ? "diamond" : mark.symbol;
  return {
    type: z ? "scatter3d" : "scatter",
    ...{ x, y, z, opacity: mark.opacity, hoverinfo: "skip" },
    mode: [mark.width && "lines", (mark.size || mark.arrow) && "markers", label && "text"].filter(Boolean).join("+"),
    line: { color, dash, width: (mark.width ?? 0) * (z ? 2.5 : 1) },
    marker: mark.arrow ? arrow : { color, symbol, size: (mark.size ?? 0) / (z ? 2 : 1) },
    text: label && x ? x.map((_, i) => (i === last ? label : "")) : undefined,
    textposition: "top left",
  };
}

/** @param {Mark} mark @param {Take} take @param {Theme} theme */
function heatmapOf(mark, take, theme) {
  const { cells, width, height } = cellsOf(mark, take);
  const [left, right, bottom, top] = mark.box ?? [];
  const palette = mark.palette ?? [];
  const [dx, dy] = [(right - left) / width, (top - bottom) / height];
  return {
    ...{ type: "heatmap", showscale: false, opacity: 0.3, zmin: 0, zmax: palette.length - 1 },
    ...{ dx, dy, x0: left + dx / 2, y0: bottom + dy / 2 },
    z: Array.from({ length: height }, (_, row) => Array.prototype.slice.call(cells, row * width, (row + 1) * width)),
    colorscale: palette.map((name, i) => [i / (palette.length - 1), theme.colour(name)]),
  };
}
