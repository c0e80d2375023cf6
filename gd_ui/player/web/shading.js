/** Paints the marks that are pictures rather than lines: grids of shades, and links of varying thickness. */
/** @import {Item, Run} from "./types.js" */
/** @import {Theme} from "./theme.js" */
import { make, set } from "./dom.js";
import { frameAt, rowOf } from "./marks.js";

/** What each byte stands for, from −1 to 1, as `as_bytes` in boundary.py packs it. */
const UNPACKED = Float32Array.from({ length: 255 }, (_, byte) => (byte / 127 - 1) * Math.abs(byte / 127 - 1));
const FINEST = 4; // the most points that are drawn from one point of a grid to the next

/** @param {Item} item */
export const isPainted = ({ mark }) => mark.span === "shading" || mark.span === "links";

/** A sweep may have a picture of its last frame alone. @param {Run} run */
export function picturesEndOnly(run) {
  if (!run.batch.columns.shades) return false;
  const { row, width } = rowOf(run, "shades");
  return row.length === width && run.batch.frames[run.stop] > 1;
}

/** A column's numbers at the step on show, gliding from one frame to the next as a ball does.
 * @param {Item} item @param {string} name */
function numbersOf({ run: chosen, step }, name) {
  const run = step < Infinity && picturesEndOnly(chosen) ? { ...chosen, batch: chosen.runner.own, stop: 0 } : chosen;
  const [{ row, width }, { frame, glide }] = [rowOf(run, name), frameAt(run, step)];
  const [here, next] = [frame, frame + 1].map((each) => Math.min(each, row.length / width - 1) * width);
  const at = /** @param {number} i */ (i) => (row instanceof Uint8Array ? UNPACKED[row[i]] : row[i]);
  const numbers = new Float32Array(width);
  for (let i = 0; i < width; i++) numbers[i] = at(here + i) + glide * (at(next + i) - at(here + i));
  return numbers;
}

/** Each row with more points, on a smooth curve through the given ones. The result is turned on its side.
 * @param {Float32Array} grid @param {number} across @param {number} times */
function refined(grid, across, times) {
  const [rows, count] = [grid.length / across, (across - 1) * times + 1];
  const fine = new Float32Array(rows * count);
  for (let row = 0; row < rows; row++) {
    for (let k = 0; k < count; k++) {
      const i = Math.min(Math.floor(k / times), across - 2);
      const [t, at] = [k / times - i, row * across + i];
      const b = grid[at];
      const c = grid[at + 1];
      const a = i > 0 ? grid[at - 1] : 2 * b - c;
      const d = i < across - 2 ? grid[at + 2] : 2 * c - b;
      fine[k * rows + row] = b + (t / 2) * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a)));
    }
  }
  return fine;
}

/** The line between the grid's negative numbers and the rest, as short strokes.
 * @param {Float32Array} grid @param {number} side @param {(i: number, j: number) => [number, number]} toPixel */
function outline(grid, side, toPixel) {
  const path = new Path2D();
  for (let j = 0; j < side - 1; j++) {
    for (let i = 0, at = j * side; i < side - 1; i++, at++) {
      const below = grid[at] < 0;
      if (grid[at + 1] < 0 === below && grid[at + side] < 0 === below && grid[at + side + 1] < 0 === below) continue;
      const [a, b, c, d] = [grid[at], grid[at + 1], grid[at + side], grid[at + side + 1]];
      const ends = [
        a < 0 !== b < 0 && toPixel(i + a / (a - b), j),
        b < 0 !== d < 0 && toPixel(i + 1, j + b / (b - d)),
        c < 0 !== d < 0 && toPixel(i + c / (c - d), j + 1),
        a < 0 !== c < 0 && toPixel(i, j + a / (a - c)),
      ].filter((end) => end !== false);
      for (const [k, end] of ends.entries()) path[k % 2 ? "lineTo" : "moveTo"](...end);
    }
  }
  return path;
}

export class Painter {
  tile = make("canvas");

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.canvas = canvas;
  }

  /** @param {Item[]} items @param {number[]} size @param {((value: number) => number)[]} scales @param {Theme} theme */
  paint(items, size, scales, theme) {
    const { canvas } = this;
    const sharpness = Math.min(devicePixelRatio, 2);
    const [width, height] = size.map((side) => Math.round(side * sharpness));
    set(canvas, { width, height, style: `left:0;top:0;width:${size[0]}px;height:${size[1]}px;image-rendering:auto` });
    const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    pen.setTransform(sharpness, 0, 0, sharpness, 0, 0);
    pen.clearRect(0, 0, size[0] + 1, size[1] + 1);
    pen.lineCap = "round";
    for (const item of items) {
      const edges = (item.mark.box ?? []).map((edge, i) => scales[i % 4 < 2 ? 0 : 1](edge));
      const boxes = Array.from({ length: edges.length / 4 }, (_, i) => edges.slice(4 * i, 4 * i + 4));
      if (item.mark.span === "links") this.links(pen, item, boxes, theme);
      else this.shading(pen, item, boxes, theme);
    }
  }

  /** @param {CanvasRenderingContext2D} pen @param {Item} item @param {number[][]} boxes @param {Theme} theme */
  links(pen, item, boxes, theme) {
    const { x, palette = [], width = 1 } = item.mark;
    const strengths = numbersOf(item, String(x));
    for (const [i, [x0, x1, y0, y1]] of boxes.entries()) {
      const share = Math.abs(strengths[i]);
      pen.strokeStyle = theme.colour(share ? palette[Number(strengths[i] > 0)] : "ghost");
      Object.assign(pen, { lineWidth: (0.6 + share * width) * theme.zoom, globalAlpha: 0.3 + 0.6 * share });
      pen.beginPath();
      pen.moveTo(x0, y0);
      pen.lineTo(x1, y1);
      pen.stroke();
    }
    pen.globalAlpha = 1;
  }

  /** @param {CanvasRenderingContext2D} pen @param {Item} item @param {number[][]} boxes @param {Theme} theme */
  shading(pen, item, boxes, theme) {
    const { mark } = item;
    const shades = numbersOf(item, String(mark.x));
    const contrast = mark.y === "1" ? 1 : numbersOf(item, String(mark.y))[0];
    const count = shades.length / boxes.length;
    const coarse = Math.round(Math.sqrt(count));
    const colours = (mark.palette ?? []).map((name) => (theme.colour(name).match(/[\d.]+/g) ?? []).map(Number));
    const ramp = (mark.ramp ?? []).map((depth) => 255 * depth * (mark.opacity ?? 0.4));
    for (const [k, [left, right, bottom, top]] of boxes.entries()) {
      const times = Math.max(1, Math.min(FINEST, Math.round((right - left) / coarse / 2)));
      const side = (coarse - 1) * times + 1;
      const grid = refined(refined(shades.subarray(k * count, (k + 1) * count), coarse, times), coarse, times);
      this.colourTile(grid, side, colours, ramp, (ramp.length - 1) * contrast);
      const [width, height] = [right - left, bottom - top];
      pen.clearRect(left, top, width, height);
      pen.drawImage(this.tile, 0.5, 0.5, side - 1, side - 1, left, top, width, height);
      Object.assign(pen, { strokeStyle: theme.colour("contour"), lineWidth: 1 });
      pen.strokeRect(left, top, width, height);
      if (!mark.width) continue;
      Object.assign(pen, { strokeStyle: theme.colour("ink"), lineWidth: mark.width * theme.zoom });
      pen.stroke(outline(grid, side, (i, j) => [left + (i * width) / (side - 1), bottom - (j * height) / (side - 1)]));
    }
  }

  /** @param {Float32Array} grid @param {number} side @param {number[][]} colours for negative and positive numbers
   * @param {number[]} ramp opacities @param {number} stride places along the ramp for each unit of the grid */
  colourTile(grid, side, colours, ramp, stride) {
    set(this.tile, { width: side, height: side });
    const image = new ImageData(side, side);
    const { data } = image;
    for (let j = side - 1, at = 0; j >= 0; j--) {
      for (let i = 0; i < side; i++) {
        const value = grid[j * side + i];
        const colour = colours[value < 0 ? 0 : 1];
        data[at++] = colour[0];
        data[at++] = colour[1];
        data[at++] = colour[2];
        data[at++] = ramp[Math.min(Math.round(Math.abs(value) * stride), ramp.length - 1)];
      }
    }
    this.tile.getContext("2d").putImageData(image, 0, 0);
  }
}
