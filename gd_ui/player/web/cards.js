/** A run's verdict: in full on a card, or in a word on a tab. */
/** @import {Run} from "./types.js" */
/** @import {Player} from "./player.js" */
import { make, say, set } from "./dom.js";
import { cardOf, colourOf } from "./marks.js";
import { dashArray } from "./paths.js";

/** What a card and a tab share: a sample of the run's line, and bringing the run forward when pointed at. */
class RunView {
  line = make("path", { d: "M2,5H30", "stroke-width": 2.5 });
  sample = make("svg", { width: 32, height: 10, "aria-hidden": "true" }, this.line);
  title = make("strong");
  id = "";

  /** @param {Player} player @param {any} node */
  constructor(player, node) {
    this.player = player;
    this.node = node;
    node.onpointerenter = (/** @type {PointerEvent} */ event) =>
      event.pointerType !== "touch" && player.pointAt(this.id);
    node.onpointerleave = () => player.pointAt("");
    node.addEventListener("focusin", () => node.querySelector(".dl-runner:focus-visible") && player.pointAt(this.id));
    node.addEventListener("focusout", () => player.pointAt(""));
  }

  /** @param {string} id @param {Run} run */
  drawRun(id, run, rank = 0) {
    const [{ tone, title }, { hidden }] = [cardOf(run), this.player];
    const [shown, own] = hidden ? ["grey", run.runner.colour || "ink"] : [tone, colourOf(run)];
    this.id = id;
    set(this.node, { style: `--tone:var(--dl-${shown});--own:var(--dl-${own});order:${rank}`, "data-tone": shown });
    set(this.line, { "stroke-dasharray": dashArray(run.runner.dash, 2.5) });
    say(this.title, hidden ? "" : title);
  }
}

export class TabView extends RunView {
  name = make("b");
  value = make("span");

  /** @param {Player} player */
  constructor(player) {
    super(player, make("button", { type: "button", class: "dl-tab" }));
    this.node.append(this.sample, this.name, " ", this.title, " ", this.value);
    this.node.onclick = () => player.select(this.id);
  }

  /** @param {string} id @param {Run} run @param {string} rate */
  draw(id, run, rate) {
    this.drawRun(id, run);
    set(this.node, { "aria-pressed": id === this.player.focus });
    say(this.name, run.runner.name);
    say(this.value, `α = ${rate}`);
  }
}

export class CardView extends RunView {
  name = make("button", { type: "button", class: "dl-runner" });
  text = make("span", { class: "dl-evidence" });
  advice = make("span", { class: "dl-advice" });
  note = make("span", { class: "dl-note" });
  remedy = make("button", { type: "button", class: "dl-remedy" });

  /** @param {Player} player */
  constructor(player) {
    super(player, make("div", { class: "dl-card", tabindex: -1 }));
    this.node.append(
      this.sample,
      this.name,
      make("p", {}, this.title, " ", this.text, " ", this.advice, " ", this.remedy, this.note),
    );
  }

  /** @param {string} id @param {Run} run @param {number} rank */
  draw(id, run, rank) {
    const [{ runner, batch, stale }, { player }, card] = [run, this, cardOf(run)];
    const remedy = batch === runner.own && !stale && player.edits.post ? runner.remedy : null;
    const choose = player.edits.post && runner.choose;
    this.drawRun(id, run, rank);
    set(this.node, { "data-named": Boolean(runner.name) });
    set(this.name, { "aria-pressed": id === player.focus && Boolean(choose), "aria-disabled": !choose });
    say(this.text, card.text);
    say(this.advice, card.advice);
    say(this.note, card.note ?? "");
    say(this.name, runner.name);
    say(this.remedy, remedy?.label ?? "");
    this.name.onclick = () => choose && player.commit(choose);
    set(this.remedy, { "data-cures": Boolean(remedy?.cures) });
    this.remedy.toggleAttribute("hidden", !remedy);
    this.remedy.onclick = () => {
      this.node.focus({ preventScroll: true }); // the button is about to go
      if (remedy) player.commit(remedy.changes);
    };
  }
}
