/** The menu's buttons that save the slide, and the bar that shows how far a video has got. */
/** @import {Player} from "./player.js" */
import { make, say, set } from "./dom.js";
import { HEIGHT, Slide, WIDTH } from "./slide.js";
import { canRecord, videoOf } from "./video.js";

const button = () => make("button", { type: "button" });

export class Saving {
  png = button();
  svg = button();
  video = button();
  cancel = button();
  bar = make("progress", { style: "width:6em;accent-color:var(--dl-accent)" });
  message = make("span", { role: "status" });
  node = make("div", { class: "dl-tools", hidden: "" }, this.message, this.bar, this.cancel);
  /** @type {?AbortController} */
  recording = null;
  failed = false;

  /** @param {Player} player @param {AbortSignal} signal */
  constructor(player, signal) {
    this.player = player;
    signal.addEventListener("abort", () => this.recording?.abort());
    this.cancel.onclick = () => {
      this.recording?.abort();
      this.failed = false;
      this.draw();
    };
  }

  /** @param {"png" | "svg"} format */
  async savePicture(format) {
    const [slide, { step }] = [new Slide(this.player), this.player.playback];
    try {
      if (format === "svg") return this.download(new Blob([await slide.svg(step)], { type: "image/svg+xml" }), "svg");
      const canvas = make("canvas", { width: 2 * WIDTH, height: 2 * HEIGHT });
      await slide.paint(canvas.getContext("2d"), step);
      this.download(await new Promise((done) => canvas.toBlob(done)), "png");
    } finally {
      slide.destroy();
    }
  }

  async saveVideo() {
    this.recording = new AbortController();
    this.failed = false;
    const { signal } = this.recording;
    this.bar.value = 0;
    this.draw();
    try {
      this.download(await videoOf(this.player, (share) => (this.bar.value = share), signal), "mp4");
    } catch (error) {
      this.failed = !signal.aborted;
      if (this.failed) console.error(error);
    }
    this.recording = null;
    this.draw();
  }

  /** @param {Blob} file @param {string} suffix */
  download(file, suffix) {
    const href = URL.createObjectURL(file);
    make("a", { href, download: `${this.player.scene.page}.${suffix}` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }

  draw() {
    const { ready, scene } = this.player;
    const { words } = scene;
    say(this.png, words.picture);
    say(this.svg, words.drawing);
    say(this.video, canRecord ? words.video : words.noVideo);
    say(this.message, this.failed ? words.videoFailed : "");
    say(this.cancel, this.failed ? words.close : words.cancel);
    set(this.bar, { "aria-label": words.video });
    this.node.toggleAttribute("hidden", !this.recording && !this.failed);
    this.bar.toggleAttribute("hidden", !this.recording);
    for (const save of [this.png, this.svg]) save.toggleAttribute("disabled", !ready);
    this.video.toggleAttribute("disabled", !ready || !canRecord || Boolean(this.recording));
  }
}
