/** A screen's figure: the player, the buttons that choose its view, and the link to its lesson. */
/** @import {Answer, Outline, View} from "./types.js" */
import { button, element, filled, link } from "./elements.js";
import { inApp } from "./places.js";

const PAUSE = 300; // ms that a key must rest before its stop counts as an answer

export class Figure {
  stage = element("div", "dl-stage");
  shown = 0;
  held = false;
  hidden = false;
  timer = 0;
  /** @type {any} */
  player = null;
  listening = new AbortController();

  /** @param {View[]} views @param {Outline} outline @param {{Player: any, plotly: Promise<unknown>}} tools
   * @param {() => void} onrest called when the student has changed the figure, and let go */
  constructor(views, outline, tools, onrest) {
    this.views = views;
    this.outline = outline;
    this.tools = tools;
    this.onrest = onrest;
    this.buttons = views.length < 2 ? [] : views.map(({ label }, i) => button("", () => this.choose(i), label));
    this.lesson = link("dl-lesson", "", outline.words.lesson);
    const choices = this.buttons.length ? [element("div", "dl-views", ...this.buttons)] : [];
    this.node = element("div", "dl-figure", ...choices, this.stage, ...(outline.app ? [this.lesson] : []));
    // A stop that the hand only passes through is no answer.
    this.stage.addEventListener("pointerdown", () => (this.held = true), true);
    for (const end of ["pointerup", "pointercancel"]) {
      addEventListener(end, () => this.held && this.letGo(), { signal: this.listening.signal });
    }
  }

  /** @param {boolean} hidden its outcome waits for a prediction @param {boolean} atStart a task will play it */
  open(hidden, atStart) {
    const { scene } = this.views[this.shown];
    this.player?.destroy();
    this.hidden = hidden;
    const player = new this.tools.Player(this.stage, { ...scene, hidden }, null);
    this.player = player;
    if (hidden || atStart) player.playback.seek(0);
    player.onchange = () => this.changed();
    this.tools.plotly.then(() => this.player === player && player.begin());
    this.buttons.forEach((each, i) => void each.setAttribute("aria-pressed", i === this.shown));
    this.node.dataset.waiting = hidden;
    this.stage.inert = hidden;
    this.pointAtLesson();
  }

  /** @param {boolean} atStart */
  reveal(atStart) {
    this.hidden = this.stage.inert = this.node.dataset.waiting = false;
    this.player.commit({ hide: "0" });
    if (atStart) this.player.playback.seek(0);
  }

  /** The slider stays where the student put it. @param {number} view */
  choose(view, values = this.player.state.values, atStart = false) {
    this.shown = view;
    this.open(this.hidden, atStart);
    const kept = this.sliders.filter(({ setting, stops }) => stops.includes(values[setting]));
    this.player.commit(Object.fromEntries(kept.map(({ setting }) => [setting, values[setting]])));
    this.rest();
  }

  /** @returns {{setting: string, stops: string[]}[]} */
  get sliders() {
    return this.views[this.shown].scene.sliders;
  }

  /** The view and the sliders' values. */
  get setting() {
    return JSON.stringify([this.shown, this.player.state.values]);
  }

  /** @param {Answer} answer */
  meets({ stops, step }) {
    const { values, step: reached } = this.player.state;
    const stop = this.sliders.reduce((i, each) => i * each.stops.length + each.stops.indexOf(values[each.setting]), 0);
    return stops[this.shown][stop] === 1 && reached >= step;
  }

  /** Go to the middle one of the stops that meet an answer. @param {Answer} answer */
  demonstrate({ stops, step }) {
    const view = stops.findIndex((row) => row.includes(1));
    const meeting = [...stops[view].keys()].filter((stop) => stops[view][stop]);
    let stop = meeting[Math.floor((meeting.length - 1) / 2)];
    /** @type {Record<string, string>} */
    const values = {};
    for (const slider of [...this.views[view].scene.sliders].reverse()) {
      values[slider.setting] = slider.stops[stop % slider.stops.length];
      stop = Math.floor(stop / slider.stops.length);
    }
    this.choose(view, values, step > 0);
    if (step) this.player.replay();
  }

  letGo() {
    this.held = false;
    this.changed();
  }

  changed() {
    clearTimeout(this.timer);
    if (!this.held) this.timer = setTimeout(() => this.rest(), PAUSE);
  }

  rest() {
    this.pointAtLesson();
    this.onrest();
  }

  pointAtLesson() {
    Object.assign(this.lesson, inApp(filled(this.views[this.shown].lesson, this.player.state.values), this.outline));
  }

  destroy() {
    clearTimeout(this.timer);
    this.listening.abort();
    this.player?.destroy();
    this.player = null;
  }
}
