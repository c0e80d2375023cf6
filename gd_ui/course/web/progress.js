/**
 * What the student has done, kept in the browser. Later releases must go on reading this:
 * {"version": 1, "last": "4/2", "screens": {"4/2": [the answer given to each question, by its number from 0]}}
 */
const KEY = "descent-lab.course";

export class Progress {
  /** @type {{version: number, last?: string, screens: Record<string, number[]>}} */
  record = { version: 1, screens: {} };
  writable = true;

  /** Another tab may have added to it, so it is read again before each use. */
  load() {
    try {
      const stored = JSON.parse(localStorage.getItem(KEY) ?? "null");
      if (stored?.version > 1) this.writable = false; // it is a later release's, and not ours to overwrite
      if (this.writable && stored?.screens?.constructor === Object) this.record = stored;
    } catch {
      // Some embedded frames have no storage. Progress then lasts as long as the page.
    }
    return this.record;
  }

  /** @param {string} screen @returns {?number[]} null if it has not been opened */
  answers(screen) {
    const answers = this.record.screens[screen];
    return Array.isArray(answers) ? answers : null;
  }

  /** @param {string} screen @param {number[]} answers */
  save(screen, answers) {
    this.load().screens[screen] = answers;
    this.record.last = screen;
    try {
      if (this.writable) localStorage.setItem(KEY, JSON.stringify(this.record));
    } catch {
      this.writable = false;
    }
  }
}
