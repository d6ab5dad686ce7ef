// Connects the page's buttons, menus and keys to a Viewer.

import { adjacency } from "viewer/data/adjacency.js";
import { KINDS } from "viewer/data/mesh.js";
import { byId, find, make } from "viewer/dom.js";
import { CUT_SIDES } from "viewer/drawing/cut.js";
import { FILLS } from "viewer/drawing/fills.js";
import { MARKS } from "viewer/drawing/marks.js";
import { counted, whole } from "viewer/format.js";
import { distance } from "viewer/geometry/vector.js";
import { connectKeys } from "viewer/panels/keys.js";
import { listWarnings } from "viewer/panels/notes.js";
import { connectSaving } from "viewer/panels/saving.js";

/** @typedef {import("viewer/viewer.js").Viewer} Viewer */

/** @param {Viewer} viewer */
function connectHeader({ state: { index } }) {
  document.title = `${index.title} · pleat`;
  byId("title").textContent = index.title;
  byId("thinned").hidden = index.steps.length === index.total;
  byId("thinned").textContent = `Thinned to fit the page: ${whole(index.steps.length)} of ` +
    counted(index.total, index.kind === "run" ? "frame" : "step");
}

/** @param {Viewer} viewer */
function connectLayouts(viewer) {
  const { mesh, matrix } = viewer.state;
  /** @type {Record<string, boolean>} */
  const offered = { world: true, uv: mesh.uvs.length > 0, matrix: matrix !== null };
  const buttons = [...byId("layouts").querySelectorAll("button")];
  /** @param {string} layout */
  const choose = (layout) => {
    buttons.forEach((button) => button.setAttribute("aria-pressed", `${button.value === layout}`));
    byId("uv-view").hidden = layout !== "uv";
    byId("matrix-view").hidden = layout !== "matrix";
  };
  for (const button of buttons) {
    button.disabled = !offered[button.value];
    button.addEventListener("click", () => {
      choose(button.value);
      viewer.refresh();
    });
  }
  choose(offered.uv ? "uv" : "world");
}

/** @param {Viewer} viewer */
function connectOverlays(viewer) {
  const { mesh, index } = viewer.state;
  const fills = find("fill", HTMLSelectElement);
  const offered = FILLS.filter(({ suits }) => suits?.(viewer.state) ?? true);
  fills.append(...offered.map(({ id, name }) => make("option", { value: id }, name)));
  const breaks = index.reports.some(({ islands }) => islands > index.reports[0].islands);
  fills.value = index.kind === "snapshots" ? "plain" : breaks ? "islands" : offered[0].id;
  viewer.fill = offered[fills.selectedIndex];
  fills.addEventListener("change", () => {
    viewer.fill = offered[fills.selectedIndex];
    viewer.refresh();
  });

  /** @type {Record<string, boolean>} */
  const shownAtFirst = {
    wireframe: true,
    colliders: true,
    warnings: true,
    pins: mesh.pins.some((group) => group >= 0),
    sewing: adjacency(mesh).edgeFaces.some((faces) => faces.length === 0),
    changes: index.kind === "snapshots",
  };
  viewer.marks = new Set(MARKS.map(({ id }) => id).filter((id) => shownAtFirst[id]));
  for (const { id, name } of MARKS) {
    const box = make("input", { type: "checkbox", id: `show-${id}` });
    box.checked = viewer.marks.has(id);
    box.addEventListener("change", () => {
      viewer.marks[box.checked ? "add" : "delete"](id);
      viewer.refresh();
    });
    const label = make("label", {}, box, name);
    byId("marks").append(label);
  }
}

/** @param {Viewer} viewer */
function connectCut(viewer) {
  const menu = find("cut-axis", HTMLSelectElement);
  const slider = find("cut-depth", HTMLInputElement);
  byId("cut").hidden = viewer.state.solids.count === 0;
  menu.append(...[...CUT_SIDES.keys()].map((name) => make("option", {}, name)));
  const move = () => {
    const outward = CUT_SIDES.get(menu.value);
    viewer.cut = outward ? { outward, depth: slider.valueAsNumber } : null;
    viewer.refresh();
  };
  menu.addEventListener("change", move);
  slider.addEventListener("input", move);
}

/** @param {Viewer} viewer */
function connectCamera(viewer) {
  const { up } = viewer.state.index;
  const axes = new Map([["X", [1, 0, 0]], ["Y", [0, 1, 0]], ["Z", [0, 0, 1]]]);
  const name = [...axes].find(([, axis]) => distance(axis, up) < 1e-9)?.[0] ?? "Gravity";
  axes.set(name, up);
  const menu = find("up", HTMLSelectElement);
  menu.append(...[...axes.keys()].map((axis) => make("option", {}, axis)));
  menu.value = name;
  viewer.world.camera.up = up;
  menu.addEventListener("change", () => {
    viewer.world.camera.up = axes.get(menu.value) ?? up;
    viewer.world.fit();
  });
  const views = [viewer.world, viewer.uv];
  byId("fit").addEventListener("click", () => views.forEach((view) => view.fit()));
  byId("focus").addEventListener("click", () => viewer.focus());
}

/** @param {Viewer} viewer */
function connectFollowing(viewer) {
  const { stage } = viewer;
  const menu = find("follow", HTMLSelectElement);
  byId("following").hidden = viewer.state.index.steps.length < 2;
  menu.append(...stage.subjects.map(({ name }) => make("option", {}, name)));
  menu.selectedIndex = stage.subjects.indexOf(stage.followed);
  menu.addEventListener("change", () => {
    stage.followed = stage.subjects[menu.selectedIndex];
    viewer.refresh();
    viewer.world.fit();
  });
}

/** @param {Viewer} viewer */
function connectSearch(viewer) {
  const kinds = find("kind", HTMLSelectElement);
  const field = find("index", HTMLInputElement);
  const search = () => {
    const kind = KINDS[kinds.selectedIndex];
    const count = viewer.state.mesh.count(kind);
    const index = field.valueAsNumber;
    viewer.select({ kind, index });
    if (field.value !== "" && !(Number.isInteger(index) && index >= 0 && index < count)) {
      const text = `There is no ${kind} ${field.value}: the mesh has ${counted(count, kind)}.`;
      byId("element").replaceChildren(make("p", { className: "broken" }, text));
    }
  };
  kinds.addEventListener("change", search);
  field.addEventListener("input", search);
}

/** @param {Viewer} viewer */
function connectLinks({ timeline }) {
  // Each step replaces the links, so one must stay from its press until its click.
  for (const id of ["index", "element", "changes"]) {
    byId(id).addEventListener("pointerdown", () => timeline.pause());
    byId(id).addEventListener("focusin", () => timeline.pause());
  }
}

/** @param {Viewer} viewer */
export function connectControls(viewer) {
  connectHeader(viewer);
  connectLayouts(viewer);
  connectOverlays(viewer);
  connectCut(viewer);
  connectCamera(viewer);
  connectFollowing(viewer);
  connectSearch(viewer);
  connectLinks(viewer);
  connectSaving(viewer);
  connectKeys(viewer);
  const { warnings } = viewer.state.index;
  byId("warnings-section").hidden = warnings.length === 0;
  byId("warnings").append(...listWarnings(warnings, (warning) => viewer.visit(warning)));
}
