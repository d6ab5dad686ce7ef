// Faces, time and solver iterations by frame.

import { freshContext, make } from "viewer/dom.js";
import { CATEGORIES, COLOURS, css } from "viewer/drawing/colours.js";
import { roomFor, rounded, whole } from "viewer/format.js";
import { key } from "viewer/panels/legend.js";

/**
 * @typedef {import("viewer/data/recording.js").Index} Index
 * @typedef {{name: string, values: number[]}} Series
 * @typedef {{title: string, places: number[], series: Series[]}} Chart Places are step numbers.
 */

/** Room above the highest value, in pixels. */
const HEADROOM = 12;

/** @type {(value: number) => string} */
const shown = (value) => (value >= 100 ? whole(Math.round(value)) : rounded(value, 2));

/** @type {(index: Index) => Chart[]} */
export function chartsOf({ reports, steps }) {
  if (reports.length === 0) {
    const series = [{ name: "", values: steps.map(({ faces }) => faces) }];
    return [{ title: "Faces", places: steps.map(({ number }) => number), series }];
  }
  const places = reports.map(({ frame }) => frame);
  /** @type {(name: string, field: keyof Index["reports"][0], factor?: number) => Series} */
  const of = (name, field, factor = 1) =>
    ({ name, values: reports.map((report) => report[field] * factor) });
  const times = /** @type {const} */ (["solve", "contact", "remesh"]);
  return [
    { title: "Faces", places, series: [of("", "faces")] },
    { title: "Time, ms", places, series: times.map((name) => of(name, name, 1000)) },
    { title: "Iterations", places, series: [of("CG", "cg"), of("Newton", "newton")] },
  ];
}

export class Plot {
  #chart;
  #last;
  #warned;
  #canvas = make("canvas", {});
  #readings;
  #place = 0;

  /** @param {Chart} chart @param {Index} index @param {(number: number) => void} seek */
  constructor(chart, { steps, warnings }, seek) {
    this.#chart = chart;
    this.#last = Math.max(steps[steps.length - 1].number, 1);
    this.#warned = new Set(warnings.map(({ step }) => steps[step].number));
    // Each reading has room for its longest, so that the plots keep their places.
    this.#readings = chart.series.map(({ values }) => {
      const reading = make("span", { className: "reading" });
      reading.style.minWidth = roomFor(values.map(shown));
      return reading;
    });
    const caption = make("figcaption", {}, make("b", {}, chart.title),
      ...chart.series.map(({ name }, i) => key(CATEGORIES[i], `${name} `, this.#readings[i])));
    this.element = make("figure", {}, caption, this.#canvas);
    /** @param {PointerEvent} event */
    const scrub = (event) => {
      if (event.buttons === 1) {
        seek((event.offsetX / this.#canvas.clientWidth) * this.#last);
      }
    };
    this.#canvas.addEventListener("pointerdown", scrub);
    this.#canvas.addEventListener("pointermove", scrub);
    new ResizeObserver(() => this.show(this.#place)).observe(this.#canvas);
  }

  /** @param {number} place */
  show(place) {
    this.#place = place;
    const { places, series } = this.#chart;
    const at = places.indexOf(place);
    series.forEach(({ values }, i) => {
      this.#readings[i].textContent = at < 0 ? "–" : shown(values[at]);
    });

    const context = freshContext(this.#canvas);
    const { clientWidth: width, clientHeight: height } = this.#canvas;
    const most = series.flatMap(({ values }) => values).reduce((a, b) => Math.max(a, b), 0) || 1;
    /** @type {(number: number) => number} */
    const across = (number) => 1 + ((width - 2) * number) / this.#last;
    context.fillStyle = css(COLOURS.plain);
    context.fillRect(0, height - 1, width, 1);
    context.fillRect(0, HEADROOM, width, 0.5);
    series.forEach(({ values }, i) => {
      const line = new Path2D();
      values.forEach((value, k) =>
        line.lineTo(across(places[k]), height - 1 - ((height - 1 - HEADROOM) * value) / most));
      context.strokeStyle = css(CATEGORIES[i]);
      context.lineWidth = 1.5;
      context.lineJoin = "round";
      context.stroke(line);
    });
    context.fillStyle = css(COLOURS.unknown);
    context.fillText(shown(most), 4, HEADROOM - 2);
    context.fillStyle = css(COLOURS.warning);
    this.#warned.forEach((number) => context.fillRect(across(number) - 1, height - 5, 2, 5));
    context.fillStyle = css(COLOURS.outline);
    context.fillRect(across(place) - 0.5, HEADROOM, 1, height);
  }
}
