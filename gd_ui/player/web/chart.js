/** One panel: a Plotly figure, the marks that move on it, and the pointer that sets a start. */
/** @import {Item, Panel} from "./types.js" */
/** @import {Player} from "./player.js" */
import { afterPaint, make, say, set } from "./dom.js";
import { Overlay } from "./overlay.js";
import { roughAxes, sketch } from "./sketch.js";
import { traceOf } from "./traces.js";

const plotly = () => /** @type {any} */ (window).Plotly;

/** @param {any} figure */
const rangesOf = ({ layout }) => ["xaxis", "yaxis"].map((name) => String(layout[name]?.range));

/** @type {boolean | undefined} */
let webGL;
export function hasWebGL() {
  if (webGL !== undefined) return webGL;
  const context = make("canvas").getContext("webgl");
  context?.getExtension("WEBGL_lose_context")?.loseContext();
  webGL = Boolean(context);
  return webGL;
}

/** Plotly's own turntable locks the camera for half a second after each drawing, and so all through a replay.
 * @param {any} camera */
function makeTurntable(camera) {
  if (!camera) return; // the chart was closed meanwhile
  camera.view.setMode("turntable");
  Object.assign(camera, { up: [0, 0, 1], keyBindingMode: "rotate" });
}

export class Chart {
  overlay = new Overlay();
  plot = make("div", { class: "dl-plot" });
  title = make("figcaption");
  frame = make("div", { class: "dl-frame" }, this.overlay.under, this.plot, this.overlay.over);
  node = make("figure", { class: "dl-panel" }, this.title, this.frame);
  /** @type {Item[]} */
  items = [];
  /** @type {any[]} what the Plotly figure was last drawn from */
  plotted = [];
  /** @type {any} */
  figure = null;
  /** @type {?Element} stands in for the figure until Plotly has drawn it */
  sketch = null;
  panel = /** @type {Panel} */ ({});
  /** @type {string[]} the axes before any zoom */
  ranges = [];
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
    this.frame.addEventListener("pointerdown", (/** @type {PointerEvent} */ event) => this.grab(event), true);
  }

  measure() {
    this.size = [this.frame.clientWidth, this.frame.clientHeight];
  }

  /** @param {Panel} panel */
  show(panel) {
    this.panel = panel;
    say(this.title, panel.title);
    set(this.node, { style: `flex-grow:${panel.weight}`, "data-panel": panel.name, "data-spoiler": panel.spoiler });
    set(this.node, { "data-pointer": Boolean(panel.pointer) });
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
      this.figure = player.theme.applied(panel.figure);
      const font = { family: player.theme.font, size: 12 * player.theme.zoom, color: player.theme.colour("ink") };
      const margin = Object.entries(this.figure.layout.margin).map(([side, gap]) => [side, gap * player.theme.zoom]);
      Object.assign(this.figure.layout, { width, height, font, margin: Object.fromEntries(margin) });
      // On a touch screen a swipe over the chart must scroll the page.
      if (!panel.flat && (panel.pointer || matchMedia("(pointer: coarse)").matches))
        this.figure.layout.dragmode = false;
      this.overlay.painted = null;
    }
    if (panel.flat) return void (player.ready && (changed || moved) && this.drawSolid());
    if (changed) this.replot();
    this.overlay.draw(items, this.axes, player.theme);
  }

  get axes() {
    return this.sketch ? roughAxes(this.figure.layout) : this.plot._fullLayout;
  }

  /** Plotly's 3-D view, if this is one. */
  get solid() {
    return this.plot._fullLayout?.scene?._scene;
  }

  /** New axes take Plotly several frames, so a sketch goes ahead of it. */
  replot() {
    const { figure, player } = this;
    const sameAxes = this.plot._fullLayout?.width === figure.layout.width && `${this.ranges}` === `${rangesOf(figure)}`;
    this.sketch?.remove();
    this.sketch = null;
    if (sameAxes) return this.react(figure.data);
    this.sketch = sketch(figure);
    this.frame.prepend(this.sketch);
    if (!player.ready) return;
    afterPaint(() => {
      if (this.figure !== figure) return;
      this.react(figure.data);
      this.sketch?.remove();
      this.sketch = null;
      this.draw(this.items);
    });
  }

  /** 3-D is slow without a graphics card, so frames that come while it is busy are skipped. */
  async drawSolid() {
    this.behind = this.busy;
    if (this.busy) return;
    this.busy = true;
    await this.react([...this.figure.data, ...this.traces()]);
    makeTurntable(this.solid?.camera);
    this.busy = false;
    if (this.behind) this.player.redraw();
  }

  traces() {
    return this.items.map((item) => traceOf(item, this.player.theme, this.figure.layout.scene));
  }

  /** Draw the figure as the student has zoomed or turned it, for as long as its axes are the same.
   * @param {object[]} data */
  react(data) {
    const [layout, shown] = [structuredClone(this.figure.layout), this.plot._fullLayout];
    const ranges = rangesOf(this.figure);
    ["xaxis", "yaxis"].forEach((name, i) => {
      if (layout[name] && shown && ranges[i] === this.ranges[i]) layout[name].range = [...shown[name].range];
    });
    if (this.solid && this.ranges.length) layout.scene.camera = this.solid.getCamera();
    this.ranges = ranges;
    const { words } = this.player.scene;
    const reset = { name: "reset", title: words.reset, icon: plotly().Icons.home, click: this.reset };
    const pan = {
      name: "pan",
      title: words.pan,
      icon: plotly().Icons.pan,
      attr: "dragmode",
      val: "pan",
      click: this.pan,
    };
    const drawn = plotly().react(this.plot, data, layout, {
      modeBarButtons: [this.panel.flat ? [reset] : ["zoomIn2d", "zoomOut2d", pan, reset]],
      ...{ displaylogo: false, showSendToCloud: false, showTips: false, doubleClick: false },
      ...{ locale: "lab", locales: { lab: { dictionary: words } } },
    });
    for (const [name, act] of Object.entries(this.listeners)) {
      this.plot.removeListener(name, act);
      if (!this.panel.flat) this.plot.on(name, act);
    }
    return drawn;
  }

  reset = () => {
    [this.ranges, this.plotted] = [[], []];
    this.draw(this.items);
  };

  /** Plotly's own button cannot be switched off again. */
  pan = () => {
    const usual = this.figure.layout.dragmode ?? "zoom";
    plotly().relayout(this.plot, { dragmode: this.plot._fullLayout.dragmode === "pan" ? usual : "pan" });
  };

  follow = () => this.player.redraw();
  listeners = { plotly_relayout: this.follow, plotly_relayouting: this.follow, plotly_doubleclick: this.reset };

  /** Where the pointer is on the axes, rounded to the pixel; null if outside them. @param {PointerEvent} event */
  under(event, anywhere = false) {
    const box = this.overlay.over.getBoundingClientRect();
    const pixels = [event.clientX - box.left, event.clientY - box.top];
    const inside = [box.width, box.height].map((side, i) => Math.max(0, Math.min(side, pixels[i])));
    if (!anywhere && inside.some((pixel, i) => pixel !== pixels[i])) return null;
    const { xaxis, yaxis } = this.axes;
    return [xaxis, yaxis].map((axis, i) => {
      const decimals = Math.max(0, Math.min(100, Math.ceil(Math.log10(Math.abs(axis._m)))));
      return Number(((inside[i] - axis._b) / axis._m).toFixed(decimals));
    });
  }

  /** @param {PointerEvent} down */
  grab(down) {
    const target = /** @type {Element} */ (down.target);
    const [onHandle, { pointer }] = [target.closest(".dl-handle"), this.panel];
    const free = !target.closest(".modebar") && !this.plot._fullLayout?.dragmode;
    if (!pointer || down.button || !(onHandle || (free && this.under(down)))) return;
    const dragging = !pointer.adds && (onHandle || down.pointerType !== "touch");
    /** @param {PointerEvent} event @param {boolean} held */
    const move = (event, held) => this.player.point(this.panel.pointer ?? pointer, this.under(event, true) ?? [], held);
    const stop = new AbortController();
    this.frame.setPointerCapture(down.pointerId);
    /** @param {string} name @param {(event: PointerEvent) => void} act */
    const on = (name, act) => this.frame.addEventListener(name, act, { signal: stop.signal });
    on("pointerup", (event) => move(event, false));
    on("lostpointercapture", () => stop.abort());
    if (!dragging) return;
    on("pointermove", (event) => move(event, true));
    on("pointercancel", () => this.player.commit({}));
    move(down, true);
  }

  /** @returns {Promise<HTMLImageElement>} */
  async picture() {
    const data = this.panel.flat ? this.plot.data : [...this.plot.data, ...this.traces()];
    const layout = { ...this.plot.layout, paper_bgcolor: this.player.theme.colour("paper") };
    if (this.solid) layout.scene = { ...layout.scene, camera: this.solid.getCamera() };
    const image = make("img", {
      src: await plotly().toImage({ data, layout }, { scale: 2, width: layout.width, height: layout.height }),
    });
    await image.decode();
    return image;
  }

  destroy() {
    this.resizing.disconnect();
    this.figure = null;
    const context = this.solid?.glplot?.gl;
    plotly()?.purge(this.plot);
    context?.getExtension("WEBGL_lose_context")?.loseContext();
  }
}

/** Download the charts side by side, as they are now. @param {Chart[]} charts @param {string} name */
export async function savePicture(charts, name) {
  const images = await Promise.all(charts.map((chart) => chart.picture()));
  const width = images.reduce((sum, image) => sum + image.width, 0);
  const canvas = make("canvas", { width, height: Math.max(...images.map((image) => image.height)) });
  const context = canvas.getContext("2d");
  for (const image of images) {
    context.drawImage(image, 0, 0);
    context.translate(image.width, 0);
  }
  make("a", { href: canvas.toDataURL(), download: `${name}.png` }).click();
}
