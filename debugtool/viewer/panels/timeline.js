// Playing, stepping and scrubbing.

import { byId, find } from "viewer/dom.js";
import { roomFor, whole } from "viewer/format.js";
import { clamp } from "viewer/geometry/vector.js";
import { chartsOf, Plot } from "viewer/panels/plots.js";

/** @typedef {import("viewer/data/recording.js").Index} Index */

/** Slow enough to see each one. */
const OPERATIONS_A_SECOND = 8;

/** @type {(index: Index, step: number) => string} */
function label({ kind, steps, total, fps }, step) {
  const { number, frame, operation } = steps[step];
  const place = `${whole(number)} of ${whole(total - 1)}`;
  if (kind === "run") {
    return `Frame ${place} · ${(number / fps).toFixed(2)} s`;
  }
  const when = frame === undefined ? "" : ` · frame ${frame}`;
  return `Step ${place}${when} · ${operation ?? "whole mesh"}`;
}

/** @type {(index: Index) => number} Step numbers a second. */
export const playRate = ({ kind, fps, steps, total }) =>
  (kind === "run" ? fps : (OPERATIONS_A_SECOND * total) / steps.length);

export class Timeline {
  #index;
  #go;
  #plots;
  #step = 0;
  /** The animation frame that is waited for, while playing. */
  #request = 0;
  #scrub = find("scrub", HTMLInputElement);

  /** @param {Index} index @param {(step: number) => void} go Must call `show`. */
  constructor(index, go) {
    this.#index = index;
    this.#go = go;
    this.#plots = chartsOf(index).map((chart) =>
      new Plot(chart, index, (number) => this.goTo(this.#stepAt(number + 0.5))));
    byId("timeline").hidden = index.steps.length < 2;
    byId("plots").append(...this.#plots.map(({ element }) => element));
    // If the label's width changed, the scrubber would move under the pointer.
    byId("step").style.width = roomFor(index.steps.map((_, step) => label(index, step)));
    this.#scrub.max = String(index.steps.length - 1);
    this.#scrub.addEventListener("input", () => this.goTo(this.#scrub.valueAsNumber));
    byId("back").addEventListener("click", () => this.stepBy(-1));
    byId("forward").addEventListener("click", () => this.stepBy(1));
    byId("play").addEventListener("click", () => this.toggle());
  }

  /** @param {number} step */
  show(step) {
    this.#step = step;
    this.#scrub.valueAsNumber = step;
    byId("step").textContent = label(this.#index, step);
    this.#plots.forEach((plot) => plot.show(this.#index.steps[step].number));
  }

  /** @param {number} step Also pauses. */
  goTo(step) {
    this.pause();
    this.#go(clamp(step, 0, this.#index.steps.length - 1));
  }

  /** @param {number} steps */
  stepBy(steps) {
    this.goTo(this.#step + steps);
  }

  /** Plays in a loop and in real time, skipping steps if drawing is slower; or pauses. */
  toggle() {
    if (this.#request !== 0) {
      this.pause();
      return;
    }
    const { steps, total } = this.#index;
    const rate = playRate(this.#index);
    const first = steps[this.#step].number;
    const began = performance.now();
    const tick = () => {
      this.#request = requestAnimationFrame(tick);
      const step = this.#stepAt((first + ((performance.now() - began) / 1000) * rate) % total);
      if (step !== this.#step) {
        this.#go(step);
      }
    };
    byId("play").ariaPressed = "true";
    tick();
  }

  pause() {
    cancelAnimationFrame(this.#request);
    this.#request = 0;
    byId("play").ariaPressed = "false";
  }

  /** @param {number} number Gives the last step at or before it. */
  #stepAt(number) {
    const after = this.#index.steps.findIndex((step) => step.number > number);
    return after < 0 ? this.#index.steps.length - 1 : Math.max(after - 1, 0);
  }
}
