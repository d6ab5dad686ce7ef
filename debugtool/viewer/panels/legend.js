// Says what the colours mean.

import { make } from "viewer/dom.js";
import { css } from "viewer/drawing/colours.js";

/** @typedef {import("viewer/drawing/colours.js").Colour} Colour */

/** @type {(colour: Colour, ...words: (Node | string)[]) => HTMLElement} */
export function key(colour, ...words) {
  const swatch = make("span", { className: "swatch" });
  swatch.style.background = css(colour);
  return make("span", {}, swatch, ...words);
}

/** @type {(...entries: [Colour, string][]) => HTMLElement} */
export const keys = (...entries) =>
  make("div", { className: "keys" }, ...entries.map((entry) => key(...entry)));

/**
 * @param {string} title
 * @param {Colour[]} colours
 * @param {string[]} ticks Evenly spaced, from end to end.
 */
export function ramp(title, colours, ticks) {
  const bar = make("div", { className: "ramp" });
  bar.style.background = `linear-gradient(to right, ${colours.map(css).join(", ")})`;
  const labels = ticks.map((tick) => make("span", {}, tick));
  return make("div", {}, title, bar, make("div", { className: "ticks" }, ...labels));
}
