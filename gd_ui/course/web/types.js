/**
 * The course as it arrives from `pages.py`. All text is HTML, but for `words`, `mistakes`, `name` and `label`.
 *
 * @typedef {{chapter: number, screen: number}} Place
 * @typedef {{number: number, title: string, summary: string, screens: {name: string}[]}} Chapter
 * @typedef {{language: string, words: Record<string, string>, chapters: Chapter[], glossary: string,
 *   mistakes: string[], app: string}} Outline  `app` is the address of the lessons, if there are any
 * @typedef {{right: boolean, text: string, reply: string, step: number, stops: Uint8Array[]}} Answer
 *   A task's answer holds from `step` on, at the stops that are marked 1 in the row of the view on show.
 * @typedef {{kind: "prose" | "predict" | "task", text: string, answers: Answer[]}} Block
 * @typedef {{label: string, scene: any, lesson: string}} View  a figure has one for each of its buttons
 * @typedef {{title: string, language: string, blocks: Block[], views: View[], mistake?: string}} Screen
 */
export {};
