/** Looks up the points of a mark in a run. Python has computed them all; this only picks and places them. */
/** @import {Item, Mark, Place, Run, View} from "./types.js" */

import { fill, written } from "./dom.js";

/** A column holds one row for all stops where they are the same. @param {Run} run @param {string} name */
export function rowOf({ batch, stop }, name) {
  const { rows, width } = batch.columns[name];
  return { row: rows[Math.min(stop, rows.length - 1)], width };
}

/** The step number of each frame. A long run keeps only some of its steps.
 * @param {Run} run @returns {number[]} */
export function stepsOf(run) {
  return Array.prototype.slice.call(rowOf(run, "step").row, 0, run.batch.frames[run.stop]);
}

/** The last frame at or before a step, and how far the ball has glided toward the next one.
 * @param {Run} run @param {number} step */
export function frameAt(run, step) {
  const steps = stepsOf(run);
  const frame = Math.max(
    0,
    steps.findLastIndex((each) => each <= step),
  );
  const glide = frame + 1 < steps.length ? (step - steps[frame]) / (steps[frame + 1] - steps[frame]) : 0;
  return { frame, glide, last: steps.length - 1 };
}

/** A column may hold one frame for all frames, or one number for all balls.
 * @param {Run} run @param {string} name @returns {(frame: number, ball: number) => number} */
function reader(run, name) {
  if (name === "1") return () => 1;
  const { row, width } = rowOf(run, name);
  return (frame, ball) => row[Math.min(frame, row.length / width - 1) * width + Math.min(ball, width - 1)];
}

/**
 * One coordinate of a mark's points. NaN separates one ball's line from the next.
 * @param {Item} item @param {Place} place @returns {number[]}
 */
export function coordinates({ mark, run, step, dial }, place) {
  const { frame, glide, last } = frameAt(run, mark.span === "path" ? Infinity : step);
  if (typeof place !== "string") {
    // A fixed shape, such as an arrow, shifted and stretched by the frame's numbers.
    const terms = Object.entries(place).map(([name, shape]) => ({ by: reader(run, name)(frame, 0), shape }));
    const all = Array.from(terms[0].shape, (_, i) => terms.reduce((sum, { by, shape }) => sum + by * shape[i], 0));
    if (mark.span !== "dial" || !dial) return all;
    const count = all.length / dial.stops;
    return all.slice(dial.stop * count, (dial.stop + 1) * count);
  }
  const [at, along] = [reader(run, place), reader(run, String(mark.x))];
  const group = mark.group === undefined ? null : reader(run, "group");
  const count = Math.max(...[mark.x, mark.y].map((name) => run.batch.columns[String(name)].width));
  const points = [];
  for (let ball = 0; ball < count; ball++) {
    if (group && group(0, ball) !== mark.group) continue;
    const here = at(frame, ball);
    const gliding = glide > 0 && frame < last ? here + glide * (at(frame + 1, ball) - here) : here;
    if (mark.span === "curve") points.push(along(0, ball) <= step ? here : NaN);
    else if (mark.span === "now") points.push(here);
    else if (mark.span === "ball") points.push(gliding);
    else {
      for (let k = 0; k <= frame; k++) points.push(at(k, ball));
      if (mark.width && glide > 0) points.push(gliding);
      points.push(NaN);
    }
  }
  return points;
}

/** @param {Run} run */
export const cardOf = ({ batch, stop }) => batch.cards[stop];

/** @param {Run} run */
export const colourOf = (run) => run.runner.colour || cardOf(run).tone;

/** @param {Item} item */
export function styleOf(item) {
  const { mark, run } = item;
  const value = mark.value ? written(coordinates(item, mark.value)[0], 4) : "";
  return {
    colour: mark.colour ?? colourOf(run),
    dash: mark.dash ?? run.runner.dash,
    label: fill(mark.label ?? "", { verdict: cardOf(run).title, value }),
  };
}

/** The rows of a map of cells, each cell an index into the mark's palette.
 * @param {Mark} mark @param {Run} run */
export function cellsOf(mark, run) {
  const { row, width } = rowOf(run, String(mark.x));
  return { cells: row, width, height: row.length / width };
}

/** What to draw of a panel's marks, from back to front. @param {Mark[]} marks @param {View} view @returns {Item[]} */
export function itemsOf(marks, view) {
  const { runs, step, hidden, pointed, dial } = view;
  const items = marks.flatMap((mark) => {
    const underItsTrail = mark.span === "path" && step === Infinity;
    if (underItsTrail || (hidden && mark.spoiler)) return [];
    const run = runs[mark.runner];
    if (mark.detail && run.batch !== run.runner.own) return [];
    return [{ mark: hidden ? disguised(mark, run) : mark, run, step, dial }];
  });
  const behind = items.filter(({ mark }) => pointed && mark.runner !== pointed && !mark.handle && !mark.filled);
  return [
    ...pinnedTrails(marks, view),
    ...behind.map((item) => ({ ...item, mark: { ...item.mark, opacity: 0.2 * (item.mark.opacity ?? 1) } })),
    ...items.filter((item) => !behind.includes(item)),
  ];
}

/** A colour, a shape or a label can give the outcome away. @param {Mark} mark @param {Run} run @returns {Mark} */
function disguised(mark, { runner }) {
  const plain =
    mark.group === undefined
      ? { colour: mark.colour ?? (runner.colour || "ink") }
      : { colour: "ink", symbol: "circle" };
  return { ...mark, ...plain, label: mark.label?.replace(": {verdict}", "") };
}

/** In grey. Beside a run on another loss, only a trail against the step means anything.
 * @param {Mark[]} marks @param {View} view @returns {Item[]} */
function pinnedTrails(marks, { pinned, runs, step, hidden }) {
  return marks.flatMap((mark) => {
    const run = pinned?.[mark.runner];
    if (!run || !["trail", "curve"].includes(mark.span) || !mark.width) return [];
    const againstStep = mark.x === "step" || mark.span === "curve";
    if (!againstStep && run.runner.ground !== runs[mark.runner].runner.ground) return [];
    if (![mark.x, mark.y, mark.z].every((name) => !name || String(name) in run.batch.columns)) return [];
    return [{ mark: { ...mark, colour: "ghost", dash: "dash", label: "" }, run, step: hidden ? step : Infinity }];
  });
}
