/** Marks as Plotly traces, for the 3-D view, where Plotly draws them itself. */
/** @import {Item} from "./types.js" */
/** @import {Theme} from "./theme.js" */
import { coordinates, styleOf } from "./marks.js";

/** Plotly scales a 3-D view to all of its points, so a runaway would shrink the landscape to nothing.
 * @param {number[]} values @param {{range: number[]}} axis */
const near = (values, { range: [low, high] }) =>
  values.map((value) => (Math.abs(value - low) < 1000 * (high - low) ? value : NaN));

/** @param {Item} item @param {Theme} theme @param {any} scene the layout of the 3-D view */
export function traceOf(item, theme, scene) {
  const { mark } = item;
  const { colour, dash } = styleOf(item);
  const [x, y, z] = [mark.x, mark.y, mark.z ?? "loss"].map((place, i) =>
    near(coordinates(item, place), scene[`${"xyz"[i]}axis`]),
  );
  const color = theme.colour(colour);
  return {
    ...{ type: "scatter3d", x, y, z, opacity: mark.opacity, hoverinfo: "skip" },
    mode: [mark.width && "lines", mark.size && "markers"].filter(Boolean).join("+"),
    line: { color, dash, width: (mark.width ?? 0) * 2.5 },
    marker: { color, size: (mark.size ?? 0) / 2 },
  };
}
