/**
 * An element with its attributes and children. Strings become text nodes, so they are never read as markup.
 * @param {string} tag @param {Record<string, string | number>} [attributes] @param {(Node | string)[]} children
 * @returns {any}
 */
export function make(tag, attributes = {}, ...children) {
  const drawn = ["svg", "g", "path", "text"].includes(tag);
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

/**
 * Keep one view for each key, in order, making and dropping views as keys come and go.
 * @template {{node: Element, destroy?: () => void}} View
 * @param {Element} parent @param {Map<string, View>} views @param {string[]} keys @param {(key: string) => View} create
 */
export function keep(parent, views, keys, create) {
  for (const [key, view] of views) {
    if (keys.includes(key)) continue;
    view.destroy?.();
    view.node.remove();
    views.delete(key);
  }
  return keys.map((key, index) => {
    const view = views.get(key) ?? create(key);
    views.set(key, view);
    if (parent.children[index] !== view.node) parent.insertBefore(view.node, parent.children[index] ?? null);
    return view;
  });
}
