/** Small builders for the course's page. */

/** Strings among the children become text. @param {string} tag @param {string} style its classes
 * @param {(Node | string)[]} children @returns {any} */
export function element(tag, style = "", ...children) {
  const node = document.createElement(tag);
  if (style) node.className = style;
  node.append(...children);
  return node;
}

/** Only for HTML that Python made from a chapter. @param {string} tag @param {string} style @param {string} html */
export const marked = (tag, style, html) => Object.assign(element(tag, style), { innerHTML: html });

/** @param {string} style @param {string} href @param {(Node | string)[]} children */
export const link = (style, href, ...children) => Object.assign(element("a", style, ...children), { href });

/** @param {string} style @param {() => void} onclick @param {(Node | string)[]} children */
export const button = (style, onclick, ...children) =>
  Object.assign(element("button", style, ...children), { type: "button", onclick });

/** @param {string} text @param {Record<string, string | number>} values one for each {field} */
export const filled = (text, values) => text.replace(/\{(\w+)\}/g, (field, name) => String(values[name] ?? field));
