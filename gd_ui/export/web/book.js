/** The book stands in for the server: it hands the reader the screen that the address names, and the one after. */
import { element, link } from "../../course/web/elements.js";
import { addressOf, asked } from "../../course/web/places.js";
import { Progress } from "../../course/web/progress.js";
import read from "../../course/web/reader.js";
import { afterPaint } from "../../player/web/dom.js";
import { Player } from "../../player/web/player.js";
import { Receiver } from "../../player/web/wire.js";

/**
 * What `book.py` writes into the page. `opening` holds the outline and the `first` screen, and `files` has the address
 * of each other screen, in order.
 * @typedef {{name: string, title: string, lessons: string, trouble: string, opening: string,
 *   files: Record<string, string>}} Translation
 * @typedef {{languages: Record<string, Translation>, first: string, plotly: string, app: string}} Contents
 */

/** @param {string} packed gzip, in base 64 */
async function unpacked(packed) {
  const { body } = await fetch(`data:;base64,${packed}`);
  return new Uint8Array(await new Response(body?.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer());
}

/** @param {string} src @returns {Promise<any>} the script's element, once it has run or failed */
function run(src) {
  const script = Object.assign(element("script"), { src });
  document.head.append(script);
  return new Promise((done) => (script.onload = script.onerror = done)).then(() => document.head.removeChild(script));
}

class Book {
  header = element("header", "dl-book dl-colours");
  trouble = Object.assign(element("p", "dl-trouble dl-colours"), { role: "alert" });
  host = element("main");
  /** @type {Map<string, Promise<Uint8Array>>} */
  files = new Map();
  failing = new Set();
  figureIsUp = () => {};

  /** @param {Contents} contents */
  constructor(contents) {
    this.contents = contents;
    // Plotly takes the whole connection for seconds, so the first figure goes ahead of it.
    this.plotly = new Promise((resume) => (this.figureIsUp = () => void afterPaint(() => resume(contents.plotly))))
      .then((address) => this.load(address))
      .then((code) => run(URL.createObjectURL(new Blob([/** @type {any} */ (code)], { type: "text/javascript" }))));
    document.body.append(this.header, this.host, this.trouble);
  }

  get language() {
    const wishes = [new URLSearchParams(location.search).get("lang"), navigator.language.split("-")[0]];
    return wishes.find((code) => Object.hasOwn(this.contents.languages, code ?? "")) ?? "en";
  }

  /** A page on a disk may not fetch a file, but it may run one. It is tried until it arrives. @param {string} address */
  async download(address) {
    for (let count = 0; ; count++) {
      const { packed } = await run(`${address}&try=${count}`);
      this.failing[packed ? "delete" : "add"](address);
      this.trouble.textContent = this.failing.size ? this.contents.languages[this.language].trouble : "";
      if (packed) return unpacked(packed);
      await new Promise((resume) => setTimeout(resume, Math.min(250 * 2 ** count, 4000)));
    }
  }

  /** @param {string} address */
  load(address) {
    const file = this.files.get(address) ?? this.download(address);
    this.files.set(address, file);
    return file;
  }

  async show() {
    const { language, host, plotly } = this;
    const { opening, files } = this.contents.languages[language];
    const keys = [this.contents.first, ...Object.keys(files)];
    const at = keys.indexOf(asked() ?? "");
    /** @param {Uint8Array} data */
    const deliver = (data) => language === this.language && read({ host, data, player: { Player, Receiver }, plotly });
    this.drawHeader();
    deliver(await unpacked(opening));
    if (at > 0) deliver(await this.load(files[keys[at]]));
    this.figureIsUp();
    if (keys[at + 1] in files) deliver(await this.load(files[keys[at + 1]]));
  }

  drawHeader() {
    const { language } = this;
    const { languages, app } = this.contents;
    document.documentElement.lang = language;
    document.title = `${languages[language].title} · Descent Lab`;
    const others = Object.keys(languages).filter((code) => code !== language);
    const switches = others.map((code) => {
      const address = new URL(location.href);
      address.searchParams.set("lang", code);
      const onclick = (/** @type {Event} */ click) => {
        click.preventDefault();
        history.pushState(null, "", address);
        this.show();
      };
      return Object.assign(link("", address.href, languages[code].name), { lang: code, onclick });
    });
    const lessons = Object.assign(link("", `${app}/?lang=${language}`, languages[language].lessons), {
      target: "_blank",
    });
    this.header.replaceChildren(element("b", "", "Descent Lab"), ...(app ? [lessons] : []), ...switches);
  }
}

/** A newcomer begins at the first figure, and anyone else at the map. @param {Contents} contents */
export default function open(contents) {
  const [chapter, screen] = contents.first.split("/").map(Number);
  if (!asked() && !new Progress().load().last) history.replaceState(null, "", addressOf({ chapter, screen }));
  const book = new Book(contents);
  addEventListener("popstate", () => book.show());
  book.show();
}
