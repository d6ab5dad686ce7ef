// Holds what the user has chosen, and keeps the views and panels showing it.

import { StepState } from "viewer/data/step_state.js";
import { byId, find, make } from "viewer/dom.js";
import { cutSolids } from "viewer/drawing/cut.js";
import { buildDrawing } from "viewer/drawing/drawing.js";
import { FILLS } from "viewer/drawing/fills.js";
import { changedPoints } from "viewer/drawing/marks.js";
import { Space } from "viewer/drawing/space.js";
import { counted } from "viewer/format.js";
import {
  add, boxAround, boxCentre, boxCorners, boxRadius, isFinitePoint,
} from "viewer/geometry/vector.js";
import { describeElement, linksTo } from "viewer/panels/inspector.js";
import { MatrixPanel } from "viewer/panels/matrix_panel.js";
import { describeChanges } from "viewer/panels/notes.js";
import { Timeline } from "viewer/panels/timeline.js";
import { Viewport } from "viewer/webgl/viewport.js";

/**
 * @typedef {import("viewer/data/mesh.js").Element} Element
 * @typedef {import("viewer/geometry/vector.js").Box} Box
 */

/** Cloth whose whole path is more than this many times its size is followed, not framed. */
const FOLLOW_RATIO = 4;
/** A focus shows this many times the size of its subject, and at least this share of the cloth. */
const FOCUS_MARGIN = 2.5;
const LEAST_FOCUS = 0.03;

/** @type {(centre: number[], reach: number) => Box} */
const cube = (centre, reach) =>
  ({ low: add(centre, [-reach, -reach, -reach]), high: add(centre, [reach, reach, reach]) });

export class Viewer {
  fill = FILLS[0];
  /** @type {Set<string>} */
  marks = new Set();
  /** @type {import("viewer/drawing/cut.js").Cut | null} */
  cut = null;
  /** @type {{kind: Element["kind"], handle: import("viewer/data/mesh.js").Handle} | null} */
  #selection = null;
  #recording;
  #origin;
  #radius;
  #stage;
  #matrix = new MatrixPanel();

  /** @param {import("viewer/data/recording.js").Recording} recording */
  constructor(recording) {
    const { index } = recording;
    this.#recording = recording;
    this.state = new StepState(recording, 0);
    this.timeline = new Timeline(index, (step) => this.#showStep(step));
    this.world = new Viewport(find("world", HTMLCanvasElement), true, (one) => this.select(one));
    this.uv = new Viewport(find("uv", HTMLCanvasElement), false, (one) => this.select(one));

    const start = boxAround(this.state.mesh.positions);
    this.#origin = boxCentre(start);
    this.#radius = boxRadius(start);
    const shells = this.state.colliders.shells.map(({ points }) => boxAround(points))
      .filter((box) => boxRadius(box) < FOLLOW_RATIO * this.#radius);
    const space = new Space(this.state.mesh, this.#origin);
    const corners = [index.bounds, ...shells].flatMap(boxCorners).map((at) => space.place(at));
    this.#stage = boxRadius(index.bounds) > FOLLOW_RATIO * this.#radius ? null : boxAround(corners);
  }

  /** @param {Element | null} element */
  select(element) {
    const handle = element && this.state.mesh.numbering[element.kind].handles[element.index];
    this.#selection = element && handle ? { kind: element.kind, handle } : null;
    this.refresh();
  }

  /** Zooms to the selection; or else to what the step changed. */
  focus() {
    const selected = this.#selected();
    for (const view of [this.world, this.uv]) {
      if (view.space) {
        const points = selected ? view.space.points(selected.kind, selected.index)
          : changedPoints(this.state, view.space);
        this.#zoomTo(view, points);
      }
    }
  }

  /** @param {import("viewer/data/recording.js").Warning} warning */
  visit({ step, position }) {
    this.timeline.goTo(step);
    if (position && this.world.space) {
      this.world.fit(cube(this.world.space.place(position), this.#radius / FOCUS_MARGIN));
    }
  }

  refresh() {
    const { mesh, solids, matrix, step } = this.state;
    const choices = { fill: this.fill, marks: this.marks, selected: this.#selected() };
    this.timeline.show(step);
    byId("summary").textContent = [
      counted(mesh.count("face"), "face"),
      counted(mesh.count("node"), "node"),
      ...(solids.count > 0 ? [counted(solids.count, "tetrahedron", "tetrahedra")] : []),
    ].join(" · ");
    this.#showElement(choices.selected);
    this.#showChanges();
    this.#matrix.show(matrix);

    const space = new Space(mesh, this.#origin, this.cut && cutSolids(solids, this.cut));
    const drawing = buildDrawing(this.state, space, choices);
    byId("legend").replaceChildren(...drawing.legends);
    const stage = this.#stage ?? cube(boxCentre(boxAround(space.nodes)), this.#radius);
    this.world.show(space, drawing, stage);
    if (!byId("uv-view").hidden) {
      const flat = new Space(mesh, null);
      const flatDrawing = buildDrawing(this.state, flat, choices);
      this.uv.show(flat, flatDrawing, flatDrawing.box);
    }
  }

  /** @param {number} step */
  #showStep(step) {
    if (step !== this.state.step) {
      this.state = new StepState(this.#recording, step);
      this.refresh();
    }
  }

  /** @returns {Element | null} */
  #selected() {
    if (!this.#selection) {
      return null;
    }
    const { kind, handle } = this.#selection;
    const index = this.state.mesh.numbering[kind].find(handle);
    return index < 0 ? null : { kind, index };
  }

  /** @param {Viewport} view @param {number[][]} points */
  #zoomTo(view, points) {
    if (view.space && points.some(isFinitePoint)) {
      const box = boxAround(points);
      const size = points.length > 1 ? FOCUS_MARGIN * boxRadius(box) : 0;
      const least = LEAST_FOCUS * boxRadius(boxAround(view.space.verts));
      view.fit(cube(boxCentre(box), Math.max(size, least)));
    }
  }

  /** @param {Element | null} selected */
  #showElement(selected) {
    if (selected) {
      find("kind", HTMLSelectElement).value = selected.kind;
      find("index", HTMLInputElement).valueAsNumber = selected.index;
      const links = linksTo((element) => this.select(element));
      byId("element").replaceChildren(...describeElement(this.state, selected, links));
      return;
    }
    const text = this.#selection ? `That ${this.#selection.kind} does not exist at this step.`
      : "Click the mesh, or type an index of the exported mesh, from 0.";
    byId("element").replaceChildren(make("p", { className: "faint" }, text));
  }

  #showChanges() {
    byId("changes-section").hidden = !this.marks.has("changes");
    if (this.marks.has("changes")) {
      const links = linksTo((element) => this.select(element));
      const earlierLinks = linksTo((element) => {
        this.timeline.stepBy(-1);
        this.select(element);
      });
      const parts = describeChanges(this.state.changes(), links, earlierLinks);
      byId("changes").replaceChildren(...parts);
    }
  }
}
