// Holds what the user has chosen, and keeps the views and panels showing it.

import { StepState } from "viewer/data/step_state.js";
import { byId, find, make } from "viewer/dom.js";
import { cutSolids } from "viewer/drawing/cut.js";
import { buildDrawing } from "viewer/drawing/drawing.js";
import { FILLS } from "viewer/drawing/fills.js";
import { changedPlaces, elementPlace } from "viewer/drawing/places.js";
import { Space } from "viewer/drawing/space.js";
import { Stage } from "viewer/drawing/stage.js";
import { counted } from "viewer/format.js";
import { nearestPoint } from "viewer/geometry/vector.js";
import { describeElement, linksTo } from "viewer/panels/inspector.js";
import { MatrixPanel } from "viewer/panels/matrix_panel.js";
import { describeChanges } from "viewer/panels/notes.js";
import { Timeline } from "viewer/panels/timeline.js";
import { Viewport } from "viewer/webgl/viewport.js";

/**
 * @typedef {import("viewer/data/mesh.js").Element} Element
 * @typedef {import("viewer/data/recording.js").Warning} Warning
 */

/** A focus shows at least this share of the cloth; a warning, whose place is rougher, the next. */
const LEAST_FOCUS = 0.03;
const LEAST_AROUND_WARNING = 0.08;

/** @type {(state: StepState, warning: Warning) => Element | null} Or else the nearest Node. */
function elementOf({ mesh }, { element, position }) {
  const kind = element?.kind ?? "node";
  const index = element ? mesh.numbering[kind].resolve(element.object, element.slot + 1)
    : position ? nearestPoint(mesh.positions, position) : -1;
  return index < 0 ? null : { kind, index };
}

export class Viewer {
  fill = FILLS[0];
  /** @type {Set<string>} */
  marks = new Set();
  /** @type {import("viewer/drawing/cut.js").Cut | null} */
  cut = null;
  /** @type {{kind: Element["kind"], handle: import("viewer/data/mesh.js").Handle} | null} */
  #selection = null;
  #recording;
  #matrix = new MatrixPanel();

  /** @param {import("viewer/data/recording.js").Recording} recording */
  constructor(recording) {
    const { index } = recording;
    this.#recording = recording;
    this.state = new StepState(recording, 0);
    this.timeline = new Timeline(index, (step) => this.#showStep(step));
    this.world = new Viewport(find("world", HTMLCanvasElement), true, (one) => this.select(one));
    this.uv = new Viewport(find("uv", HTMLCanvasElement), false, (one) => this.select(one));
    this.stage = new Stage(this.state);
  }

  /** @param {Element | null} element */
  select(element) {
    const handle = element && this.state.mesh.numbering[element.kind].handles[element.index];
    this.#selection = element && handle ? { kind: element.kind, handle } : null;
    this.refresh();
  }

  /** The viewports that are on the page. */
  views() {
    return byId("uv-view").hidden ? [this.world] : [this.world, this.uv];
  }

  /** Goes to the selection; or else to what the step changed. */
  focus() {
    const selected = this.#selected();
    for (const view of this.views()) {
      const points = view.space &&
        (selected ? elementPlace(view.space, selected) : changedPlaces(this.state, view.space)[0]);
      if (points?.length) {
        view.focus(points, LEAST_FOCUS);
      }
    }
  }

  /** @param {Warning} warning */
  visit(warning) {
    this.timeline.goTo(warning.step);
    const element = elementOf(this.state, warning);
    this.select(element);
    for (const view of this.views()) {
      const { space } = view;
      const points = space && element ? elementPlace(space, element) : [];
      if (space && points.length > 0) {
        const ring = warning.position ? [space.place(warning.position)] : [];
        view.focus(points, LEAST_AROUND_WARNING, ring);
      }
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

    const space = new Space(mesh, this.stage.origin, this.cut && cutSolids(solids, this.cut));
    const drawing = buildDrawing(this.state, space, choices);
    byId("legend").replaceChildren(...drawing.legends);
    this.world.show(space, drawing, this.stage.followed.box(this.state));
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

  /** @param {Element | null} selected */
  #showElement(selected) {
    if (selected) {
      find("kind", HTMLSelectElement).value = selected.kind;
      // Writing what is being typed would drop its zeros and dots, and move the caret.
      const field = find("index", HTMLInputElement);
      if (field.valueAsNumber !== selected.index) {
        field.valueAsNumber = selected.index;
      }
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
