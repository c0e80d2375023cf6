/** @import {Changes, Scene, Run} from "./types.js" */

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
  /** @type {Set<string>} the sliders and maps whose costly sweeps are to be asked for */
  wanted = new Set();
  last = {};
  retry = 0;
  sentAt = 0;

  /** @param {((message: object) => void) | null} post null when there is no server, as in a saved file */
  constructor(post) {
    this.post = post;
  }

  /** @param {Changes} changes @param {Scene} scene */
  change(changes, { sliders }) {
    // Without a server, a run can follow only one of its sweeps away from where it was saved.
    for (const moved of this.post ? [] : sliders.filter(({ setting }) => setting in changes)) {
      for (const other of sliders) {
        if (moved.runners.some((id) => other.runners.includes(id) && other.sweeps[id] !== moved.sweeps[id]))
          this.pending.delete(other.setting);
      }
    }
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

  /** @param {string} setting of a slider that came without its sweeps */
  want(setting) {
    this.wanted.add(setting);
    this.send();
  }

  flush() {
    const draft = this.queued?.draft ?? false;
    this.queued = null;
    this.serial += 1;
    this.sentAt = performance.now();
    for (const edit of this.pending.values()) edit.serial = this.serial;
    const changes = Object.fromEntries([...this.pending].map(([name, edit]) => [name, edit.value]));
    this.last = { serial: this.serial, changes, draft, wanted: [...this.wanted] };
    this.wanted.clear();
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

  /** The run to show for each runner. @param {Scene} scene @returns {Record<string, Run>} */
  runs(scene) {
    const runs = Object.keys(scene.runners).map((id) => {
      const run = this.run(scene, id);
      return [id, (run.stale && this.runOnMap(scene, id)) || run];
    });
    return Object.fromEntries(runs);
  }

  /** A map holds a run for each pair of its pointer's stops. @param {Scene} scene @param {string} id @returns {?Run} */
  runOnMap({ panels, runners, sliders }, id) {
    const { grid, pointer } = panels.find(({ grid }) => grid?.runner === id) ?? {};
    if (!grid || !pointer?.stops) return null;
    const [names, stops] = [[pointer.setting, pointer.upright], pointer.stops];
    if ([...this.pending.keys()].some((name) => name !== "hide" && !names.includes(name))) return null;
    const [column, row] = names.map((name, i) =>
      stops[i].indexOf(this.value(name, sliders.find(({ setting }) => setting === name)?.value ?? "")),
    );
    if (column < 0 || row < 0) return null;
    return { runner: runners[id], batch: grid.batch, stop: row * stops[0].length + column, stale: false };
  }

  /** Its own run, or the one at a moved slider's stop. It is stale if only the server can supply the right one.
   * @param {Scene} scene @param {string} id @returns {Run} */
  run({ runners, sliders }, id) {
    const runner = runners[id];
    const own = { runner, batch: runner.own, stop: 0, stale: false };
    const sweeps = [...this.pending].flatMap(([name, { value }]) => {
      const slider = sliders.find(({ setting }) => setting === name);
      if (name === "hide" || (slider && (slider.value === value || !slider.runners.includes(id)))) return [];
      return [slider?.sweeps[id]];
    });
    if (!sweeps.length) return own;
    const [batch] = sweeps;
    if (!batch || sweeps.some((other) => other !== batch)) return { ...own, stale: true };
    // Several sliders may share one sweep, over the grid of their stops.
    const offsets = sliders
      .filter((slider) => slider.sweeps[id] === batch)
      .map(({ setting, value, swept, stride }) => (stride ?? 1) * swept.indexOf(this.value(setting, value)));
    if (offsets.some((offset) => offset < 0)) return { ...own, stale: true };
    return { ...own, batch, stop: offsets.reduce((sum, offset) => sum + offset) };
  }

  destroy() {
    clearTimeout(this.retry);
  }
}
