/** Where a chart's axes are on screen, and how values on them become pixels. */
/** @import {Axis} from "./types.js" */

/** Axes that stand in for the ones Plotly will compute. @param {any} layout @returns {Axis[]} */
export function roughAxes({ width, height, margin, xaxis, yaxis }) {
  const room = [width - margin.l - margin.r, height - margin.t - margin.b];
  const spans = [xaxis, yaxis].map(({ range }) => range[1] - range[0]);
  const unit = Math.min(room[0] / spans[0], room[1] / spans[1]);
  return [xaxis, yaxis].map(({ type, range }, i) => {
    const length = yaxis.scaleanchor ? unit * spans[i] : room[i];
    const offset = (i ? margin.t : margin.l) + (room[i] - length) / 2;
    return { log: type === "log", offset, length, first: range[i], last: range[1 - i] };
  });
}

/** Plotly's own mapping rounds, and overflows for a runaway. @param {Axis} axis @returns {(value: number) => number} */
export function toPixels({ log, length, first, last }) {
  const scale = length / (last - first);
  return (value) =>
    scale * ((log ? Math.log10(Math.max(value, 1e-300)) : Math.max(-1e280, Math.min(1e280, value))) - first);
}

/** The value at a pixel, with no more digits than a pixel is worth. @param {Axis} axis @param {number} pixel */
export function valueAt({ log, length, first, last }, pixel) {
  const value = first + (pixel / length) * (last - first);
  if (log) return Number((10 ** value).toPrecision(3));
  const decimals = Math.ceil(Math.log10(Math.abs(length / (last - first))));
  return Number(value.toFixed(Math.max(0, Math.min(100, decimals))));
}

/** The CSS that lays an element over the axes. @param {Axis[]} axes */
export const boxOf = ([x, y]) => `left:${x.offset}px;top:${y.offset}px;width:${x.length}px;height:${y.length}px`;
