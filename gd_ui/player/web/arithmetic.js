/** The step about to be taken, written out with its parts named. At the end of a run it is the first step. */
/** @import {Run} from "./types.js" */
import { fill, make, say, set, Views, written } from "./dom.js";
import { colourOf, frameAt, rowOf, stepsOf } from "./marks.js";

const PARTS = ["name", "sign", "position", "sign", "rate", "sign", "slope", "sign", "result"];
const PER_VARIABLE = 5; // position, rate, slope, result, and whether a tiny number is shown as 0

/** @param {string} tag */
const row = (tag) => make("tr", {}, ...PARTS.map((part) => make(tag, { class: `dl-${part}-part` })));

/** x₃, or x₁⁽³⁾ for a symbol that has a subscript already. @param {string} symbol @param {number} step */
function indexed(symbol, step) {
  /** @param {string} digits */
  const spelt = (digits) => String(step).replace(/\d/g, (digit) => digits[Number(digit)]);
  return /[₀-₉]/.test(symbol) ? `${symbol}⁽${spelt("⁰¹²³⁴⁵⁶⁷⁸⁹")}⁾` : symbol + spelt("₀₁₂₃₄₅₆₇₈₉");
}

export class Arithmetic {
  head = row("th");
  lines = new Views(make("tbody"), () => ({ node: row("td") }));
  title = make("span");
  node = make(
    "div",
    { class: "dl-arithmetic" },
    this.title,
    make("table", {}, make("thead", {}, this.head), this.lines.parent),
  );

  /** @param {Run} run @param {number} playhead @param {Record<string, string>} words @param {boolean} hidden */
  draw(run, playhead, words, hidden) {
    const { frame, last } = frameAt(run, playhead);
    const { row, width } = run.batch.columns.arithmetic ? rowOf(run, "arithmetic") : { row: [], width: 1 };
    const shown = frame === last ? 0 : frame;
    const known = last > 0 && (shown + 1) * width <= row.length; // a long sweep carries its first step alone
    set(this.node, { "data-empty": !known, style: `--dl-position:var(--dl-${hidden ? "ink" : colourOf(run)})` });
    if (!known) return;
    const numbers = Array.prototype.slice.call(row, shown * width, (shown + 1) * width);
    const step = stepsOf(run)[shown] + 1;
    const title = fill(step === 1 ? words.firstStep : words.nextStep, { step });
    say(this.title, [run.runner.name, title, numbers[width - 1] && words.undone].filter(Boolean).join(" · "));
    const names = { ...words, slope: run.batch.steered ? words.direction : words.slope };
    for (const [i, part] of PARTS.entries()) say(this.head.children[i], Object(names)[part] ?? "");
    for (const [i, [{ node }, symbol]] of this.lines.pair(run.batch.symbols, (_, i) => String(i)).entries()) {
      const own = numbers.slice(PER_VARIABLE * i, PER_VARIABLE * (i + 1));
      const [position, rate, slope, result] = own.map((number) => written(number));
      const factor = slope.startsWith("−") ? `(${slope})` : slope;
      const sum = hidden && playhead === 0 ? "?" : result;
      const cells = [indexed(symbol, step), own[4] ? " ≈ " : " = ", position, " − ", rate, " × ", factor, " = ", sum];
      for (const [k, text] of cells.entries()) say(node.children[k], text);
    }
  }
}
