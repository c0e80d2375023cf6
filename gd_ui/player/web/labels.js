/** Finds a place for each label: in view, and clear of the lines, the markers and the other labels. */
import { make } from "./dom.js";
import { distance } from "./paths.js";

const CELL = 4; // pixels
const LINE = 1; // the cost of covering a cell
const LABEL = 40;

const ruler = make("canvas").getContext("2d");

/** With a tenth to spare, as a saved picture may be shown in another font.
 * @param {string} text @param {number} size @param {string} font */
export function widthOf(text, size, font) {
  const wanted = `600 ${size}px ${font}`;
  if (ruler.font !== wanted) ruler.font = wanted;
  return 1.1 * ruler.measureText(text).width;
}

/** Which parts of a chart are taken. A box is [left, top, width, height]. */
export class Room {
  /** @param {number[]} size */
  constructor(size) {
    this.size = size;
    this.across = Math.ceil(size[0] / CELL) + 1;
    this.costs = new Uint8Array(this.across * (Math.ceil(size[1] / CELL) + 1));
  }

  /** @param {number[][][]} strokes */
  addLine(strokes) {
    for (const [from, to] of strokes) {
      const count = Math.ceil((2 * distance(from, to)) / CELL) || 1;
      for (let i = 0; i <= count; i++) {
        const x = Math.max(0, from[0] + ((to[0] - from[0]) * i) / count);
        const y = from[1] + ((to[1] - from[1]) * i) / count;
        this.costs[Math.floor(y / CELL) * this.across + Math.floor(x / CELL)] ||= LINE;
      }
    }
  }

  /** @param {number[][]} points @param {number} diameter */
  addMarkers(points, diameter) {
    for (const [x, y] of points) {
      for (const cell of this.cells([x - diameter / 2, y - diameter / 2, diameter, diameter]))
        this.costs[cell] ||= LINE;
    }
  }

  /** @param {number[]} box */
  cells([left, top, width, height]) {
    const cells = [];
    const [first, last] = [Math.floor(Math.max(0, left) / CELL), Math.min(this.across - 1, (left + width) / CELL)];
    for (let row = Math.floor(Math.max(0, top) / CELL); row <= (top + height) / CELL; row++) {
      for (let column = first; column <= last; column++) cells.push(row * this.across + column);
    }
    return cells;
  }

  /** Take the first box that is free, or else the least covered one, if it costs no more than `most`.
   * @param {Iterable<number[]>} boxes @returns {?number[]} */
  take(boxes, most = Infinity) {
    let [best, lowest] = [/** @type {?number[]} */ (null), Infinity];
    for (const box of boxes) {
      const [left, top, width, height] = box;
      if (!(left >= 0 && top >= 0 && left + width <= this.size[0] && top + height <= this.size[1])) continue;
      const cost = this.cells(box).reduce((sum, cell) => sum + this.costs[cell], 0);
      if (cost < lowest) [best, lowest] = [box, cost];
      if (!cost) break;
    }
    if (!best || lowest > most) return null;
    for (const cell of this.cells(best)) this.costs[cell] = LABEL;
    return best;
  }
}

/** Boxes beside a line, the best first: close to it, and near its end.
 * @param {number[][]} points @param {number} width @param {number} height @param {number} clear of a marker */
export function* beside(points, width, height, clear) {
  const shares = points.length > 2 ? [1, 0.9, 0.8, 0.7, 0.6, 0.5, 0.4, 0.3, 0.2, 0.1] : [1];
  for (const gap of [clear, clear + 0.7 * height, clear + 1.6 * height, clear + 2.6 * height]) {
    for (const share of shares) {
      const [x, y] = points[Math.floor(share * (points.length - 1))];
      const [right, left, middle] = [x + gap, x - gap - width, x - width / 2];
      const [above, below, level] = [y - gap - height, y + gap, y - height / 2];
      for (const corner of [
        [right, level],
        [right, above],
        [left, above],
        [middle, above],
      ])
        yield [...corner, width, height];
      for (const corner of [
        [left, level],
        [right, below],
        [left, below],
        [middle, below],
      ])
        yield [...corner, width, height];
    }
  }
}
