/** Moves, adds and removes the rows of a table on its chart. It only rewrites their text: Python fits the model. */
/** @import {Chart} from "./chart.js" */
/** @import {Rows, Tool} from "./types.js" */
import { valueAt } from "./axes.js";
import { make, say, set, Views } from "./dom.js";
import { distance } from "./paths.js";

const REACH = 22; // pixels from a point within which a press means that point

export class RowEditor {
  label = make("span");
  buttons = new Views(make("span", { class: "dl-tool-list" }), () => ({ node: make("button", { type: "button" }) }));
  node = make("div", { class: "dl-row-tools", hidden: "" }, this.label, this.buttons.parent);
  ring = make("div", { class: "dl-grip", hidden: "" });
  /** @type {?Rows} */
  rows = null;
  chosen = "";
  dragging = false;

  /** @param {Chart} chart */
  constructor(chart) {
    this.chart = chart;
  }

  attach() {
    const { frame, overlay } = this.chart;
    overlay.over.append(this.ring);
    frame.addEventListener("lostpointercapture", () => this.setDragging(false));
    frame.addEventListener("pointermove", (/** @type {PointerEvent} */ event) => this.hover(event));
    frame.addEventListener("pointerleave", () => this.mark(null));
    // A finger on a point drags the point. Anywhere else it scrolls the page.
    const keepStill = (/** @type {Event} */ event) => this.dragging && event.preventDefault();
    frame.addEventListener("touchmove", keepStill, { passive: false });
  }

  /** @param {?Rows} rows */
  show(rows) {
    this.rows = this.chart.player.edits.post ? rows : null;
    this.node.toggleAttribute("hidden", !this.rows);
    set(this.chart.node, { "data-tool": this.tool?.action ?? "" });
    if (!this.rows) return;
    say(this.label, this.rows.label);
    for (const [{ node }, tool] of this.buttons.pair(this.rows.tools, keyOf)) {
      say(node, tool.label);
      set(node, { "aria-pressed": tool === this.tool });
      node.onclick = () => {
        this.chosen = keyOf(tool);
        this.show(this.rows);
      };
    }
  }

  /** @param {boolean} dragging */
  setDragging(dragging) {
    this.dragging = dragging;
    this.chart.node.toggleAttribute("data-dragging", dragging);
  }

  get tool() {
    return this.rows?.tools.find((tool) => keyOf(tool) === this.chosen) ?? this.rows?.tools[0];
  }

  /** The table with every edit so far, even one that the server has not yet answered. */
  get cells() {
    const text = this.chart.player.edits.value("data", this.rows?.link.data ?? "");
    return text.split(";").map((row) => row.split(","));
  }

  /** @param {PointerEvent} event @returns {?{row: number, spot: number[]}} */
  pointNear(event) {
    const { chart, cells } = this;
    const [xs, ys] = [0, 1].map((column) => cells.map((row) => Number(row[column])));
    const [spots, pointer] = [chart.overlay.pixels(xs, ys), chart.pixelAt(event)];
    const gaps = spots.map((spot) => distance(spot, pointer));
    const row = gaps.indexOf(Math.min(...gaps));
    return gaps[row] <= REACH ? { row, spot: spots[row] } : null;
  }

  /** @param {PointerEvent} event */
  hover(event) {
    if (!this.rows || this.dragging) return;
    this.mark(this.tool?.action === "add" ? null : (this.pointNear(event)?.spot ?? null));
  }

  /** @param {?number[]} spot */
  mark(spot) {
    this.ring.toggleAttribute("hidden", !spot);
    this.chart.node.toggleAttribute("data-on-point", Boolean(spot));
    if (spot) set(this.ring, { style: `left:${spot[0]}px;top:${spot[1]}px` });
  }

  /** @param {PointerEvent} down */
  press(down) {
    const { chart, rows, tool, cells } = this;
    if (!rows || !tool) return;
    const { player, overlay } = chart;
    /** @param {PointerEvent} event */
    const within = (event) => chart.pixelAt(event).map((pixel, i) => Math.max(0, Math.min(overlay.size[i], pixel)));
    /** @param {number[]} spot */
    const written = (spot) => spot.slice(0, rows.free).map((pixel, i) => String(valueAt(chart.axes[i], pixel)));
    const changes = () => ({ ...rows.link, data: cells.join(";") });
    const near = this.pointNear(down);

    if (tool.action === "add" && distance(within(down), chart.pixelAt(down)) === 0) {
      chart.follow(down, false, (up) => {
        cells.push([...written(within(up)), ...(tool.y ? [tool.y] : [])]);
        player.commit(changes());
      });
    } else if (tool.action === "remove" && near) {
      chart.follow(down, false, () => {
        cells.splice(near.row, 1);
        this.mark(null);
        player.commit(changes());
      });
    } else if (tool.action === "move" && near) {
      let moved = false;
      chart.follow(down, true, (event, held) => {
        moved ||= distance(chart.pixelAt(event), chart.pixelAt(down)) > 3;
        this.setDragging(held);
        if (!moved) return;
        const spot = within(event);
        this.mark([spot[0], rows.free > 1 ? spot[1] : near.spot[1]]);
        cells[near.row].splice(0, rows.free, ...written(spot));
        player.held = held;
        if (held) player.preview(changes(), true);
        else player.commit(changes());
      });
    }
  }
}

/** @param {Tool} tool */
const keyOf = ({ action, y }) => `${action} ${y}`;
