/** Until Plotly has arrived and drawn it, a chart is its lines alone, and can already be played. */
import { boxOf, roughAxes, toPixels } from "./axes.js";
import { make } from "./dom.js";
import { line, markers } from "./paths.js";

/** @param {any} figure @returns {Element} */
export function sketch({ data, layout }) {
  const axes = roughAxes(layout);
  const size = axes.map(({ length }) => length);
  const [toX, toY] = axes.map(toPixels);
  const style = boxOf(axes);
  const shapes = data
    .filter((/** @type {any} */ trace) => trace.type === "scatter" && trace.x.length)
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
  for (const [j, row] of [...z].reverse().entries()) {
    for (let i = 0; i < row.length; i++) image.data[4 * (j * row.length + i) + 3] = 255 * (1 - row[i]);
  }
  context.putImageData(image, 0, 0);
  Object.assign(context, { globalCompositeOperation: "source-in", fillStyle: colorscale[0][1] });
  context.fillRect(0, 0, canvas.width, canvas.height);
  return canvas;
}
