/** The tools that are seldom needed, behind one button. Reveal stays in view while the outcome is hidden. */
/** @import {Player} from "./player.js" */
import { icon, make, say, set } from "./dom.js";
import { Saving } from "./saving.js";

const DOTS = [3, 8, 13].map((x) => `M${x - 1.5} 8a1.5 1.5 0 1 0 3 0a1.5 1.5 0 1 0-3 0`).join("");
const SPEEDS = [0.25, 0.5, 1, 2, 4];

const button = () => make("button", { type: "button" });

export class Menu {
  opener = make("button", { type: "button", class: "dl-icon", "aria-expanded": "false" }, icon(DOTS));
  reveal = make("button", { type: "button", class: "dl-reveal" });
  pin = button();
  hide = button();
  speedName = make("span");
  speed = make("select", {}, ...SPEEDS.map((times) => make("option", { value: times }, `${times}×`)));
  list = make("div", { class: "dl-list", hidden: "" }, this.pin, this.hide);
  menu = make("div", { class: "dl-menu" }, this.opener, this.list);
  node = make("div", { class: "dl-tools" }, this.reveal, this.menu);

  /** @param {Player} player @param {AbortSignal} signal */
  constructor(player, signal) {
    this.player = player;
    const saving = new Saving(player, signal);
    this.saving = saving;
    this.node.prepend(saving.node);
    this.list.append(saving.png, saving.svg, saving.video, make("label", {}, this.speedName, this.speed));
    this.speed.value = "1";
    this.speed.onchange = () => (player.playback.speed = Number(this.speed.value));
    this.opener.onclick = () => this.open(this.list.hidden);
    this.menu.onkeydown = (/** @type {KeyboardEvent} */ { key }) => key === "Escape" && this.close();
    for (const name of ["pointerdown", "focusin"]) {
      document.addEventListener(name, ({ target }) => this.menu.contains(target) || this.open(false), { signal });
    }
    for (const [node, act] of [
      [this.pin, () => player.togglePin()],
      [this.hide, () => player.commit({ hide: "1" })],
      [this.reveal, () => player.commit({ hide: "0" })],
      [saving.png, () => saving.savePicture("png")],
      [saving.svg, () => saving.savePicture("svg")],
      [saving.video, () => saving.saveVideo()],
    ]) {
      node.onclick = () => {
        this.close();
        act();
      };
    }
  }

  /** @param {boolean} open */
  open(open) {
    this.list.hidden = !open;
    set(this.opener, { "aria-expanded": open });
  }

  close() {
    this.open(false);
    this.opener.focus({ preventScroll: true });
  }

  draw() {
    const { scene, pinned, hidden } = this.player;
    const { words } = scene;
    set(this.opener, { "aria-label": words.more, title: words.more });
    say(this.reveal, words.reveal);
    say(this.pin, pinned ? words.unpin : words.pin);
    say(this.hide, words.hide);
    say(this.speedName, words.speed);
    this.reveal.toggleAttribute("hidden", !hidden);
    this.hide.toggleAttribute("hidden", hidden);
    this.saving.draw();
  }
}
