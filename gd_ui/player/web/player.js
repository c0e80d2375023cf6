/** The player: it picks a run and a step from what Python sent, and has every view draw them. */
/** @import {Changes, Pointer, Scene, Take} from "./types.js" */
import { Chart, hasWebGL, savePicture } from "./chart.js";
import { arithmetic, CardView, SliderView, SwitchView } from "./controls.js";
import { make, say, set, Views } from "./dom.js";
import { Edits } from "./edits.js";
import { ghostsOf, itemsOf, stepsOf } from "./marks.js";
import { Theme } from "./theme.js";
import { Transport } from "./transport.js";

export class Player {
  transport = new Transport(() => this.redraw());
  charts = new Views(make("div", { class: "dl-panels" }), () => new Chart(this));
  sliders = new Views(make("div", { class: "dl-sliders" }), () => new SliderView(this));
  switches = new Views(make("div", { class: "dl-switches" }), () => new SwitchView(this));
  cards = new Views(make("div", { class: "dl-cards" }), () => new CardView(this));
  pin = make("button", { type: "button" });
  hide = make("button", { type: "button" });
  save = make("button", { type: "button", class: "dl-save" });
  tools = make("div", { class: "dl-tools" }, this.pin, this.hide, this.save);
  sum = make("div", { class: "dl-arithmetic" });
  announcer = make("div", { class: "dl-unseen", role: "status" });
  node = make(
    "div",
    { class: "dl-player" },
    this.charts.parent,
    make("div", { class: "dl-bar" }, this.transport.node, this.switches.parent, this.tools),
    make("div", { class: "dl-desk" }, this.sliders.parent, this.cards.parent, this.sum),
    this.announcer,
  );
  /** @type {Record<string, Take>} */
  takes = {};
  /** @type {?Record<string, Take>} */
  pinned = null;
  listening = new AbortController();
  request = 0;
  opening = 0;
  ready = false; // Plotly has loaded
  held = false; // a start is being dragged, and the server is following
  wasHidden = false;
  /** @type {string[]} the runners of the slider that was moved last */
  touched = [];

  /** @param {Element} parent @param {Scene} scene @param {?(message: object) => void} post */
  constructor(parent, scene, post) {
    parent.append(this.node);
    this.scene = scene;
    this.edits = new Edits(post);
    this.theme = new Theme(this.announcer);
    const { signal } = this.listening;
    document.addEventListener("keydown", (event) => this.transport.press(event, this.scene.presenting), { signal });
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.show(this.scene), { signal });
    for (const use of ["pointerdown", "keydown"]) {
      this.node.addEventListener(use, () => clearTimeout(this.opening), true);
    }
    this.pin.onclick = () => {
      this.pinned = this.pinned ? null : this.takes;
      this.redraw();
    };
    this.hide.onclick = () => this.commit({ hide: this.hidden ? "0" : "1" });
    this.save.onclick = () => {
      const visible = this.charts.all.filter(({ panel }) => !(this.hidden && panel.spoiler));
      savePicture(visible, this.scene.page);
    };
    this.show(scene);
  }

  get hidden() {
    return this.edits.isOn("hide", this.scene.hidden);
  }

  /** Plotly is here. Stay on the finished picture for a moment, then play it once. */
  begin() {
    this.ready = true;
    this.draw();
    this.opening = setTimeout(() => this.transport.step === Infinity && this.replay(), 650);
  }

  replay() {
    if (this.hidden) this.transport.seek(0);
    else if (matchMedia("(prefers-reduced-motion: reduce)").matches) this.transport.seek(Infinity);
    else this.transport.play();
  }

  /** @param {Scene} scene */
  show(scene) {
    const another = scene.session === this.scene.session && scene.showing !== this.scene.showing;
    this.scene = scene;
    this.edits.confirm(scene);
    set(this.node, { "data-layout": scene.layout, "data-offline": !this.edits.post, "data-alone": !scene.greeted });
    const panels = scene.panels.map((panel) =>
      panel.flat && !hasWebGL() ? { ...panel.flat, title: scene.words.flat } : panel,
    );
    // Axes keep still under a dragged start.
    if (!this.held) for (const [chart, panel] of this.charts.pair(panels, ({ name }) => name)) chart.show(panel);
    for (const [view, slider] of this.sliders.pair(scene.sliders, ({ setting }) => setting)) view.show(slider);
    if (another) this.replay();
    if (this.held) return this.redraw();
    this.readTheme();
    this.draw(undefined, true);
    this.announce();
  }

  /** The hand is still moving: show the change, and ask the server only if its run is not here.
   * @param {Changes} changes */
  preview(changes, draft = false) {
    this.edits.change(changes, this.scene);
    if (this.transport.playing && !this.hidden) this.transport.seek(Infinity);
    if (Object.values(this.edits.takes(this.scene)).some((take) => take.stale)) this.edits.send(draft);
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
  point({ setting, adds, value, size }, at, held) {
    const stops = this.scene.sliders.find((slider) => slider.setting === setting)?.stops;
    if (!stops && !this.edits.post) return;
    /** @param {string} stop */
    const gap = (stop) => Math.abs(Number(stop) - at[0]);
    const point = stops?.reduce((best, stop) => (gap(stop) < gap(best) ? stop : best)) ?? at.slice(0, size).join(",");
    const changes = { [setting]: adds ? `${this.edits.value(setting, value)};${point}` : point };
    this.held = held && !stops;
    if (held) this.preview(changes, !stops);
    else this.commit(changes);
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
    this.takes = this.edits.takes(this.scene);
    const { scene, transport, hidden, takes } = this;
    const runs = Object.values(takes);
    transport.steps = runs.map(stepsOf).reduce((a, b) => ((b.at(-1) ?? 0) > (a.at(-1) ?? 0) ? b : a));
    if (hidden !== this.wasHidden) this.replay();
    this.wasHidden = hidden;
    transport.advance(now);

    set(this.node, { "data-hidden": hidden, "data-stale": !this.held && runs.some((take) => take.stale) });
    for (const slider of this.sliders.all) slider.draw();
    for (const [view, each] of this.switches.pair(scene.switches, ({ setting }) => setting)) view.draw(each);
    /** @param {Take} take */
    const score = ({ reel, stop }) => (hidden ? 0 : reel.cards[stop].score);
    for (const [card, [id, take]] of this.cards.pair(Object.entries(takes), ([id]) => id)) {
      card.draw(take, id === scene.focus, runs.filter((other) => score(other) < score(take)).length);
    }
    transport.draw(scene.words, hidden);
    set(this.cards.parent, { "data-prompt": scene.words.predict });
    const owner = (scene.layout === "columns" && takes[this.touched[0]]) || takes[scene.focus];
    say(this.sum, arithmetic(owner, transport.step, scene.words));
    say(this.pin, this.pinned ? scene.words.unpin : scene.words.pin);
    say(this.hide, hidden ? scene.words.reveal : scene.words.hide);
    say(this.save, scene.words.picture);
    this.save.toggleAttribute("disabled", !this.ready);
    if (rearranged) for (const chart of this.charts.all) chart.measure();
    for (const chart of this.charts.all) {
      const { marks } = chart.panel;
      chart.draw([...ghostsOf(marks, this.pinned, takes), ...itemsOf(marks, takes, transport.step, hidden)]);
    }
  }

  /** Tell a screen reader the verdicts, once the hand is still. */
  announce() {
    const runs = Object.values(this.takes);
    if (this.held || runs.some((take) => take.stale)) return;
    const cards = runs.map(({ runner, reel: { cards }, stop }) => [runner.name, cards[stop].title, cards[stop].text]);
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
