/** Until Plotly has arrived and drawn it, a chart is its lines alone, and can already be played. */
import { make } from "./dom.js";
import { toPixels } from "./overlay.js";
import { line, markers } from "./paths.js";

/** Axes that stand in for the ones Plotly will compute. @param {any} layout */
export function roughAxes({ width, height, margin, xaxis, yaxis }) {
  const room = [width - margin.l - margin.r, height - margin.t - margin.b];
  const spans = [xaxis, yaxis].map(({ range }) => range[1] - range[0]);
  const unit = Math.min(room[0] / spans[0], room[1] / spans[1]);
  const [across, up] = room.map((side, i) => (yaxis.scaleanchor ? unit * spans[i] : side));
  /** @param {any} axis @param {number} _offset @param {number} _length @param {number} _m @param {number} origin */
  const placed = (axis, _offset, _length, _m, origin) => ({
    type: axis.type,
    c2l: Math.log10,
    _offset,
    _length,
    _m,
    _b: -_m * origin,
  });
  return {
    xaxis: placed(xaxis, margin.l + (room[0] - across) / 2, across, across / spans[0], xaxis.range[0]),
    yaxis: placed(yaxis, margin.t + (room[1] - up) / 2, up, -up / spans[1], yaxis.range[1]),
  };
}

/** @param {any} figure @returns {Element} */
export function sketch({ data, layout }) {
  const { xaxis, yaxis } = roughAxes(layout);
  const size = [xaxis._length, yaxis._length];
  const [toX, toY] = [xaxis, yaxis].map(toPixels);
  const style = `left:${xaxis._offset}px;top:${yaxis._offset}px;width:${size[0]}px;height:${size[1]}px`;
  const shapes = data
    .filter((/** @type {any} */ trace) => trace.type === "scatter")
    .map((/** @type {any} */ trace) => {
      const points = Array.from(trace.x, (x, i) => [toX(x), toY(trace.y[i])]);
      if (trace.marker)
        return make("path", { d: markers(points, size, "circle", trace.marker.size).d, fill: trace.marker.color });
      return make("path", {
        d: line(points, size).d,
        fill: "none",
        stroke: trace.line.color,
        "stroke-width": trace.line.width,
      });
    });
  const ground = data.find((/** @type {any} */ trace) => trace.contours?.coloring === "fill");
  return make("div", { class: "dl-sketch", style }, ...(ground ? [shading(ground)] : []), make("svg", {}, ...shapes));
}

/** @param {{z: Float32Array[], colorscale: [number, string][]}} contours heights run from 0 to 1 */
function shading({ z, colorscale }) {
  const canvas = make("canvas", { width: z[0].length, height: z.length });
  const context = canvas.getContext("2d");
  const image = context.createImageData(canvas.width, canvas.height);
  for (const [j, row] of z.toReversed().entries()) {
    for (let i = 0; i < row.length; i++) image.data[4 * (j * row.length + i) + 3] = 255 * (1 - row[i]);
  }
  context.putImageData(image, 0, 0);
  Object.assign(context, { globalCompositeOperation: "source-in", fillStyle: colorscale[0][1] });
  context.fillRect(0, 0, canvas.width, canvas.height);
  return canvas;
}
