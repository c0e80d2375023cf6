/** Where the student is, and the links to other places. The address bar alone says which screen is on show. */
/** @import {Outline, Place} from "./types.js" */

/** @param {Place} place */
export const keyOf = ({ chapter, screen }) => `${chapter}/${screen}`;

/** Every screen, in order. @param {Outline} outline @returns {Place[]} */
export const placesOf = ({ chapters }) =>
  chapters.flatMap(({ number, screens }) => screens.map((_, i) => ({ chapter: number, screen: i + 1 })));

/** The screen that the address asks for, which may not exist; null for the map. */
export function asked() {
  const query = new URLSearchParams(location.search);
  return query.has("chapter") ? `${query.get("chapter")}/${query.get("screen") ?? 1}` : null;
}

/** The address of a screen, or of the map. It keeps the other settings, such as the language. @param {Place} [place] */
export function addressOf(place) {
  const query = new URLSearchParams(Object.entries(place ?? {}).map(([name, value]) => [name, String(value)]));
  for (const [name, value] of new URLSearchParams(location.search)) {
    if (name !== "chapter" && name !== "screen") query.set(name, value);
  }
  return `${location.pathname}${query.size ? "?" : ""}${query}`;
}

/** A link to a lesson or to practice. It opens a new tab, so that the student keeps their place here.
 * @param {string} path such as /practice?topic=loss @param {Outline} outline */
export function inApp(path, { app, language }) {
  return { href: `${app}${path}${path.includes("?") ? "&" : "?"}lang=${language}`, target: "_blank" };
}

/** A chapter's links lead within the course, or to the app. With no app, only their words are left.
 * @param {any} node @param {Outline} outline */
export function withLinks(node, outline) {
  for (const anchor of node.querySelectorAll('a[href^="/"]')) {
    const [href, alone] = [anchor.getAttribute("href"), anchor.parentNode.childNodes.length === 1];
    const [path, query] = href.split("?");
    const { chapter, screen = 1 } = /** @type {any} */ (Object.fromEntries(new URLSearchParams(query)));
    anchor.className = alone ? "dl-action" : "";
    if (path === "/course") anchor.href = addressOf(chapter && { chapter, screen });
    else if (outline.app) Object.assign(anchor, inApp(href, outline));
    else anchor.replaceWith(...(alone ? [] : anchor.childNodes));
  }
  return node;
}
