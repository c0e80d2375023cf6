/** @import {Changes, Scene, Take} from "./types.js" */

/**
 * What the hand has changed and the server has not yet confirmed. These values win over any scene that
 * arrives, so a late reply never moves a slider back.
 */
export class Edits {
  /** @type {Map<string, {value: string, serial: number}>} serial is Infinity until the value is sent */
  pending = new Map();
  serial = 0;
  ack = 0;
  session = "";
  /** @type {?{draft: boolean}} what to send once the reply on its way has come */
  queued = null;
  last = {};
  retry = 0;
  sentAt = 0;

  /** @param {?(message: object) => void} post null when there is no server, as in a saved file */
  constructor(post) {
    this.post = post;
  }

  /** @param {Changes} changes @param {Scene} scene */
  change(changes, { sliders }) {
    // Without a server, only one of a run's sliders can be away from where it was saved.
    const moved = this.post
      ? []
      : sliders.filter(({ setting }) => setting in changes).flatMap(({ runners }) => runners);
    for (const { setting, runners } of sliders)
      if (runners.some((id) => moved.includes(id))) this.pending.delete(setting);
    for (const [name, value] of Object.entries(changes)) this.pending.set(name, { value, serial: Infinity });
  }

  /** @param {string} name @param {string} confirmed */
  value(name, confirmed) {
    return this.pending.get(name)?.value ?? confirmed;
  }

  /** @param {string} name @param {boolean} confirmed */
  isOn(name, confirmed) {
    return this.value(name, confirmed ? "1" : "0") === "1";
  }

  /** A fast hand must not bury a slow server, so a message waits for the reply to the last.
   * A draft asks for the run without sweeps. */
  send(draft = false) {
    this.queued = { draft };
    // A second draft may set out while the first is still away, which hides the time spent on the way.
    const away = this.serial - this.ack;
    if (this.post && (away <= 0 || (draft && away === 1 && performance.now() - this.sentAt > 20))) this.flush();
  }

  flush() {
    const draft = this.queued?.draft ?? false;
    this.queued = null;
    this.serial += 1;
    this.sentAt = performance.now();
    for (const edit of this.pending.values()) edit.serial = this.serial;
    const changes = Object.fromEntries([...this.pending].map(([name, edit]) => [name, edit.value]));
    this.last = { serial: this.serial, changes, draft };
    this.post?.(this.last);
    clearTimeout(this.retry);
    this.retry = setTimeout(() => this.flush(), 5000);
  }

  /** @param {Scene} scene */
  confirm(scene) {
    const restarted = scene.session !== this.session;
    this.session = scene.session;
    this.ack = scene.ack;
    this.serial = restarted ? scene.ack : Math.max(this.serial, scene.ack);
    for (const [name, edit] of this.pending) if (!restarted && edit.serial <= scene.ack) this.pending.delete(name);
    if (this.ack < this.serial) return;
    clearTimeout(this.retry);
    if (this.queued || (restarted && this.pending.size)) this.flush();
  }

  /**
   * The run to show for each runner: its own, or the one at a moved slider's stop. It is stale if only
   * the server can supply the right one.
   * @param {Scene} scene @returns {Record<string, Take>}
   */
  takes(scene) {
    const takes = Object.entries(scene.runners).map(([id, runner]) => {
      const moved = [...this.pending].flatMap(([name, { value }]) => {
        const slider = scene.sliders.find((slider) => slider.setting === name);
        if (name === "hide" || (slider && (slider.value === value || !slider.runners.includes(id)))) return [];
        return [{ reel: slider?.reels[id], stop: slider?.swept.indexOf(value) ?? -1 }];
      });
      const [{ reel, stop } = { reel: runner.reel, stop: 0 }] = moved;
      const known = moved.length <= 1 && reel && stop >= 0;
      return [id, known ? { runner, reel, stop, stale: false } : { runner, reel: runner.reel, stop: 0, stale: true }];
    });
    return Object.fromEntries(takes);
  }

  destroy() {
    clearTimeout(this.retry);
  }
}
