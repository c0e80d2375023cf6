/**
 * An element with its attributes and children. Strings become text nodes, so they are never read as markup.
 * @param {string} tag @param {Record<string, string | number>} [attributes] @param {(Node | string)[]} children
 * @returns {any}
 */
export function make(tag, attributes = {}, ...children) {
  const drawn = ["svg", "g", "path", "text", "rect", "image"].includes(tag);
  const node = drawn ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  set(node, attributes);
  node.append(...children);
  return node;
}

/** Write only what differs: every write costs the browser a layout or a repaint.
 * @param {Element} node @param {Record<string, string | number | boolean>} attributes */
export function set(node, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (node.getAttribute(name) !== String(value)) node.setAttribute(name, String(value));
  }
}

/** @param {Element} node @param {string} text */
export function say(node, text) {
  const words = /** @type {Text} */ (node.firstChild ?? node.appendChild(new Text()));
  if (words.data !== text) words.data = text;
}

/** A button's picture, on a grid of 16 × 16. @param {string} d */
export const icon = (d) => make("svg", { viewBox: "0 0 16 16", "aria-hidden": "true" }, make("path", { d }));

/** @param {string} template @param {Record<string, string | number>} values for its {names} */
export const fill = (template, values) => template.replace(/{(\w+)}/g, (whole, name) => String(values[name] ?? whole));

/** Python has rounded the number; this only writes it out. @param {number} number */
export function written(number, digits = 15) {
  const clean = Number(number.toPrecision(digits));
  const extreme = clean !== 0 && (Math.abs(clean) < 1e-4 || Math.abs(clean) >= 1e9);
  return (extreme ? clean.toExponential() : String(clean)).replace("e+", "e").replaceAll("-", "−");
}

/** @param {() => void} act */
export const afterPaint = (act) => requestAnimationFrame(() => setTimeout(act));

/**
 * One view for each item of a list that changes. A view lasts for as long as its item's key does.
 * @template {{node: Element, destroy?: () => void}} View
 */
export class Views {
  /** @type {Map<string, View>} */
  byKey = new Map();

  /** @param {Element} parent @param {() => View} create */
  constructor(parent, create) {
    this.parent = parent;
    this.create = create;
  }

  get all() {
    return [...this.byKey.values()];
  }

  /** @template Item @param {Item[]} items @param {(item: Item, index: number) => string} keyOf @returns {[View, Item][]} */
  pair(items, keyOf) {
    const wanted = new Map(items.map(keyOf).map((key) => [key, this.byKey.get(key) ?? this.create()]));
    for (const [key, view] of this.byKey) {
      if (wanted.has(key)) continue;
      view.destroy?.();
      view.node.remove();
    }
    this.byKey = wanted;
    return this.all.map((view, index) => {
      const occupant = this.parent.children[index] ?? null;
      if (occupant !== view.node) this.parent.insertBefore(view.node, occupant);
      return [view, items[index]];
    });
  }
}
