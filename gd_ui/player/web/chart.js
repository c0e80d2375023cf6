/** One panel: a Plotly figure, the marks that move on it, and what a pointer does there. */
/** @import {Item, Panel} from "./types.js" */
/** @import {Player} from "./player.js" */
import { roughAxes, valueAt } from "./axes.js";
import { afterPaint, make, say, set } from "./dom.js";
import { Overlay } from "./overlay.js";
import { distance } from "./paths.js";
import { Plot } from "./plotly.js";
import { RowEditor } from "./rows.js";
import { sketch } from "./sketch.js";
import { traceOf } from "./traces.js";

export class Chart {
  overlay = new Overlay();
  plot = new Plot(
    () => this.player.redraw(),
    () => {
      this.plotted = [];
      this.draw(this.items);
    },
  );
  title = make("b");
  hint = make("span");
  frame = make("div", { class: "dl-frame" }, this.overlay.under, this.plot.node, this.overlay.over);
  rows = new RowEditor(this);
  caption = make("figcaption", {}, this.rows.node, this.title, " ", this.hint);
  node = make("figure", { class: "dl-panel" }, this.caption, this.frame);
  /** @type {Item[]} */
  items = [];
  /** @type {any[]} what the Plotly figure was last drawn from */
  plotted = [];
  /** @type {any} */
  figure = null;
  /** @type {?Element} stands in for the figure until Plotly has drawn it */
  sketch = null;
  panel = /** @type {Panel} */ ({});
  size = [0, 0];
  busy = false;
  behind = false;

  /** @param {Player} player */
  constructor(player) {
    this.player = player;
    this.resizing = new ResizeObserver(() => {
      this.measure();
      player.readTheme();
      this.draw(this.items);
    });
    this.resizing.observe(this.frame);
    this.rows.attach();
    this.frame.addEventListener("pointerdown", (/** @type {PointerEvent} */ event) => this.press(event), true);
  }

  measure() {
    this.size = [this.frame.clientWidth, this.frame.clientHeight];
  }

  /** @param {Panel} panel */
  show(panel) {
    // Until a costly figure comes, the last one stays, faintly.
    this.panel = panel.awaits && this.panel.figure ? { ...panel, figure: this.panel.figure } : panel;
    say(this.title, panel.title);
    say(this.hint, panel.hint);
    set(this.node, { style: `flex-grow:${panel.weight}`, "data-panel": panel.name, "data-spoiler": panel.spoiler });
    set(this.node, { "data-pointer": Boolean(panel.pointer), "data-awaiting": Boolean(panel.awaits) });
    this.rows.show(panel.rows ?? null);
  }

  /** Under a dragged row, all follows the server but the axes. @param {Panel} panel */
  showOnSameAxes(panel) {
    this.panel = { ...panel, figure: { ...panel.figure, layout: this.panel.figure.layout } };
  }

  /** @param {Item[]} items */
  draw(items) {
    const { panel, player } = this;
    const moved = items !== this.items;
    this.items = items;
    const [width, height] = this.size;
    if (!width || !height) return;
    const wanted = [panel.figure, player.theme, player.scene.words, width, height, player.ready];
    const changed = wanted.some((each, i) => each !== this.plotted[i]);
    if (changed) {
      this.plotted = wanted;
      this.figure = player.theme.figure(panel.figure, width, height);
      // On a touch screen a swipe over the chart must scroll the page.
      const fixed = panel.pointer || panel.rows || player.lacks("zoom") || matchMedia("(pointer: coarse)").matches;
      if (fixed && !panel.flat) this.figure.layout.dragmode = false;
      this.overlay.painted = null;
    }
    if (panel.flat) return void (player.ready && (changed || moved) && this.drawSolid());
    if (changed) this.replot();
    this.overlay.draw(items, this.figure, this.axes, player.theme);
  }

  get axes() {
    return this.sketch ? roughAxes(this.figure.layout) : this.plot.axes;
  }

  /** New axes take Plotly several frames, so a sketch goes ahead of it. */
  replot() {
    const { figure, player } = this;
    const plot = () => {
      this.sketch?.remove();
      this.sketch = null;
      this.plot.draw(figure.data, figure.layout, player.scene.words);
    };
    if (this.plot.hasAxesOf(figure.layout)) return plot();
    this.sketch?.remove();
    this.sketch = sketch(figure);
    this.frame.prepend(this.sketch);
    if (!player.ready) return;
    afterPaint(() => {
      if (this.figure !== figure) return;
      plot();
      this.draw(this.items);
    });
  }

  /** 3-D is slow without a graphics card, so frames that come while it is busy are skipped. */
  async drawSolid() {
    this.behind = this.busy;
    if (this.busy) return;
    this.busy = true;
    await this.plot.draw([...this.figure.data, ...this.traces()], this.figure.layout, this.player.scene.words);
    this.busy = false;
    if (this.behind) this.player.redraw();
  }

  traces() {
    return this.items.map((item) => traceOf(item, this.player.theme, this.figure.layout.scene));
  }

  /** Where the pointer is, in pixels from the axes' corner. @param {PointerEvent} event */
  pixelAt(event) {
    const box = this.overlay.over.getBoundingClientRect();
    return [event.clientX - box.left, event.clientY - box.top];
  }

  /** @param {PointerEvent} down */
  press(down) {
    const target = /** @type {Element} */ (down.target);
    const { pointer } = this.panel;
    if (down.button) return;
    if (target.closest(".dl-knob")) return this.follow(down, true, (event) => this.turnDial(event));
    if (!pointer) return this.plot.wants(target) ? undefined : this.rows.press(down);
    const { size } = this.overlay;
    const onHandle = Boolean(target.closest(".dl-handle"));
    const inside = this.pixelAt(down).every((pixel, i) => pixel >= 0 && pixel <= size[i]);
    if (!onHandle && (!inside || this.plot.wants(target))) return;
    this.follow(down, !pointer.adds && (onHandle || down.pointerType !== "touch"), (event, held) => {
      const at = this.pixelAt(event).map((pixel, i) => valueAt(this.axes[i], Math.max(0, Math.min(size[i], pixel))));
      this.player.point(this.panel.pointer ?? pointer, at, held);
    });
  }

  /** @param {PointerEvent} down @param {boolean} drags or else only the release counts
   * @param {(event: PointerEvent, held: boolean) => void} move */
  follow(down, drags, move) {
    const stop = new AbortController();
    this.frame.setPointerCapture(down.pointerId);
    /** @param {string} name @param {(event: PointerEvent) => void} act */
    const on = (name, act) => this.frame.addEventListener(name, act, { signal: stop.signal });
    on("pointerup", (event) => move(event, false));
    on("lostpointercapture", () => stop.abort());
    if (!drags) return;
    on("pointermove", (event) => move(event, true));
    on("pointercancel", () => this.player.commit({}));
    move(down, true);
  }

  /** To the stop that brings the knob nearest to the pointer. @param {PointerEvent} event */
  turnDial(event) {
    const knob = this.items.find(({ mark }) => mark.span === "dial" && mark.handle);
    if (!knob) return;
    const pointer = this.pixelAt(event);
    const gaps = this.overlay.pointsOf({ ...knob, dial: null }).map((point) => distance(point, pointer));
    this.player.turn(gaps.lastIndexOf(Math.min(...gaps.filter(Number.isFinite))));
  }

  destroy() {
    this.resizing.disconnect();
    this.figure = null;
    this.plot.destroy();
  }
}
