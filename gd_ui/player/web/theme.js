/** The page's colours and type, as plain values that Plotly and a canvas can use. */
export class Theme {
  /** @type {Map<string, string>} */
  colours = new Map();

  /** @param {HTMLElement} probe an unseen element of the player @param {number} [zoom] */
  constructor(probe, zoom) {
    const style = getComputedStyle(probe);
    this.probe = probe;
    this.font = style.fontFamily;
    this.zoom = zoom ?? (Number(style.getPropertyValue("--dl-zoom")) || 1); // larger on a projector
    this.key = `${style.getPropertyValue("--dl-ink")} ${this.zoom}`;
  }

  /** @param {string} name a --dl-… colour of player.css */
  colour = (name) => {
    if (!this.colours.has(name)) {
      this.probe.style.color = `var(--dl-${name})`;
      // Plotly reads rgba() alone, and browsers write a mixed colour as color(srgb …).
      const colour = getComputedStyle(this.probe).color.replace(
        /color\(srgb (\S+) (\S+) ([^\s)]+)(?: \/ (\S+))?\)/,
        (_, r, g, b, alpha = 1) => `rgba(${[r, g, b].map((share) => Math.round(share * 255))},${alpha})`,
      );
      this.colours.set(name, colour);
    }
    return this.colours.get(name) ?? "";
  };

  /** A figure ready for Plotly, at a size. @param {any} given @param {number} width @param {number} height */
  figure(given, width, height) {
    const figure = this.applied(given);
    const font = { family: this.font, size: 12 * this.zoom, color: this.colour("muted") };
    const margin = Object.entries(figure.layout.margin).map(([side, gap]) => [side, gap * this.zoom]);
    Object.assign(figure.layout, { width, height, font, margin: Object.fromEntries(margin) });
    return figure;
  }

  /** A copy of a figure, with colours such as "$ink" filled in. @param {any} value @returns {any} */
  applied(value) {
    if (typeof value === "string") return /^\$[a-z]+\d?$/.test(value) ? this.colour(value.slice(1)) : value;
    if (Array.isArray(value)) return value.map((each) => this.applied(each));
    if (value?.constructor !== Object) return value;
    return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, this.applied(each)]));
  }
}
