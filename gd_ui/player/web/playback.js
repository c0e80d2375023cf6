/** The playhead that all charts share, with its buttons and keys. */
import { fill, icon, make, say, set } from "./dom.js";

const ICONS = {
  back: "M4 3h2v10H4zM13 3v10L6 8z",
  play: "M5 2.5v11l9-5.5z",
  pause: "M3 2h4v12H3zM9 2h4v12H9z",
  forward: "M10 3h2v10h-2zM3 3v10l7-5z",
};

/** @param {keyof typeof ICONS} name */
const button = (name) => make("button", { type: "button", class: `dl-icon dl-${name}` }, icon(ICONS[name]));

export class Playback {
  back = button("back");
  toggle = button("play");
  forward = button("forward");
  scrub = make("input", { type: "range", min: 0, step: 1, class: "dl-scrub" });
  counter = make("span", { class: "dl-counter" });
  node = make("div", { class: "dl-playback" }, this.back, this.toggle, this.forward, this.scrub, this.counter);
  /** The step on show. Infinity stands for the end of whichever run is chosen. */
  step = Infinity;
  /** The step numbers of the longest run's frames. */
  steps = [0];
  playing = false;
  speed = 1;
  drawnAt = 0;

  /** @param {() => void} redraw */
  constructor(redraw) {
    this.redraw = redraw;
    this.back.onclick = () => this.nudge(-1);
    this.forward.onclick = () => this.nudge(1);
    this.toggle.onclick = () => this.playOrPause();
    this.scrub.oninput = () => this.seek(Number(this.scrub.value));
  }

  /** The playhead, counted in frames and parts of a frame. */
  get position() {
    const { steps, step } = this;
    const frame = steps.findLastIndex((each) => each <= step);
    return frame + (frame + 1 < steps.length ? (step - steps[frame]) / (steps[frame + 1] - steps[frame]) : 0);
  }

  /** @param {number} position */
  seek(position, playing = false) {
    const frame = Math.max(0, Math.floor(position));
    const [here, next] = [this.steps[frame], this.steps[frame + 1]];
    this.step = next === undefined ? Infinity : here + Math.max(0, position - frame) * (next - here);
    this.playing = playing && next !== undefined;
    this.redraw();
  }

  /** @param {number} frames */
  nudge(frames) {
    this.seek((frames > 0 ? Math.floor : Math.ceil)(this.position) + frames);
  }

  playOrPause() {
    if (this.playing) this.seek(Math.floor(this.position));
    else this.play(this.step >= (this.steps.at(-1) ?? 0) ? 0 : this.step);
  }

  play(step = 0) {
    Object.assign(this, { step, playing: true, drawnAt: performance.now() });
    this.redraw();
  }

  /** Move on by the time since the last picture. A whole run takes about five seconds. @param {number} now */
  advance(now) {
    if (!this.playing) return;
    const framesPerSecond = Math.max(2.5, this.steps.length / 5) * this.speed;
    this.seek(this.position + (Math.max(0, Math.min(now - this.drawnAt, 100)) / 1000) * framesPerSecond, true);
    this.drawnAt = now;
  }

  /** Keys that a focused field, button or slider has a use for are left to it.
   * @param {KeyboardEvent} event @param {boolean} presenting then a clicker's page keys step the run */
  press(event, presenting) {
    const target = /** @type {Element} */ (event.target);
    /** @param {string} roles */
    const inside = (roles) =>
      target.closest(
        `textarea, select, canvas, [role=dialog], [role=option], input:not([type=range], [type=checkbox]), ${roles}`,
      );
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const frames = { ArrowLeft: -1, ArrowRight: 1, PageUp: -1, PageDown: 1 }[event.key];
    const clicker = event.key.startsWith("Page");
    if (event.key === " " && !inside("button, summary, [type=checkbox]")) this.playOrPause();
    else if (frames && clicker && presenting) this.nudge(frames);
    else if (frames && !clicker && !inside("[type=range], [role=slider], [role=radiogroup], [role=tab]"))
      this.nudge(frames);
    else return;
    event.preventDefault();
  }

  /** @param {Record<string, string>} words @param {boolean} hidden the length of a run can give its end away */
  draw(words, hidden) {
    const frame = Math.floor(this.position);
    const counted = fill(words.counter, { step: this.steps[frame], steps: hidden ? "?" : String(this.steps.at(-1)) });
    const state = this.playing ? "pause" : "play";
    for (const [node, label] of [
      [this.back, words.back],
      [this.forward, words.forward],
      [this.toggle, words[state]],
    ]) {
      set(node, { "aria-label": label, title: label });
    }
    set(this.toggle.querySelector("path"), { d: ICONS[state] });
    set(this.scrub, { max: this.steps.length - 1, "aria-label": words.scrub, "aria-valuetext": counted });
    set(this.scrub, { style: `--played:${(100 * frame) / (this.steps.length - 1 || 1)}%` });
    if (Number(this.scrub.value) !== frame) this.scrub.value = frame;
    say(this.counter, counted);
  }
}
