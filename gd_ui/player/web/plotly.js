/**
 * All dealings with Plotly. Names that begin with "_", and the classes in STYLE, are private to it:
 * test_player.py fails when an upgrade moves one.
 */
/** @import {Axis} from "./types.js" */
import { make } from "./dom.js";

const STYLE = `
.dl-sketch ~ .dl-plot :is(.overplot, .gridlayer) { display: none; }
[data-pointer="true"] .nsewdrag { cursor: crosshair; }
.dl-plot .gl-container canvas { cursor: grab; }
:is([data-without~="zoom"], [data-panel="diagram"], [data-panel="chain"]) .modebar { display: none; }
@media (width < 720px) { .dl-plot .modebar { display: none; } }`;
document.head.append(make("style", {}, STYLE));

const plotly = () => /** @type {any} */ (window).Plotly;

/** @type {boolean | undefined} */
let webGL;
export function hasWebGL() {
  if (webGL !== undefined) return webGL;
  const context = make("canvas").getContext("webgl");
  context?.getExtension("WEBGL_lose_context")?.loseContext();
  webGL = Boolean(context);
  return webGL;
}

/** One Plotly figure, which keeps the student's zoom or turn for as long as its axes are the same. */
export class Plot {
  node = make("div", { class: "dl-plot" });
  /** @type {any} the layout last given, before any zoom */
  layout = null;
  /** @type {unknown} a promise, while Plotly is still drawing */
  drawn = null;

  /** @param {() => void} moved the axes were zoomed or panned @param {() => void} redraw */
  constructor(moved, redraw) {
    this.reset = () => {
      this.layout = null;
      redraw();
    };
    this.listeners = { plotly_relayout: moved, plotly_relayouting: moved, plotly_doubleclick: this.reset };
  }

  /** @returns {Axis[]} */
  get axes() {
    const { xaxis, yaxis } = this.node._fullLayout;
    return [xaxis, yaxis].map(({ type, range, _offset, _length }, i) => ({
      ...{ log: type === "log", offset: _offset, length: _length },
      ...{ first: range[i], last: range[1 - i] },
    }));
  }

  /** The 3-D view, if this is one. */
  get solid() {
    return this.node._fullLayout?.scene?._scene;
  }

  /** Whether Plotly has its own use for a press here. @param {Element} target */
  wants(target) {
    return Boolean(target.closest(".modebar") || this.node._fullLayout?.dragmode);
  }

  /** @param {any} layout @param {string} name */
  sameRange(layout, name) {
    return Boolean(this.layout) && String(layout[name]?.range) === String(this.layout[name]?.range);
  }

  /** Whether a figure can be drawn without new axes. @param {any} layout */
  hasAxesOf(layout) {
    return this.layout?.width === layout.width && ["xaxis", "yaxis"].every((name) => this.sameRange(layout, name));
  }

  /** A copy of the layout, zoomed or turned as this plot is. @param {any} given */
  asViewed(given) {
    const layout = structuredClone(given);
    for (const name of ["xaxis", "yaxis"]) {
      if (layout[name] && this.sameRange(given, name)) layout[name].range = [...this.node._fullLayout[name].range];
    }
    if (this.solid && this.layout) layout.scene.camera = this.solid.getCamera();
    return layout;
  }

  /** @param {object[]} data @param {any} given @param {Record<string, string>} words */
  async draw(data, given, words) {
    const layout = this.asViewed(given);
    this.layout = given;
    const { home, pan } = plotly().Icons;
    const resetButton = { name: "reset", title: words.reset, icon: home, click: this.reset };
    const panButton = { name: "pan", title: words.pan, icon: pan, attr: "dragmode", val: "pan", click: this.pan };
    this.drawn = plotly().react(this.node, data, layout, {
      modeBarButtons: [layout.scene ? [resetButton] : ["zoomIn2d", "zoomOut2d", panButton, resetButton]],
      ...{ displaylogo: false, showSendToCloud: false, showTips: false, doubleClick: false },
      ...{ locale: "lab", locales: { lab: { dictionary: words } } },
    });
    for (const [name, act] of Object.entries(this.listeners)) {
      this.node.removeListener(name, act);
      if (!layout.scene) this.node.on(name, act);
    }
    await this.drawn;
    // Plotly's own turntable locks the camera for half a second after each drawing, and so all through a replay.
    const camera = this.solid?.camera;
    camera?.view.setMode("turntable");
    if (camera) Object.assign(camera, { up: [0, 0, 1], keyBindingMode: "rotate" });
  }

  /** Plotly's own button cannot be switched off again. */
  pan = () => {
    const usual = this.layout.dragmode ?? "zoom";
    plotly().relayout(this.node, { dragmode: this.node._fullLayout.dragmode === "pan" ? usual : "pan" });
  };

  /** @returns {Promise<Element>} */
  async svg() {
    const { data, layout } = this.node;
    const size = { width: layout.width, height: layout.height };
    const text = await plotly().toImage({ data, layout }, { format: "svg", imageDataOnly: true, ...size });
    return new DOMParser().parseFromString(text, "image/svg+xml").documentElement;
  }

  /** The 3-D view as it is now. Its canvas is blank again once the browser has shown it. */
  solidCanvas() {
    this.solid.glplot.redraw();
    return this.solid.glplot.canvas;
  }

  async destroy() {
    await this.drawn; // Plotly fails if its figure is taken away meanwhile
    const context = this.solid?.glplot?.gl;
    plotly()?.purge(this.node);
    context?.getExtension("WEBGL_lose_context")?.loseContext();
  }
}
