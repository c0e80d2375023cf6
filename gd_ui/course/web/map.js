/** The map of chapters, with the glossary beneath it. */
/** @import {Chapter, Outline} from "./types.js" */
/** @import {Progress} from "./progress.js" */
import { element, filled, link, marked } from "./elements.js";
import { addressOf, asked, keyOf, placesOf, withLinks } from "./places.js";

/** One dot for each screen of a chapter. @param {Chapter} chapter @param {Progress} progress */
export function dots({ number, screens }, progress) {
  const links = screens.map(({ name }, i) => {
    const place = { chapter: number, screen: i + 1 };
    const dot = link(progress.answers(keyOf(place)) ? "dl-seen" : "", addressOf(place));
    dot.title = `${i + 1}. ${name}`;
    dot.setAttribute("aria-label", dot.title);
    if (keyOf(place) === asked()) dot.setAttribute("aria-current", "step");
    return dot;
  });
  return element("span", "dl-dots-row", ...links);
}

/** @param {Outline} outline @param {Progress} progress */
export function mapOf(outline, progress) {
  const { words, chapters, mistakes } = outline;
  const places = placesOf(outline);
  const last = places.find((place) => keyOf(place) === progress.record.last);
  const notes = [...(asked() ? [words.missing] : []), ...mistakes];
  const rows = chapters.map((chapter) => {
    const done = chapter.screens.every((_, i) => progress.answers(keyOf({ chapter: chapter.number, screen: i + 1 })));
    return element(
      "li",
      done ? "dl-done" : "",
      element("span", "dl-number", String(chapter.number)),
      link("", addressOf({ chapter: chapter.number, screen: 1 }), marked("span", "", chapter.title)),
      withLinks(marked("p", "", chapter.summary), outline),
      dots(chapter, progress),
    );
  });
  return element(
    "div",
    "dl-map",
    ...notes.map((note) => element("p", "dl-mistake", note)),
    element(
      "header",
      "",
      Object.assign(element("h1", "", words.title), { tabIndex: -1 }),
      element("p", "", words.promise),
      link("dl-action dl-main", addressOf(last ?? places[0]), last ? filled(words.resume, last) : words.start),
    ),
    element("ol", "", ...rows),
    element("details", "", element("summary", "", words.glossary), marked("dl", "dl-prose", outline.glossary)),
  );
}
