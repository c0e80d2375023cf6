/**
 * The scene as it arrives from Python, where `scene.py` says what each field means.
 *
 * @typedef {Record<string, string>} Changes  settings, written as in a link
 * @typedef {{rows: ArrayLike<number>[], width: number}} Column  per stop: frames × width numbers
 * @typedef {{tone: string, title: string, text: string, advice: string, note: string, score: number}} Card
 * @typedef {{frames: ArrayLike<number>, columns: Record<string, Column>, cards: Card[], symbols: string[],
 *   steered: boolean}} Batch  a runner's runs, one for each stop of a slider
 * @typedef {{label: string, changes: Changes, cures: boolean}} Action
 * @typedef {{own: Batch, ground: string, name: string, colour: string, dash: string, setting: string,
 *   remedy: ?Action, choose: ?Changes}} Runner
 * @typedef {string | Record<string, ArrayLike<number>>} Place
 * @typedef {{runner: string, span: "trail" | "path" | "ball" | "now" | "dial" | "cells" | "curve" | "shading"
 *   | "links", x: Place, y: Place, z?: Place,
 *   colour?: string, width?: number, dash?: string, size?: number, symbol?: string, opacity?: number,
 *   arrow?: boolean, label?: string, value?: Place, group?: number, spoiler?: boolean, handle?: boolean,
 *   detail?: boolean, filled?: boolean,
 *   palette?: string[], box?: number[], ramp?: number[]}} Mark
 * @typedef {{setting: string, adds: boolean, value: string, size: number, upright: string,
 *   stops?: string[][]}} Pointer
 * @typedef {{data: any[], layout: any, labels?: {text: string, x: number[], y: number[]}[]}} Figure
 * @typedef {{name: string, title: string, hint: string, figure: Figure, marks: Mark[], weight: number, pointer: ?Pointer,
 *   flat: ?Panel, spoiler: boolean, awaits: string, grid?: {runner: string, batch: Batch},
 *   rows?: Rows}} Panel
 * @typedef {{action: "move" | "add" | "remove", label: string, y: string}} Tool
 * @typedef {{label: string, link: Changes, free: number, tools: Tool[]}} Rows  see `rows.py`
 * @typedef {{setting: string, label: string, value: string, stops: string[], swept: string[], tones: string[],
 *   ticks: {at: number, label: string}[], sweeps: Record<string, Batch>, runners: string[], stride?: number,
 *   waiting?: boolean}} Slider
 * @typedef {{setting: string, label: string, on: boolean}} Switch
 * @typedef {{label: string, stops: string[], named: string[]}} Dial
 * @typedef {{page: string, greeted: boolean, presenting: boolean, session: string,
 *   ack: number, showing: number, words: Record<string, string>, panels: Panel[], runners: Record<string, Runner>,
 *   sliders: Slider[], switches: Switch[], dial: ?Dial, layout: string, without?: string[], autoplay?: boolean,
 *   caption?: string, focus: string, hidden: boolean, rejected?: Changes}} Scene
 */

/**
 * What the player makes of it.
 *
 * @typedef {{runner: Runner, batch: Batch, stop: number, stale: boolean}} Run  the one that a runner shows now
 * @typedef {?{stop: number, stops: number}} DialPosition
 * @typedef {{runs: Record<string, Run>, pinned: ?Record<string, Run>, step: number, hidden: boolean, pointed: string,
 *   dial: DialPosition}} View  all that decides how marks are drawn
 * @typedef {{mark: Mark, run: Run, step: number, dial?: DialPosition}} Item  a mark, and where to draw it
 * @typedef {{log: boolean, offset: number, length: number, first: number, last: number}} Axis
 *   first and last are its values at the left and right, or top and bottom; on a log axis, their logarithms
 * @typedef {{values: Changes, stops: Record<string, number>, dial: number, step: number, steps: number, atEnd: boolean,
 *   playing: boolean, hidden: boolean, stale: boolean, tone: string, card: Card, cards: Record<string, Card>}} State
 */
export {};
