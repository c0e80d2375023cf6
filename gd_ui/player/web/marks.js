/** Looks up the points of a mark in a run. Python has computed them all; this only picks and places them. */
/** @import {Item, Mark, Place, Take} from "./types.js" */

/** A column holds one row for all stops where they are the same. @param {Take} take @param {string} name */
export function rowOf({ reel, stop }, name) {
  const { rows, width } = reel.columns[name];
  return { row: rows[Math.min(stop, rows.length - 1)], width };
}

/** The step number of each frame. A long run keeps only some of its steps.
 * @param {Take} take @returns {number[]} */
export function stepsOf(take) {
  return Array.prototype.slice.call(rowOf(take, "step").row, 0, take.reel.frames[take.stop]);
}

/** The last frame at or before a step, and how far the ball has glided toward the next one.
 * @param {Take} take @param {number} step */
export function frameAt(take, step) {
  const steps = stepsOf(take);
  const frame = Math.max(
    0,
    steps.findLastIndex((each) => each <= step),
  );
  const glide = frame + 1 < steps.length ? (step - steps[frame]) / (steps[frame + 1] - steps[frame]) : 0;
  return { frame, glide, last: steps.length - 1 };
}

/** A column may hold one frame for all frames, or one number for all balls.
 * @param {Take} take @param {string} name @returns {(frame: number, ball: number) => number} */
function reader(take, name) {
  if (name === "1") return () => 1;
  const { row, width } = rowOf(take, name);
  return (frame, ball) => row[Math.min(frame, row.length / width - 1) * width + Math.min(ball, width - 1)];
}

/**
 * One coordinate of a mark's points. NaN separates one ball's line from the next.
 * @param {Mark} mark @param {Place} place @param {Take} take @param {number} step @returns {number[]}
 */
export function coordinates(mark, place, take, step) {
  const { frame, glide, last } = frameAt(take, mark.span === "path" ? Infinity : step);
  if (typeof place !== "string") {
    // A fixed shape, such as an arrow, shifted and stretched by the frame's numbers.
    const terms = Object.entries(place).map(([name, shape]) => ({ by: reader(take, name)(frame, 0), shape }));
    return Array.from(terms[0].shape, (_, i) => terms.reduce((sum, { by, shape }) => sum + by * shape[i], 0));
  }
  const at = reader(take, place);
  const group = mark.group === undefined ? null : reader(take, "group");
  const count = Math.max(...[mark.x, mark.y].map((name) => take.reel.columns[String(name)].width));
  const points = [];
  for (let ball = 0; ball < count; ball++) {
    if (group && group(0, ball) !== mark.group) continue;
    const here = at(frame, ball);
    const gliding = glide > 0 && frame < last ? here + glide * (at(frame + 1, ball) - here) : here;
    if (mark.span === "now") points.push(here);
    else if (mark.span === "ball") points.push(gliding);
    else {
      for (let k = 0; k <= frame; k++) points.push(at(k, ball));
      if (mark.width && glide > 0) points.push(gliding);
      points.push(NaN);
    }
  }
  return points;
}

/** @param {Mark} mark @param {Take} take */
export function styleOf(mark, { runner, reel, stop }) {
  const card = reel.cards[stop];
  return {
    colour: mark.colour ?? (runner.colour || card.tone),
    dash: mark.dash ?? runner.dash,
    label: (mark.label ?? "").replace("{verdict}", card.title),
  };
}

/** The rows of a map of cells, each cell an index into the mark's palette.
 * @param {Mark} mark @param {Take} take */
export function cellsOf(mark, take) {
  const { row, width } = rowOf(take, String(mark.x));
  return { cells: row, width, height: row.length / width };
}

/** @param {Mark[]} marks @param {Record<string, Take>} takes @param {number} step @param {boolean} hidden
 * @returns {Item[]} */
export function itemsOf(marks, takes, step, hidden) {
  return marks.flatMap((mark) => {
    const take = takes[mark.runner];
    const underItsTrail = mark.span === "path" && step === Infinity;
    if (underItsTrail || (hidden && mark.spoiler)) return [];
    if (!hidden) return [{ mark, take, step }];
    // A colour, a shape or a label can give the outcome away.
    const plain =
      mark.group === undefined
        ? { colour: mark.colour ?? (take.runner.colour || "ink") }
        : { colour: "ink", symbol: "circle" };
    return [{ mark: { ...mark, ...plain, label: mark.label?.replace(": {verdict}", "") }, take, step }];
  });
}

/** The trails of pinned runs, in grey. Only one against the step means anything beside a run on another loss.
 * @param {Mark[]} marks @param {?Record<string, Take>} pinned @param {Record<string, Take>} takes @returns {Item[]} */
export function ghostsOf(marks, pinned, takes) {
  return marks.flatMap((mark) => {
    const take = pinned?.[mark.runner];
    if (!take || mark.span !== "trail" || !mark.width) return [];
    if (mark.x !== "step" && take.runner.ground !== takes[mark.runner].runner.ground) return [];
    if (![mark.x, mark.y, mark.z].every((name) => !name || String(name) in take.reel.columns)) return [];
    return [{ mark: { ...mark, colour: "ghost", dash: "dash", label: "" }, take, step: Infinity }];
  });
}
