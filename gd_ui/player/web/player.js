/** The player: it picks a run and a step from what Python sent, and has every view draw them. */
/** @import {Changes, Mark, Pointer, Scene, Take} from "./types.js" */
import { Chart, hasWebGL } from "./chart.js";
import { arithmetic, CardView, SliderView } from "./controls.js";
import { keep, make, say, set } from "./dom.js";
import { Edits } from "./edits.js";
import { stepsOf } from "./marks.js";
import { Transport } from "./transport.js";

export class Player {
  transport = new Transport(() => this.redraw());
  panels = make("div", { class: "dl-panels" });
  switches = make("div", { class: "dl-switches" });
  pin = make("button", { type: "button" });
  hide = make("button", { type: "button" });
  save = make("button", { type: "button", class: "dl-save" });
  sliders = make("div", { class: "dl-sliders" });
  cards = make("div", { class: "dl-cards" });
  sum = make("div", { class: "dl-arithmetic" });
  announcer = make("div", { class: "dl-unseen", role: "status" });
  node = make(
    "div",
    { class: "dl-player" },
    this.panels,
    make("div", { class: "dl-bar" }, this.transport.node, this.switches, make("div", { class: "dl-tools" }, this.pin, this.hide, this.save)),
    make("div", { class: "dl-desk" }, this.sliders, this.cards, this.sum),
    this.announcer,
  );
  views = { charts: new Map(), sliders: new Map(), cards: new Map(), switches: new Map() };
  /** @type {?Record<string, Take>} pinned runs, drawn in grey */
  ghosts = null;
  /** @type {Record<string, Take>} */
  takes = {};
  /** @type {Map<string, string>} */
  colours = new Map();
  listening = new AbortController();
  theme = "";
  font = "";
  zoom = 1;
  request = 0;
  opening = 0;
  ready = false; // Plotly has loaded
  held = false;
  wasHidden = false;

  /** @param {Element} parent @param {Scene} scene @param {?(message: object) => void} post */
  constructor(parent, scene, post) {
    this.scene = scene;
    this.edits = new Edits(post);
    parent.append(this.node);
    document.addEventListener("keydown", (event) => this.transport.press(event, this.scene.presenting), { signal: this.listening.signal });
    this.node.addEventListener("pointerdown", () => clearTimeout(this.opening), true);
    this.node.addEventListener("keydown", () => clearTimeout(this.opening), true);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.show(this.scene), { signal: this.listening.signal });
    this.pin.onclick = () => {
      this.ghosts = this.ghosts ? null : this.takes;
      this.redraw();
    };
    this.hide.onclick = () => this.commit({ hide: this.hidden ? "0" : "1" });
    this.save.onclick = () => this.savePicture();
    this.show(scene);
  }

  get hidden() {
    return this.edits.value("hide", this.scene.hidden ? "1" : "0") === "1";
  }

  /** Open on the finished picture, then play it once. */
  begin() {
    this.ready = true;
    this.draw(performance.now());
    this.opening = setTimeout(() => this.transport.step === Infinity && this.replay(), 650);
  }

  replay() {
    if (this.hidden) this.transport.seek(0);
    else if (matchMedia("(prefers-reduced-motion: reduce)").matches) this.transport.seek(Infinity);
    else this.transport.play();
  }

  /** @param {Scene} scene */
  show(scene) {
    const before = this.scene;
    this.scene = scene;
    this.edits.confirm(scene);
    set(this.node, { "data-layout": scene.layout, "data-offline": !this.edits.post, "data-alone": !scene.greeted });
    this.readTheme();

    const panels = scene.panels.map((panel) => (panel.flat && !hasWebGL() ? { ...panel.flat, title: scene.words.flat } : panel));
    /** @template T @param {T[]} list @param {keyof T} field @param {string} key */
    const find = (list, field, key) => /** @type {T} */ (list.find((each) => each[field] === key));
    keep(this.panels, this.views.charts, panels.map(({ name }) => name), (name) => new Chart(this, find(panels, "name", name)))
      .forEach((chart, i) => chart.show(panels[i]));
    keep(this.sliders, this.views.sliders, scene.sliders.map(({ setting }) => setting), (name) => new SliderView(this, find(scene.sliders, "setting", name)))
      .forEach((view, i) => view.show(scene.sliders[i]));
    keep(this.switches, this.views.switches, scene.switches.map(({ setting }) => setting), (setting) => {
      const input = make("input", { type: "checkbox", role: "switch" });
      input.onchange = () => this.commit({ [setting]: input.checked ? "1" : "0" });
      return { input, node: make("label", {}, input, make("span")) };
    }).forEach((view, i) => say(view.node.lastChild, scene.switches[i].label));

    if (scene.session === before.session && scene.showing !== before.showing) this.replay();
    this.announcing = true;
    this.draw(performance.now());
  }

  /** The hand is still moving: show the change, and ask the server only if its run is not here.
   * @param {Changes} changes */
  preview(changes, draft = false) {
    this.edits.change(changes);
    if (this.transport.playing) this.transport.seek(Infinity);
    if (Object.values(this.edits.takes(this.scene)).some((take) => take.stale)) this.edits.send(draft);
    this.redraw();
  }

  /** @param {Changes} changes */
  commit(changes, finish = false) {
    this.held = false;
    this.edits.change(changes);
    this.edits.send();
    if (finish) this.transport.seek(Infinity);
    this.announcing = true;
    this.redraw();
  }

  /** A click or drag on a chart. @param {Pointer} pointer @param {number[]} at @param {boolean} held */
  point({ setting, adds, value, size }, at, held) {
    const stops = this.scene.sliders.find((slider) => slider.setting === setting)?.stops;
    if (!stops && !this.edits.post) return;
    /** @param {string} stop */
    const gap = (stop) => Math.abs(Number(stop) - at[0]);
    const nearest = stops?.reduce((best, stop) => (gap(stop) < gap(best) ? stop : best));
    const point = nearest ?? at.slice(0, size).join(",");
    const changes = { [setting]: adds ? `${this.edits.value(setting, value)};${point}` : point };
    this.held = held && !stops;
    if (held) this.preview(changes, !stops);
    else this.commit(changes);
  }

  redraw() {
    if (!this.listening.signal.aborted) this.request ||= requestAnimationFrame((now) => this.draw(now));
  }

  /** @param {string} name */
  colourOf = (name) => {
    if (!this.colours.has(name)) {
      this.announcer.style.color = `var(--dl-${name})`;
      // Plotly reads rgba() alone, and browsers write a mixed colour as color(srgb …).
      const colour = getComputedStyle(this.announcer).color.replace(
        /color\(srgb (\S+) (\S+) ([^\s)]+)(?: \/ (\S+))?\)/,
        (_, r, g, b, alpha = 1) => `rgba(${[r, g, b].map((share) => Math.round(share * 255))},${alpha})`,
      );
      this.colours.set(name, colour);
    }
    return this.colours.get(name) ?? "";
  };

  readTheme() {
    const style = getComputedStyle(this.node);
    const theme = style.color + style.getPropertyValue("--dl-zoom");
    if (theme === this.theme) return;
    Object.assign(this, { theme, font: style.fontFamily, zoom: Number(style.getPropertyValue("--dl-zoom")) || 1 });
    this.colours.clear();
  }

  /** @param {number} now */
  draw(now) {
    cancelAnimationFrame(this.request);
    this.request = 0;
    const { scene, transport, views, hidden } = this;
    const takes = (this.takes = this.edits.takes(scene));
    transport.steps = Object.values(takes).map(stepsOf).reduce((a, b) => ((b.at(-1) ?? 0) > (a.at(-1) ?? 0) ? b : a));
    if (hidden !== this.wasHidden) {
      this.wasHidden = hidden;
      this.replay();
    }
    transport.advance(now);

    set(this.node, { "data-hidden": hidden, "data-stale": !this.held && Object.values(takes).some((take) => take.stale) });
    for (const chart of views.charts.values()) chart.draw(this.itemsOf(chart.panel.marks));
    for (const slider of views.sliders.values()) slider.draw();
    for (const { setting, on } of scene.switches) views.switches.get(setting).input.checked = this.edits.value(setting, on ? "1" : "0") === "1";
    const ids = Object.keys(takes);
    const scores = ids.map((id) => takes[id].reel.cards[takes[id].stop].score);
    keep(this.cards, views.cards, ids, () => new CardView(this)).forEach((card, i) =>
      card.draw(takes[ids[i]], ids[i] === scene.focus, hidden ? 0 : scores.filter((score) => score < scores[i]).length),
    );
    transport.draw(scene.words);
    say(this.sum, arithmetic(takes[scene.focus], transport.step, scene.words));
    say(this.pin, this.ghosts ? scene.words.unpin : scene.words.pin);
    say(this.hide, hidden ? scene.words.reveal : scene.words.hide);
    say(this.save, scene.words.picture);
    if (this.announcing && !this.held) this.announce();
  }

  /** What to draw for a panel's marks: any ghosts first, then the runs themselves. @param {Mark[]} marks */
  itemsOf(marks) {
    const { ghosts, hidden, takes, transport } = this;
    const pinned = marks.flatMap((mark) => {
      const take = ghosts?.[mark.runner];
      const drawable = mark.span === "trail" && mark.width && [mark.x, mark.y].every((name) => take?.reel.columns[String(name)]);
      return take && drawable ? [{ mark: { ...mark, colour: "ghost", dash: "dash", label: "" }, take, step: Infinity }] : [];
    });
    const covered = (/** @type {Mark} */ mark) => mark.span === "path" && transport.step === Infinity; // by its trail
    const live = marks.filter((mark) => !(hidden && mark.spoiler) && !covered(mark)).map((mark) => ({
      // A colour or a label can give the outcome away.
      mark: hidden ? { ...mark, colour: mark.group === undefined ? (mark.colour ?? (takes[mark.runner].runner.colour || "ink")) : "ink", label: mark.label?.replace(": {verdict}", "") } : mark,
      take: takes[mark.runner],
      step: transport.step,
    }));
    return [...pinned, ...live];
  }

  announce() {
    this.announcing = false;
    const cards = Object.values(this.takes).map(({ runner, reel, stop }) => `${runner.name} ${reel.cards[stop].title} ${reel.cards[stop].text}`);
    if (!Object.values(this.takes).some((take) => take.stale)) say(this.announcer, this.hidden ? "" : cards.join(" "));
  }

  async savePicture() {
    const images = await Promise.all([...this.views.charts.values()].map((chart) => chart.picture()));
    const canvas = make("canvas", { width: images.reduce((sum, image) => sum + image.width, 0), height: Math.max(...images.map((image) => image.height)) });
    images.reduce((left, image) => (canvas.getContext("2d").drawImage(image, left, 0), left + image.width), 0);
    make("a", { href: canvas.toDataURL(), download: `${this.scene.page}.png` }).click();
  }

  destroy() {
    this.listening.abort();
    cancelAnimationFrame(this.request);
    clearTimeout(this.opening);
    this.edits.destroy();
    for (const chart of this.views.charts.values()) chart.destroy();
    this.node.remove();
  }
}
