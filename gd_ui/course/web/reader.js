/** The reader shows the screen that the address names. Python sends each screen before it is asked for. */
/** @import {Outline, Place} from "./types.js" */
import { button, element, filled, link, marked } from "./elements.js";
import { dots, mapOf } from "./map.js";
import { addressOf, asked, keyOf, placesOf } from "./places.js";
import { Progress } from "./progress.js";
import { ScreenView } from "./screen.js";

class Reader {
  node = element("div", "dl-course dl-colours");
  progress = new Progress();
  /** @type {Map<string, Uint8Array>} */
  screens = new Map();
  outline = /** @type {Outline} */ ({});
  /** @type {?ScreenView} */
  view = null;
  drawn = "";
  listening = new AbortController();

  /** @param {Element} host @param {any} tools the player's modules, and a promise of Plotly */
  constructor(host, tools) {
    this.tools = tools;
    this.path = location.pathname;
    host.append(this.node);
    this.node.onclick = (/** @type {MouseEvent} */ click) => this.follow(click);
    addEventListener("popstate", () => location.pathname === this.path && this.show(true), this.listening);
  }

  /** @param {Uint8Array} bytes */
  unpack(bytes) {
    return new this.tools.Receiver().read(bytes);
  }

  /** @param {Uint8Array} bytes */
  receive(bytes) {
    const { outline = this.outline, screens } = this.unpack(bytes);
    if (outline.language !== this.outline.language) this.screens.clear();
    this.outline = outline;
    for (const [key, screen] of Object.entries(screens)) this.screens.set(key, screen);
    this.show();
  }

  /** A link within the course needs no new page. @param {MouseEvent} click */
  follow(click) {
    const anchor = /** @type {Element} */ (click.target).closest("a");
    if (!anchor || anchor.target || click.ctrlKey || click.metaKey || click.shiftKey) return;
    if (anchor.origin !== location.origin || anchor.pathname !== location.pathname) return;
    click.preventDefault();
    if (anchor.href !== location.href) history.pushState(null, "", anchor.href);
    // As for the Back button. Whoever supplies the screens listens for this too, and sends those that come next.
    dispatchEvent(new PopStateEvent("popstate"));
  }

  /** @param {boolean} moved by the student, whose attention should follow */
  show(moved = false) {
    const places = placesOf(this.outline);
    const index = places.findIndex((place) => keyOf(place) === asked());
    const wanted = `${asked()} ${this.outline.language} ${this.screens.has(asked() ?? "")}`;
    if (wanted === this.drawn) return;
    this.drawn = wanted;
    this.view?.destroy();
    this.view = null;
    this.progress.load();
    if (index < 0) this.node.replaceChildren(mapOf(this.outline, this.progress));
    else this.showScreen(places[index], places[index - 1], places[index + 1]);
    if (!moved) return;
    this.node.querySelector("h1")?.focus({ preventScroll: true });
    this.node.scrollIntoView({ block: "start", behavior: "instant" });
  }

  /** @param {Place} place @param {Place} [before] @param {Place} [after] */
  showScreen(place, before, after) {
    const { outline, progress } = this;
    const { words } = outline;
    const key = keyOf(place);
    const [bytes, answers] = [this.screens.get(key), progress.answers(key) ?? []];
    progress.save(key, answers);
    if (bytes) {
      this.view = new ScreenView(this.unpack(bytes), outline, this.tools, answers, (all) => progress.save(key, all));
    }
    const chapter = outline.chapters.find(({ number }) => number === place.chapter) ?? outline.chapters[0];
    const again = () => {
      progress.save(key, []);
      this.drawn = "";
      this.show(true);
    };
    const onward = !after ? words.finish : after.chapter === place.chapter ? words.next : words.nextChapter;
    this.node.replaceChildren(
      element(
        "nav",
        "dl-where",
        link("", addressOf(), words.map),
        element(
          "span",
          "dl-chapter",
          element("b", "", filled(words.chapter, place)),
          marked("span", "", chapter.title),
        ),
        dots(chapter, progress),
      ),
      this.view?.node ?? element("div", "dl-screen", element("p", "dl-loading", words.loading)),
      element(
        "footer",
        "dl-onward",
        link("dl-action", addressOf(before), words.back),
        link("dl-action dl-main", addressOf(after), onward),
        button("dl-help dl-again", again, words.again),
      ),
    );
    this.view?.begin();
  }

  destroy() {
    this.listening.abort();
    this.view?.destroy();
    this.node.remove();
  }
}

/** @type {WeakMap<Element, Reader>} */
const readers = new WeakMap();

/** Called with each message from Python. @param {{host: Element, data: Uint8Array, player: any, plotly: any}} given */
export default function read({ host, data, player, plotly }) {
  if (!readers.has(host)) readers.set(host, new Reader(host, { ...player, plotly }));
  readers.get(host)?.receive(data);
}

/** @param {Element} host */
export function destroy(host) {
  readers.get(host)?.destroy();
  readers.delete(host);
}
