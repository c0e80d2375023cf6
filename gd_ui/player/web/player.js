/** The player: it picks a run and a step from what Python sent, and has every view draw them. */
/** @import {Changes, Pointer, Run, Scene, State, View} from "./types.js" */
import { Arithmetic } from "./arithmetic.js";
import { CardView, TabView } from "./cards.js";
import { Chart } from "./chart.js";
import { make, say, set, Views } from "./dom.js";
import { Edits } from "./edits.js";
import { cardOf, itemsOf, stepsOf } from "./marks.js";
import { Menu } from "./menu.js";
import { Playback } from "./playback.js";
import { hasWebGL } from "./plotly.js";
import { picturesEndOnly } from "./shading.js";
import { DialView, keyOf, nearest, SliderView, SwitchView } from "./sliders.js";
import { Theme } from "./theme.js";

export class Player {
  listening = new AbortController();
  playback = new Playback(() => this.redraw());
  charts = new Views(make("div", { class: "dl-panels" }), () => new Chart(this));
  sliders = new Views(make("div", { class: "dl-sliders" }), () => new SliderView(this));
  switches = new Views(make("div", { class: "dl-switches" }), () => new SwitchView(this));
  tabs = new Views(make("div", { class: "dl-tabs" }), () => new TabView(this));
  cards = new Views(make("div", { class: "dl-cards" }), () => new CardView(this));
  key = make("div", { class: "dl-key" });
  dial = new DialView(this);
  menu = new Menu(this, this.listening.signal);
  arithmetic = new Arithmetic();
  announcer = make("div", { class: "dl-unseen", role: "status" });
  node = make(
    "div",
    { class: "dl-player" },
    this.charts.parent,
    make("div", { class: "dl-bar" }, this.playback.node, this.switches.parent, this.menu.node),
    this.tabs.parent,
    make(
      "div",
      { class: "dl-controls" },
      make("div", { class: "dl-inputs" }, this.sliders.parent, this.key, this.dial.node),
      this.cards.parent,
      this.arithmetic.node,
    ),
    this.announcer,
  );
  /** @type {Record<string, Run>} the run on show, for each runner */
  runs = {};
  /** @type {?Record<string, Run>} */
  pinned = null;
  view = /** @type {View} what the charts were last drawn from */ ({});
  /** @type {((state: State) => void) | null} called when the run, its verdict or the step on show changes */
  onchange = null;
  reported = "";
  request = 0;
  opening = 0;
  ready = false; // Plotly has loaded
  held = false; // a start or a row is being dragged, and the server is following
  opened = false; // the first scene is here, with its map
  wasHidden = false;
  selected = ""; // the runner whose tab was chosen
  pointed = ""; // the runner whose name is under the pointer
  dialStop = 0;

  /** @param {Element} parent @param {Scene} scene @param {((message: object) => void) | null} post */
  constructor(parent, scene, post) {
    parent.append(this.node);
    this.scene = scene;
    this.edits = new Edits(post);
    this.theme = new Theme(this.announcer);
    const { signal } = this.listening;
    document.addEventListener("keydown", (event) => this.press(event), { signal });
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.show(this.scene), { signal });
    for (const use of ["pointerdown", "keydown"]) {
      this.node.addEventListener(use, () => clearTimeout(this.opening), true);
    }
    // Verdicts differ in length, and must not resize the charts or move the slider under the hand.
    const { style } = /** @type {HTMLElement} */ (this.charts.parent);
    this.sliders.parent.addEventListener("pointerdown", () => {
      style.flex = `0 0 ${this.charts.parent.getBoundingClientRect().height}px`;
    });
    for (const end of ["pointerup", "pointercancel"])
      document.addEventListener(end, () => (style.flex = ""), { signal });
    // After a click on a button, Space should play the run, and not press the button again.
    this.node.addEventListener("click", (/** @type {MouseEvent} */ { detail: byPointer }) => {
      if (byPointer && this.menu.list.hidden) this.node.querySelector("button:focus")?.blur();
    });
    this.show(scene);
  }

  get hidden() {
    return this.edits.isOn("hide", this.scene.hidden);
  }

  /** The runner whose arithmetic is shown. */
  get focus() {
    return this.scene.layout === "tabs" && this.selected in this.scene.runners ? this.selected : this.scene.focus;
  }

  /** @returns {State} */
  get state() {
    const { playback, runs, hidden, scene } = this;
    const card = cardOf(runs[this.focus]);
    const values = Object.fromEntries(
      scene.sliders.map(({ setting, value }) => [setting, this.edits.value(setting, value)]),
    );
    const stops = Object.fromEntries(
      scene.sliders.map(({ setting, stops }) => [setting, stops.indexOf(values[setting])]),
    );
    const [step, steps] = [playback.steps[Math.floor(playback.position)], playback.steps.at(-1) ?? 0];
    const cards = Object.fromEntries(Object.entries(runs).map(([id, run]) => [id, cardOf(run)]));
    const stale = Object.values(runs).some((run) => run.stale);
    return {
      ...{ values, stops, dial: this.dialStop, card, cards, tone: card.tone, hidden, stale },
      ...{ step, steps, atEnd: step === steps, playing: playback.playing },
    };
  }

  /** Plotly is here. Stay on the finished picture for a moment, then play it once. */
  begin() {
    this.ready = true;
    this.draw();
    if (this.scene.autoplay === false) return;
    this.opening = setTimeout(() => this.playback.step === Infinity && this.replay(), 650);
  }

  replay() {
    if (this.hidden) this.playback.seek(0);
    else if (matchMedia("(prefers-reduced-motion: reduce)").matches) this.playback.seek(Infinity);
    else this.playback.play();
  }

  /** @param {string} part */
  lacks(part) {
    return Boolean(this.scene.without?.includes(part));
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    if (!this.lacks("playback")) this.playback.press(event, this.scene.presenting);
  }

  /** @param {Scene} scene */
  show(scene) {
    const another = scene.session === this.scene.session && scene.showing !== this.scene.showing;
    this.scene = scene;
    this.edits.confirm(scene);
    set(this.node, { "data-layout": scene.layout, "data-without": scene.without?.join(" ") ?? "" });
    set(this.node, { "data-offline": !this.edits.post, "data-alone": scene.greeted === false });
    const panels = scene.panels.map((panel) =>
      panel.flat && !hasWebGL() ? { ...panel.flat, hint: scene.words.flat } : panel,
    );
    // Axes keep still under a dragged start.
    if (!this.held) for (const [chart, panel] of this.charts.pair(panels, ({ name }) => name)) chart.show(panel);
    else for (const [i, chart] of this.charts.all.entries()) if (chart.rows.dragging) chart.showOnSameAxes(panels[i]);
    for (const [view, slider] of this.sliders.pair(scene.sliders, ({ setting }) => setting)) view.show(slider);
    if (!this.held) this.key.replaceChildren(...keyOf(scene.sliders, scene.words));
    this.dial.node.hidden = !scene.dial;
    if (scene.dial) this.dial.show(scene.dial);
    if (another) this.replay();
    if (this.held) return this.redraw();
    this.readTheme();
    this.draw(undefined, true);
    this.announce();
    if (scene.greeted && !this.edits.pending.size) this.askForSweeps(scene);
  }

  /** A map is always asked for. Costly sliders are only at first; after that, when the pointer reaches them.
   * @param {Scene} scene */
  askForSweeps({ panels, sliders }) {
    const map = panels.find((panel) => panel.awaits);
    if (map) return this.edits.want(map.awaits);
    if (this.opened) return;
    this.opened = true;
    for (const { setting, waiting } of sliders) if (waiting) this.edits.want(setting);
  }

  /** The hand is still moving: show the change, and ask the server only if its run is not here.
   * @param {Changes} changes */
  preview(changes, draft = false) {
    this.edits.change(changes, this.scene);
    const runs = Object.values(this.edits.runs(this.scene));
    if ((this.playback.playing || runs.some(picturesEndOnly)) && !this.hidden) this.playback.seek(Infinity);
    if (runs.some((run) => run.stale)) this.edits.send(draft);
    if (!draft) this.redraw(); // a draft has nothing new to show until its reply
  }

  /** @param {Changes} changes */
  commit(changes) {
    this.held = false;
    this.edits.change(changes, this.scene);
    this.edits.send();
    this.draw();
    this.announce();
  }

  /** A click or drag on a chart. @param {Pointer} pointer @param {number[]} at @param {boolean} held */
  point({ setting, adds, value, size, upright, stops: both }, at, held) {
    const [stops, uprightStops] = both ?? [this.scene.sliders.find((slider) => slider.setting === setting)?.stops];
    if (!stops && !this.edits.post) return;
    const point = stops ? nearest(stops, at[0]) : at.slice(0, size).join(",");
    const changes = { [setting]: adds ? `${this.edits.value(setting, value)};${point}` : point };
    if (uprightStops) changes[upright] = nearest(uprightStops, at[1]);
    this.held = held && !stops;
    if (held) this.preview(changes, !stops);
    else this.commit(changes);
  }

  togglePin() {
    this.pinned = this.pinned ? null : this.runs;
    this.redraw();
  }

  /** @param {string} runner */
  select(runner) {
    this.selected = runner;
    this.draw();
  }

  /** @param {string} runner to bring forward; "" for none */
  pointAt(runner) {
    this.pointed = runner;
    this.redraw();
  }

  /** @param {number} stop */
  turn(stop) {
    if (stop >= 0) this.dialStop = stop;
    this.redraw();
  }

  readTheme() {
    const theme = new Theme(this.announcer);
    if (theme.key !== this.theme.key) this.theme = theme;
  }

  redraw() {
    if (!this.listening.signal.aborted) this.request ||= requestAnimationFrame((now) => this.draw(now));
  }

  /** @param {boolean} rearranged a new scene may have resized the charts */
  draw(now = performance.now(), rearranged = false) {
    cancelAnimationFrame(this.request);
    this.request = 0;
    this.runs = this.edits.runs(this.scene);
    const { scene, playback, hidden, runs, pinned } = this;
    const lengths = Object.values(runs).map(stepsOf);
    playback.steps = lengths.reduce((a, b) => ((b.at(-1) ?? 0) > (a.at(-1) ?? 0) ? b : a));
    if (hidden !== this.wasHidden) this.replay();
    this.wasHidden = hidden;
    playback.advance(now);

    const { state } = this;
    set(this.node, { "data-hidden": hidden, "data-stale": !this.held && state.stale });
    this.drawControls(state);
    if (rearranged) for (const chart of this.charts.all) chart.measure();
    const dial = scene.dial && { stop: this.dialStop, stops: scene.dial.stops.length + scene.dial.named.length };
    const pointed = this.pointed in runs ? this.pointed : "";
    const view = { runs, pinned, step: playback.step, hidden, pointed, dial };
    this.view = view;
    for (const chart of this.charts.all) chart.draw(itemsOf(chart.panel.marks, view));
    this.report(state);
  }

  /** @param {State} state */
  drawControls({ values }) {
    const { scene, playback, hidden, runs, focus } = this;
    const [all, tabbed] = [Object.entries(runs), scene.layout === "tabs"];
    for (const view of this.sliders.all) {
      view.node.toggleAttribute("hidden", tabbed && !view.slider.runners.includes(focus));
      view.draw();
    }
    for (const [view, each] of this.switches.pair(scene.switches, ({ setting }) => setting)) view.draw(each);
    for (const [tab, [id, run]] of this.tabs.pair(tabbed ? all : [], ([id]) => id)) {
      tab.draw(id, run, values[run.runner.setting]);
    }
    /** @param {Run} run */
    const score = (run) => (hidden ? 0 : cardOf(run).score);
    const carded = all.filter(([id]) => !tabbed || id === focus);
    for (const [card, [id, run]] of this.cards.pair(carded, ([id]) => id)) {
      card.draw(id, run, all.filter(([, other]) => score(other) < score(run)).length);
    }
    set(this.cards.parent, { "data-prompt": scene.words.predict });
    if (scene.dial) this.dial.draw(scene.dial, this.dialStop);
    playback.draw(scene.words, hidden);
    this.arithmetic.draw(runs[focus], playback.step, scene.words, hidden);
    this.menu.draw();
  }

  /** @param {State} state */
  report(state) {
    const summary = this.onchange ? JSON.stringify(state) : "";
    if (summary === this.reported) return;
    this.reported = summary;
    this.onchange?.(state);
  }

  /** Tell a screen reader the verdicts, once the hand is still. */
  announce() {
    const runs = Object.values(this.runs);
    if (this.held || runs.some((run) => run.stale)) return;
    const cards = runs.map((run) => [run.runner.name, cardOf(run).title, cardOf(run).text]);
    say(this.announcer, this.hidden ? "" : cards.flat().join(" "));
  }

  destroy() {
    this.listening.abort();
    cancelAnimationFrame(this.request);
    clearTimeout(this.opening);
    this.edits.destroy();
    for (const chart of this.charts.all) chart.destroy();
    this.node.remove();
  }
}
