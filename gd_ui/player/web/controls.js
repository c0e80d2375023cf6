/** The slider, the verdict card and the line of arithmetic. */
/** @import {Slider, Switch, Take} from "./types.js" */
/** @import {Player} from "./player.js" */
import { make, say, set } from "./dom.js";
import { frameAt, rowOf, stepsOf } from "./marks.js";
import { dashArray } from "./overlay.js";

export class SliderView {
  label = make("span");
  box = make("input", { type: "text", class: "dl-box", autocomplete: "off", spellcheck: "false" });
  range = make("input", { type: "range", min: 0, step: 1 });
  track = make("div", { class: "dl-track" });
  ticks = make("div", { class: "dl-ticks" });
  node = make(
    "div",
    { class: "dl-slider" },
    make("div", { class: "dl-name" }, this.label, this.box),
    make("div", { class: "dl-rail" }, this.track, this.range, this.ticks),
  );
  slider = /** @type {Slider} */ ({});
  typing = false;

  /** @param {Player} player */
  constructor(player) {
    this.player = player;
    const chosen = () => ({ [this.slider.setting]: this.slider.stops[this.range.value] });
    this.range.oninput = () => {
      this.typing = false;
      player.touched = this.slider.runners;
      player.preview(chosen());
    };
    this.range.onchange = () => player.commit(chosen());
    // A thumb brought back to where it began fires no change.
    this.range.onpointerup = () => player.edits.pending.has(this.slider.setting) && player.commit({});
    this.box.oninput = () => (this.typing = true);
    this.box.onblur = () => {
      this.typing = false;
      player.redraw();
    };
    this.box.onchange = () => {
      this.typing = false;
      player.commit({ [this.slider.setting]: this.box.value.trim() });
    };
  }

  /** @param {Slider} slider */
  show(slider) {
    this.slider = slider;
    const { stops, tones, ticks, label } = slider;
    /** @param {number} stop */
    const percent = (stop) => `${(100 * stop) / (stops.length - 1)}%`;
    const bands = tones.map((tone, stop) => `var(--dl-${tone}) ${percent(stop - 0.5)} ${percent(stop + 0.5)}`);
    set(this.track, { style: bands.length ? `--bands:linear-gradient(to right,${bands})` : "" });
    this.ticks.replaceChildren(
      ...ticks.map(({ at, label }) =>
        make("span", { style: `left:${percent(at)};--at:${percent(at)}` }, make("i", {}, label)),
      ),
    );
    say(this.label, label);
    set(this.range, { max: stops.length - 1, "aria-label": label });
    set(this.box, { "aria-label": this.player.scene.words.exact.replace("{name}", label) });
  }

  draw() {
    const { setting, stops } = this.slider;
    const { edits, scene } = this.player;
    const value = edits.value(setting, this.slider.value);
    const rejected = edits.pending.has(setting) ? undefined : scene.rejected[setting];
    const stop = stops.indexOf(value);
    if (stop >= 0 && stop !== Number(this.range.value)) this.range.value = stop;
    if (!this.typing && this.box.value !== (rejected ?? value)) this.box.value = rejected ?? value;
    set(this.box, { "aria-invalid": rejected !== undefined });
    set(this.range, { "aria-valuetext": value });
  }
}

export class SwitchView {
  input = make("input", { type: "checkbox", role: "switch" });
  label = make("span");
  node = make("label", {}, this.input, this.label);

  /** @param {Player} player */
  constructor(player) {
    this.player = player;
  }

  /** @param {Switch} each */
  draw({ setting, label, on }) {
    say(this.label, label);
    this.input.checked = this.player.edits.isOn(setting, on);
    this.input.onclick = () => this.player.commit({ [setting]: this.input.checked ? "1" : "0" });
  }
}

export class CardView {
  sample = make("path", { d: "M2,5H34", "stroke-width": 2.5 });
  name = make("button", { type: "button", class: "dl-runner" });
  title = make("strong");
  text = make("span", { class: "dl-evidence" });
  advice = make("span", { class: "dl-advice" });
  remedy = make("button", { type: "button", class: "dl-remedy" });
  node = make(
    "div",
    { class: "dl-card" },
    make("svg", { width: 36, height: 10, "aria-hidden": "true" }, this.sample),
    this.name,
    make("p", {}, this.title, " ", this.text, " ", this.advice, " ", this.remedy),
  );

  /** @param {Player} player */
  constructor(player) {
    this.player = player;
  }

  /** @param {Take} take @param {boolean} focused @param {number} rank */
  draw({ runner, reel, stop, stale }, focused, rank) {
    const card = reel.cards[stop];
    const remedy = reel === runner.reel && !stale && this.player.edits.post ? runner.remedy : null;
    const style = `--tone:var(--dl-${card.tone});--own:var(--dl-${runner.colour || card.tone});order:${rank}`;
    set(this.node, { style, "data-tone": card.tone, "data-named": Boolean(runner.name) });
    set(this.sample, { "stroke-dasharray": dashArray(runner.dash, 2.5) });
    set(this.name, { "aria-pressed": focused && Boolean(runner.choose) });
    say(this.title, card.title);
    say(this.text, card.text);
    say(this.advice, remedy?.alone ? "" : card.advice);
    say(this.name, runner.name);
    say(this.remedy, remedy?.label ?? "");
    this.name.toggleAttribute("disabled", !runner.choose || !this.player.edits.post);
    this.name.onclick = () => runner.choose && this.player.commit(runner.choose);
    this.remedy.toggleAttribute("hidden", !remedy);
    this.remedy.onclick = () => remedy && this.player.commit(remedy.changes);
  }
}

/** Python has rounded the number; this only writes it out. @param {number} number */
function written(number) {
  const clean = Number(number.toPrecision(15));
  const extreme = clean !== 0 && (Math.abs(clean) < 1e-4 || Math.abs(clean) >= 1e9);
  return (extreme ? clean.toExponential() : String(clean)).replace("e+", "e").replaceAll("-", "−");
}

/** The step that led to the ball, one line for each variable.
 * @param {Take} take @param {number} step @param {Record<string, string>} words */
export function arithmetic(take, step, words) {
  const { frame, last } = frameAt(take, step);
  if (!take.reel.columns.arithmetic) return "";
  const { row, width } = rowOf(take, "arithmetic");
  const lastOnly = row.length === width; // a long sweep carries its last step alone
  if (lastOnly && frame !== last) return "";
  const numbers = Array.prototype.slice.call(row, lastOnly ? 0 : frame * width);
  const k = [...String(stepsOf(take)[frame])];
  const lines = take.reel.symbols.map((symbol, i) => {
    const [before, rate, direction, after] = numbers.slice(4 * i, 4 * i + 4).map(written);
    const name = /[₀-₉]/.test(symbol)
      ? `${symbol}⁽${k.map((digit) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[+digit]).join("")}⁾`
      : symbol + k.map((digit) => "₀₁₂₃₄₅₆₇₈₉"[+digit]).join("");
    if (frame === 0) return `${name} = ${before}`;
    return `${name} = ${before} − ${rate} × ${direction.startsWith("−") ? `(${direction})` : direction} = ${after}`;
  });
  const notes = [numbers[width - 1] && words.undone, frame && take.reel.steered && words.steered].filter(Boolean);
  return [take.runner.name && `${take.runner.name}:`, lines.join("\n"), ...notes].filter(Boolean).join("  ");
}
