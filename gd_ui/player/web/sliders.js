/** The sliders with their key, the dial's slider, and the switches. */
/** @import {Dial, Slider, Switch} from "./types.js" */
/** @import {Player} from "./player.js" */
import { fill, make, say, set } from "./dom.js";

/** @param {string[]} stops @param {number} value */
export const nearest = (stops, value) =>
  stops.reduce((best, stop) => (Math.abs(Number(stop) - value) < Math.abs(Number(best) - value) ? stop : best));

/** What the colours on the sliders mean. @param {Slider[]} sliders @param {Record<string, string>} words */
export function keyOf(sliders, words) {
  const tones = ["slow", "converged", "oscillating", "diverged", "grey"].filter((tone) =>
    sliders.some(({ tones }) => tones.includes(tone)),
  );
  return tones.map((tone) => make("span", { style: `--tone:var(--dl-${tone})` }, words[tone]));
}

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
      player.preview(chosen());
    };
    this.range.onchange = () => player.commit(chosen());
    // A thumb brought back to where it began fires no change.
    this.range.onpointerup = () => player.edits.pending.has(this.slider.setting) && player.commit({});
    const ask = () => {
      if (this.slider.waiting) player.edits.want(this.slider.setting);
    };
    this.node.onpointerenter = this.range.onpointerdown = this.range.onfocus = ask;
    this.box.oninput = () => (this.typing = true);
    this.box.onblur = () => {
      this.typing = false;
      player.redraw();
    };
    this.box.onchange = () => {
      this.typing = false;
      const [{ setting, stops }, typed] = [this.slider, this.box.value.trim()];
      // With no server to run another value, the nearest stop must do.
      if (player.edits.post) player.commit({ [setting]: typed });
      else player.commit(Number.isFinite(Number(typed || NaN)) ? { [setting]: nearest(stops, Number(typed)) } : {});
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
    set(this.box, { "aria-label": fill(this.player.scene.words.exact, { name: label }) });
    set(this.node, {
      "data-setting": slider.setting,
      "data-ticks": ticks.length > 0 || slider.setting.startsWith("rate"),
    });
    this.range.disabled = this.box.disabled = !this.player.edits.post && !Object.keys(slider.sweeps).length;
  }

  draw() {
    const { setting, stops } = this.slider;
    const { edits, scene } = this.player;
    const value = edits.value(setting, this.slider.value);
    const rejected = edits.pending.has(setting) ? undefined : scene.rejected?.[setting];
    const stop = stops.indexOf(value);
    if (stop >= 0 && stop !== Number(this.range.value)) this.range.value = stop;
    if (!this.typing && this.box.value !== (rejected ?? value)) this.box.value = rejected ?? value;
    set(this.box, { "aria-invalid": rejected !== undefined });
    set(this.range, { "aria-valuetext": value });
  }
}

/** Turns the dial without a pointer. Its last stops have names, and a button each. */
export class DialView {
  label = make("span");
  range = make("input", { type: "range", min: 0, step: 1, class: "dl-scrub" });
  named = make("span");
  node = make("div", { class: "dl-dial" }, this.label, this.range, this.named);

  /** @param {Player} player */
  constructor(player) {
    this.player = player;
    this.range.oninput = () => player.turn(Number(this.range.value));
  }

  /** @param {Dial} dial */
  show({ label, stops, named }) {
    say(this.label, label);
    set(this.range, { max: stops.length - 1, "aria-label": label });
    if (this.named.textContent === named.join("")) return;
    const buttons = named.map((name) => make("button", { type: "button" }, name));
    for (const [i, button] of buttons.entries()) button.onclick = () => this.player.turn(stops.length + i);
    this.named.replaceChildren(...buttons);
  }

  /** @param {Dial} dial @param {number} stop */
  draw({ stops, named }, stop) {
    if (stop < stops.length && stop !== Number(this.range.value)) this.range.value = stop;
    set(this.range, { "aria-valuetext": [...stops, ...named][stop] });
    for (const [i, button] of [...this.named.children].entries())
      set(button, { "aria-pressed": stop === stops.length + i });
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
