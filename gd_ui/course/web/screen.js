/** One screen. Its text unfolds as far as the first question that is still open. */
/** @import {Block, Outline, Screen} from "./types.js" */
import { button, element, marked } from "./elements.js";
import { Figure } from "./figure.js";
import { withLinks } from "./places.js";

export class ScreenView {
  text = element("div", "dl-text");
  unfolded = 0;
  /** @type {?{block: Block, node: HTMLElement, reply: HTMLElement, setting?: string}} */
  open = null;

  /** @param {Screen} screen @param {Outline} outline @param {any} tools
   * @param {number[]} answers given before @param {(answers: number[]) => void} save */
  constructor(screen, outline, tools, answers, save) {
    this.screen = screen;
    this.outline = outline;
    this.save = save;
    this.questions = screen.blocks.filter(({ kind }) => kind !== "prose");
    // The chapter may have been rewritten since.
    this.answers = answers.every((given, i) => this.questions[i]?.answers[given]) ? [...answers] : [];
    this.figure = screen.views.length ? new Figure(screen.views, outline, tools, () => this.check()) : null;
    const title = Object.assign(marked("h1", "", screen.title), { tabIndex: -1 });
    this.node = element("article", "dl-screen", title, ...(this.figure ? [this.figure.node] : []), this.text);
    this.node.lang = screen.language;
    if (screen.mistake) this.text.append(element("p", "dl-mistake", screen.mistake));
  }

  /** Once the screen is on the page, where its figure has a size. */
  begin() {
    this.figure?.open(this.questions[this.answers.length]?.kind === "predict", this.toBePlayed);
    this.unfold();
  }

  get toBePlayed() {
    return this.questions[this.answers.length]?.answers.some(({ step }) => step) ?? false;
  }

  /** @param {string} html */
  prose(html) {
    return withLinks(marked("div", "", html), this.outline);
  }

  unfold() {
    this.open = null;
    while (!this.open && this.unfolded < this.screen.blocks.length) {
      const block = this.screen.blocks[this.unfolded++];
      this.text.append(block.kind === "prose" ? this.prose(block.text) : this.question(block));
    }
    this.node.dataset.finished = !this.open;
  }

  /** @param {Block} block */
  question(block) {
    const { words } = this.outline;
    const reply = element("div", "dl-reply");
    reply.setAttribute("role", "status");
    const actions =
      block.kind === "predict"
        ? block.answers.map(({ text }, i) => button("dl-choice", () => this.answer(i), marked("span", "", text)))
        : [button("dl-help", () => this.demonstrate(block), words.demonstrate)];
    const node = element("section", `dl-question dl-${block.kind}`, element("h2", "", words[block.kind]));
    node.append(this.prose(block.text), ...actions, reply);
    const given = this.answers[this.questions.indexOf(block)];
    const question = { block, node, reply, setting: this.figure?.setting };
    if (given === undefined) this.open = question;
    else this.close(question, given);
    return node;
  }

  /** @param {Block} block */
  demonstrate({ answers }) {
    const answer = answers.find(({ right, stops }) => right && stops.some((row) => row.includes(1)));
    if (answer) this.figure?.demonstrate(answer);
  }

  /** @param {{block: Block, node: HTMLElement, reply: HTMLElement}} question @param {number} given */
  close({ block, node, reply }, given) {
    const { right, reply: text } = block.answers[given];
    const { words } = this.outline;
    node.dataset.right = String(right);
    node.querySelector(".dl-help")?.remove();
    node.querySelectorAll(".dl-choice").forEach((choice, i) => {
      choice.toggleAttribute("disabled", true);
      choice.classList.toggle("dl-chosen", i === given);
      choice.classList.toggle("dl-right", block.answers[i].right);
    });
    const verdict = block.kind === "task" ? words.met : right ? words.right : words.wrong;
    reply.replaceChildren(element("strong", "", verdict), this.prose(text));
  }

  /** @param {number} given */
  answer(given) {
    if (!this.open) return;
    const { block, node } = this.open;
    this.close(this.open, given);
    this.answers.push(given);
    this.save(this.answers);
    if (block.kind === "predict") this.figure?.reveal(this.toBePlayed);
    else if (this.questions[this.answers.length]?.kind === "predict") this.figure?.open(true, true);
    this.unfold();
    // As much of the new text as fits, without losing the reply.
    const { top } = /** @type {Element} */ (node.lastElementChild).getBoundingClientRect();
    const room = innerHeight - Number.parseFloat(getComputedStyle(node).scrollMarginTop) - 90;
    const fits = this.text.getBoundingClientRect().bottom - top < room;
    (fits ? this.text.lastElementChild : node.lastElementChild).scrollIntoView({ block: fits ? "nearest" : "start" });
  }

  /** The figure has come to rest: reply to what it shows. */
  check() {
    const { open, figure } = this;
    if (open?.block.kind !== "task" || !figure) return;
    const given = open.block.answers.findIndex((answer) => figure.meets(answer));
    if (open.block.answers[given]?.right) return this.answer(given);
    if (open.setting === figure.setting) return;
    open.setting = figure.setting;
    open.reply.replaceChildren(this.prose(open.block.answers[given]?.reply ?? ""));
    open.reply.scrollIntoView({ block: "nearest" });
  }

  destroy() {
    this.figure?.destroy();
  }
}
