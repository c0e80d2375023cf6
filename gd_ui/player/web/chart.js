/** One panel: a Plotly figure, the marks that move on it, and the pointer that sets a start. */
/** @import {Mark, Panel, Take} from "./types.js" */
/** @import {Player} from "./player.js" */
import { make, say, set } from "./dom.js";
import { Overlay } from "./overlay.js";
import { roughAxes, sketch } from "./sketch.js";
import { traceOf } from "./traces.js";

const plotly = () => /** @type {any} */ (window).Plotly;

/** A copy for Plotly to write in, with theme colours such as "$ink" filled in.
 * @param {any} value @param {(name: string) => string} colourOf @returns {any} */
function themed(value, colourOf) {
  if (typeof value === "string") return /^\$[a-z]+\d?$/.test(value) ? colourOf(value.slice(1)) : value;
  if (Array.isArray(value)) return value.map((each) => themed(each, colourOf));
  if (value?.constructor !== Object) return value;
  return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, themed(each, colourOf)]));
}

/** @type {boolean | undefined} */
let webGL;
export function hasWebGL() {
  if (webGL !== undefined) return webGL;
  const context = make("canvas").getContext("webgl");
  context?.getExtension("WEBGL_lose_context")?.loseContext();
  return (webGL = Boolean(context));
}

export class Chart {
  overlay = new Overlay();
  plot = make("div", { class: "dl-plot" });
  title = make("figcaption");
  frame = make("div", { class: "dl-frame" }, this.overlay.under, this.plot, this.overlay.over);
  node = make("figure", { class: "dl-panel" }, this.title, this.frame);
  /** @type {{mark: Mark, take: Take, step: number}[]} */
  items = [];
  /** @type {any[]} what the Plotly figure was last drawn from */
  plotted = [];
  /** @type {any} */
  figure = null;
  size = [0, 0];
  busy = false;
  behind = false;

  /** @param {Player} player @param {Panel} panel */
  constructor(player, panel) {
    this.player = player;
    this.panel = panel;
    this.resizing = new ResizeObserver(([{ contentRect }]) => {
      this.size = [contentRect.width, contentRect.height].map(Math.floor);
      player.readTheme();
      this.draw(this.items);
    });
    this.resizing.observe(this.frame);
    this.frame.addEventListener("pointerdown", (/** @type {PointerEvent} */ event) => this.grab(event), true);
  }

  /** @param {Panel} panel */
  show(panel) {
    this.panel = panel;
    say(this.title, panel.title);
    set(this.node, { style: `flex-grow:${panel.weight}`, "data-panel": panel.name, "data-spoiler": panel.spoiler });
    set(this.node, { "data-pointer": Boolean(panel.pointer) });
  }

  /** @param {{mark: Mark, take: Take, step: number}[]} items */
  draw(items) {
    const { panel, player } = this;
    this.items = items;
    const [width, height] = this.size;
    if (!width || !height) return;
    const wanted = [panel.figure, player.theme, player.scene.words, width, height, player.ready];
    const changed = wanted.some((each, i) => each !== this.plotted[i]);
    if (changed) {
      this.plotted = wanted;
      this.figure = themed(panel.figure, player.colourOf);
      const font = { family: player.font, size: 12 * player.zoom, color: player.colourOf("ink") };
      const margin = Object.entries(this.figure.layout.margin).map(([side, gap]) => [side, gap * player.zoom]);
      Object.assign(this.figure.layout, { width, height, font, margin: Object.fromEntries(margin) });
      // On a touch screen a swipe over the chart must scroll the page.
      if (!panel.flat && (panel.pointer || matchMedia("(pointer: coarse)").matches)) this.figure.layout.dragmode = false;
      this.overlay.painted = null;
    }
    if (panel.flat) return void (player.ready && this.drawSolid());
    if (changed) {
      this.frame.querySelector(".dl-sketch")?.remove();
      if (player.ready) this.react(this.figure.data);
      else this.frame.prepend(sketch(this.figure));
    }
    const axes = this.plot._fullLayout?.xaxis?._length ? this.plot._fullLayout : roughAxes(this.figure.layout);
    this.overlay.draw(items, axes, player.colourOf, player.zoom);
  }

  /** 3-D is slow without a graphics card, so frames that come while it is busy are skipped. */
  async drawSolid() {
    if ((this.behind = this.busy)) return;
    this.busy = true;
    await this.react([...this.figure.data, ...this.traces()]);
    this.busy = false;
    if (this.behind) this.player.redraw();
  }

  traces() {
    return this.items.map((item) => traceOf(item, this.player.colourOf));
  }

  /** @param {object[]} data */
  react(data) {
    const first = !this.plot.on;
    const drawn = plotly().react(this.plot, data, this.figure.layout, {
      modeBarButtons: [this.panel.flat ? ["resetCameraLastSave3d"] : ["zoomIn2d", "zoomOut2d", "pan2d", "resetScale2d"]],
      ...{ displaylogo: false, showSendToCloud: false, showTips: false, doubleClick: "reset" },
      ...{ locale: "lab", locales: { lab: { dictionary: this.player.scene.words } } },
    });
    if (first && !this.panel.flat) {
      for (const name of ["plotly_relayout", "plotly_relayouting"]) this.plot.on(name, () => this.player.redraw());
    }
    return drawn;
  }

  /** Where the pointer is on the axes, rounded to the pixel; null if outside them. @param {PointerEvent} event */
  under(event, anywhere = false) {
    const box = this.overlay.over.getBoundingClientRect();
    const pixels = [event.clientX - box.left, event.clientY - box.top];
    const inside = [box.width, box.height].map((side, i) => Math.max(0, Math.min(side, pixels[i])));
    if (!anywhere && inside.some((pixel, i) => pixel !== pixels[i])) return null;
    const { xaxis, yaxis } = this.plot._fullLayout;
    return [xaxis, yaxis].map((axis, i) => {
      const decimals = Math.max(0, Math.min(100, Math.ceil(Math.log10(Math.abs(axis._m)))));
      return Number(axis.p2l(inside[i]).toFixed(decimals));
    });
  }

  /** @param {PointerEvent} down */
  grab(down) {
    const target = /** @type {Element} */ (down.target);
    const [onHandle, { pointer }] = [target.closest(".dl-handle"), this.panel];
    const free = !target.closest(".modebar") && !this.plot._fullLayout?.dragmode;
    if (!pointer || down.button || !this.plot._fullLayout || !(onHandle || (free && this.under(down)))) return;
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
    const layout = { ...this.plot.layout, paper_bgcolor: this.player.colourOf("paper") };
    const image = make("img", { src: await plotly().toImage({ data, layout }, { scale: 2, width: layout.width, height: layout.height }) });
    await image.decode();
    return image;
  }

  destroy() {
    this.resizing.disconnect();
    const context = this.plot._fullLayout?.scene?._scene?.glplot?.gl;
    plotly()?.purge(this.plot);
    context?.getExtension("WEBGL_lose_context")?.loseContext();
  }
}
