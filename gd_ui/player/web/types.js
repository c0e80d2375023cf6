/**
 * The scene as it arrives from Python. `scene.py` says what each field means.
 *
 * @typedef {Record<string, string>} Changes  settings, written as in a link
 * @typedef {{rows: ArrayLike<number>[], width: number}} Column  per stop: frames × width numbers
 * @typedef {{tone: string, title: string, text: string, advice: string, score: number}} Card
 * @typedef {{frames: ArrayLike<number>, columns: Record<string, Column>, cards: Card[], symbols: string[], steered: boolean}} Reel
 * @typedef {{label: string, changes: Changes, alone?: boolean}} Action
 * @typedef {{reel: Reel, ground: string, name: string, colour: string, dash: string, remedy: ?Action, choose: ?Changes}} Runner
 * @typedef {{runner: Runner, reel: Reel, stop: number, stale: boolean}} Take  the run that a runner shows now
 * @typedef {string | Record<string, ArrayLike<number>>} Place
 * @typedef {{runner: string, span: "trail" | "path" | "ball" | "now" | "cells", x: Place, y: Place, z?: Place,
 *   colour?: string, width?: number, dash?: string, size?: number, symbol?: string, opacity?: number,
 *   arrow?: boolean, label?: string, group?: number, spoiler?: boolean, handle?: boolean,
 *   palette?: string[], box?: number[]}} Mark
 * @typedef {{mark: Mark, take: Take, step: number}} Item  a mark, with the run and the step to draw it at
 * @typedef {{setting: string, adds: boolean, value: string, size: number}} Pointer
 * @typedef {{name: string, title: string, figure: any, marks: Mark[], weight: number, pointer: ?Pointer,
 *   flat: ?Panel, spoiler: boolean}} Panel
 * @typedef {{setting: string, label: string, value: string, stops: string[], swept: string[], tones: string[],
 *   ticks: {at: number, label: string}[], reels: Record<string, Reel>, runners: string[]}} Slider
 * @typedef {{setting: string, label: string, on: boolean}} Switch
 * @typedef {{page: string, link: Changes, greeted: boolean, recalled: boolean, presenting: boolean, session: string, ack: number, showing: number, words: Record<string, string>,
 *   panels: Panel[], runners: Record<string, Runner>, sliders: Slider[], switches: Switch[], layout: string,
 *   focus: string, hidden: boolean, rejected: Changes}} Scene
 */
export {};
