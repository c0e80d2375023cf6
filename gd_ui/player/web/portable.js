/** Makes SVG from the page fit to stand alone. Slide and drawing programs know less of SVG than a browser does. */
import { set } from "./dom.js";

const STYLES = ["fill", "fill-opacity", "stroke", "stroke-opacity", "stroke-width", "stroke-linejoin"];
const TEXT_STYLES = [...STYLES, "font-weight", "text-anchor"];

/** Copies of the shapes, each with its own look, as a file has no style sheet. @param {Element} svg */
export function withStyles(svg) {
  const copy = /** @type {Element} */ (svg.cloneNode(true));
  const originals = svg.querySelectorAll("path, text");
  for (const [i, node] of copy.querySelectorAll("path, text").entries()) {
    const [style, isText] = [getComputedStyle(originals[i]), node.tagName === "text"];
    set(node, Object.fromEntries((isText ? TEXT_STYLES : STYLES).map((name) => [name, style.getPropertyValue(name)])));
    if (!isText) continue;
    // Not every program can put a label's outline behind its letters, so the letters are drawn again.
    node.after(node.cloneNode(true));
    node.nextElementSibling?.setAttribute("stroke", "none");
  }
  return [...copy.children];
}

/** The file's text, in SVG 1.1, which has no rgba() and no plain href. @param {Element} svg */
export function sourceOf(svg) {
  for (const node of svg.querySelectorAll("*")) {
    node.removeAttribute("color");
    for (const name of ["fill", "stroke"]) {
      const [, rgb, alpha] = node.getAttribute(name)?.match(/^rgba\((.*),(.*)\)$/) ?? [];
      const opacity = Number(alpha) * Number(node.getAttribute(`${name}-opacity`) ?? 1);
      if (rgb) set(node, { [name]: `rgb(${rgb})`, [`${name}-opacity`]: opacity });
    }
    const href = node.getAttribute("href");
    node.removeAttribute("href");
    if (href) node.setAttributeNS("http://www.w3.org/1999/xlink", "xlink:href", href);
  }
  return new XMLSerializer().serializeToString(svg);
}
