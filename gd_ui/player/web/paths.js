/** SVG path data from points in pixels. */

/** @type {Record<string, number[]>} corners around a centre, for a size of 2 */
const OUTLINES = {
  star: [
    0, -1.3, 0.3, -0.4, 1.24, -0.4, 0.48, 0.16, 0.76, 1.05, 0, 0.5, -0.76, 1.05, -0.48, 0.16, -1.24, -0.4, -0.3, -0.4,
  ],
  square: [-0.9, -0.9, 0.9, -0.9, 0.9, 0.9, -0.9, 0.9],
  x: [
    0, -0.4, 0.7, -1.1, 1.1, -0.7, 0.4, 0, 1.1, 0.7, 0.7, 1.1, 0, 0.4, -0.7, 1.1, -1.1, 0.7, -0.4, 0, -1.1, -0.7, -0.7,
    -1.1,
  ],
};

/** @param {number} x @param {number} y */
const pair = (x, y) => `${x.toFixed(2)},${y.toFixed(2)}`;

/** Browsers draw nothing for a line to a point a million pixels off, so it is cut at the edge, keeping its direction.
 * @param {number[]} from @param {number[]} to @param {number[]} size @returns {?number[][]} */
function visiblePart(from, to, size) {
  /** @param {number[]} point */
  const inView = ([x, y]) => x >= 0 && y >= 0 && x <= size[0] && y <= size[1];
  if (inView(from) && inView(to)) return [from, to];
  /** @param {number[]} point */
  const remoteness = (point) => Math.abs(point[0]) + Math.abs(point[1]);
  if (remoteness(from) > 1e6 && remoteness(from) > remoteness(to))
    return visiblePart(to, from, size)?.reverse() ?? null;
  const edges = size.map((side, axis) => (to[axis] < from[axis] ? [side + 2, -2] : [-2, side + 2]));
  const crossings = edges.map((both, axis) => both.map((edge) => (edge - from[axis]) / (to[axis] - from[axis])));
  const [enter, leave] = [Math.max(0, crossings[0][0], crossings[1][0]), Math.min(1, crossings[0][1], crossings[1][1])];
  if (!(enter <= leave)) return null;
  // Between two remote points, rounding would miss the edge by more than the whole chart.
  return [enter, leave].map((share, end) =>
    from.map((start, axis) => (share === crossings[axis][end] ? edges[axis][end] : start + share * (to[axis] - start))),
  );
}

/** @type {Record<string, number[]>} in line widths; the names are Plotly's */
const DASHES = {
  dot: [1.2, 1.4],
  dash: [4, 2],
  longdash: [8, 2],
  dashdot: [5, 1.5, 1.2, 1.5],
  longdashdot: [9, 1.5, 1.2, 1.5],
};

/** @param {string} dash @param {number} width */
export const dashArray = (dash, width) => DASHES[dash]?.map((length) => length * width).join(" ") ?? "none";

/** @param {number[]} a @param {number[]} b */
export const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

/**
 * The strokes of a tight zigzag would merge into a solid patch, so a swing to and fro that falls on the one before
 * is left out. `tight` says that many close ones remain, which only a fine line keeps apart.
 * @param {number[][]} points @param {number} gap in pixels
 */
export function openedOut(points, gap) {
  const kept = points.slice(0, 2);
  let hairpins = 0;
  for (let i = 2; i < points.length; i++) {
    const [before, last] = kept.slice(-2);
    const swings = distance(points[i], last) > gap;
    const beside = distance(points[i], before);
    if (swings && beside < gap && i + 3 < points.length && distance(points[i + 1], last) < gap) i++;
    else {
      kept.push(points[i]);
      if (swings && beside < 2 * gap && beside < distance(points[i], last)) hairpins++;
    }
  }
  return { points: kept, tight: hairpins > 16 };
}

/** @param {number[][]} points @param {number[]} size @returns {{d: string, strokes: number[][][]}} strokes in view */
export function line(points, size) {
  let [d, pen] = ["", NaN];
  const strokes = [];
  const drawn = new Set(); // a run that bounces or has settled goes over the same pixels again and again
  for (let i = 1; i < points.length; i++) {
    const part = visiblePart(points[i - 1], points[i], size);
    if (!part) continue;
    const pixels = part.map(([x, y]) => Math.round(x) * 1e4 + Math.round(y));
    const stroke = Math.min(...pixels) * 1e8 + Math.max(...pixels);
    if (drawn.has(stroke)) continue;
    drawn.add(stroke);
    strokes.push(part);
    const [from, to] = part.map(([x, y]) => pair(x, y));
    d += pixels[0] === pen ? `L${to}` : `M${from}L${to}`;
    pen = pixels[1];
  }
  return { d, strokes };
}

/** @param {number[][]} points @param {number[]} size @param {string} symbol @param {number} diameter */
export function markers(points, size, symbol, diameter) {
  const r = diameter / 2;
  const seen = points.filter(([x, y]) => x > -r && y > -r && x < size[0] + r && y < size[1] + r);
  const shapes = seen.map(([x, y]) => {
    const outline = OUTLINES[symbol];
    if (!outline) return `M${pair(x - r, y)}a${r},${r} 0 1 0 ${diameter},0a${r},${r} 0 1 0 ${-diameter},0`;
    return `M${outline.map((offset, i) => ((i % 2 ? y : x) + offset * r).toFixed(1)).join(" ")}Z`;
  });
  return { d: [...new Set(shapes)].join(""), seen };
}

/** @param {number[][]} points @param {number} longest */
export function arrowhead(points, longest) {
  const [[x0, y0], [x, y]] = points.slice(-2);
  const length = Math.hypot(x - x0, y - y0);
  if (!(length > 2 && length + Math.hypot(x, y) < 1e5)) return "";
  const [dx, dy] = [x - x0, y - y0].map((side) => (side / length) * Math.min(longest, length));
  return `M${pair(x, y)}L${pair(x - dx - dy / 2.4, y - dy + dx / 2.4)}L${pair(x - dx + dy / 2.4, y - dy - dx / 2.4)}Z`;
}
