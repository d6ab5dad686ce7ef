// One element's data, with a link to everything that it refers to.

import { adjacency } from "viewer/data/adjacency.js";
import { EDGE_KEPT, EDGE_SEWN, EDGE_TORN, STALE, UNSET } from "viewer/data/mesh.js";
import { faceFit, faceStrain } from "viewer/data/readings.js";
import { factList, make } from "viewer/dom.js";
import { capital, coordinates, metric, percent, rounded } from "viewer/format.js";
import { area, restCorners, shape, SHAPE_MEASURES } from "viewer/geometry/measures.js";
import { distance } from "viewer/geometry/vector.js";

/**
 * @typedef {import("viewer/data/step_state.js").StepState} StepState
 * @typedef {import("viewer/data/mesh.js").Kind} Kind
 * @typedef {import("viewer/data/mesh.js").Element} Element
 * @typedef {import("viewer/dom.js").Fact} Fact
 * @typedef {(kind: Kind, indices: number[]) => (HTMLElement | string)[]} Links
 * @typedef {(state: StepState, index: number, links: Links) => Fact[]} Describe
 */

const MOST_LINKS = 24;

/**
 * @param {(element: Element) => void} follow
 * @returns {Links}
 */
export const linksTo = (follow) => (kind, indices) => {
  const links = indices.slice(0, MOST_LINKS).map((index) => (index < 0
    ? make("span", { className: "broken" }, index === STALE ? "stale" : "unset")
    : make("button", {
      className: "link",
      ariaLabel: `${capital(kind)} ${index}`,
      onclick: () => follow({ kind, index }),
    }, String(index))));
  const more = indices.length > MOST_LINKS ? [`and ${indices.length - MOST_LINKS} more`] : [];
  return links.length > 0 ? [...links, ...more] : ["none"];
};

/** @type {Describe} */
const describeNode = ({ mesh }, node, links) => [
  ["Position", coordinates(mesh.positions[node])],
  ["Pin group", mesh.pins[node] < 0 ? "none" : String(mesh.pins[node])],
  ["Verts", ...links("vert", adjacency(mesh).nodeVerts[node])],
];

/** @type {Describe} */
function describeVert({ mesh }, vert, links) {
  const sizing = mesh.sizing[vert];
  return [
    ["Node", ...links("node", [mesh.vertNodes[vert]])],
    ["Edges", ...links("edge", adjacency(mesh).vertEdges[vert])],
    ["Rest", coordinates(mesh.vertRest(vert))],
    ["UV", mesh.uvs[vert] ? coordinates(mesh.uvs[vert]) : "none"],
    ["Sizing", sizing ? `${metric(sizing.long, 2)} by ${metric(sizing.short, 2)}` : "none"],
  ];
}

/** @type {Describe} */
function describeEdge({ mesh }, edge, links) {
  const near = adjacency(mesh);
  const [from, to] = mesh.edgeVerts[edge];
  const traits = Object.entries({
    thread: near.isThread(edge),
    seam: near.twins[edge] >= 0,
    kept: mesh.edgeFlags[edge] & EDGE_KEPT,
    sewn: mesh.edgeFlags[edge] & EDGE_SEWN,
    torn: mesh.edgeFlags[edge] & EDGE_TORN,
  }).flatMap(([trait, holds]) => (holds ? [trait] : []));
  return [
    ["Verts", ...links("vert", [from, to])],
    ["Faces", ...links("face", near.edgeFaces[edge])],
    ["Twin", ...links("edge", near.twins[edge] === UNSET ? [] : [near.twins[edge]])],
    ["Flags", traits.join(", ") || "none"],
    ["Length", metric(distance(mesh.vertPosition(from), mesh.vertPosition(to)))],
    ["At rest", metric(distance(mesh.vertRest(from), mesh.vertRest(to)))],
  ];
}

/** @type {Describe} */
function describeFace(state, face, links) {
  const { mesh } = state;
  const fit = faceFit(state, face);
  /** @type {Fact[]} */
  const fitting = Number.isNaN(fit.distance) ? []
    : [["To the body", metric(fit.distance, 2)], ["Pressure", `${rounded(fit.pressure, 2)} Pa`]];
  const rest = restCorners(mesh, face);
  return [
    ["Verts", ...links("vert", mesh.faceVerts[face])],
    ["Edges", ...links("edge", adjacency(mesh).faceEdges[face])],
    ["Rest area", `${rounded(area(rest) * 1e4)} cm²`],
    ["Strain", percent(faceStrain(state, face))],
    ...fitting,
    ...SHAPE_MEASURES.map(({ name, measure }) =>
      /** @type {Fact} */ ([name, shape(rest, measure).toFixed(3)])),
  ];
}

const DESCRIBE = { node: describeNode, vert: describeVert, edge: describeEdge, face: describeFace };

/** @type {(state: StepState, element: Element) => Fact[]} What stays from step to step. */
function describeHandle({ mesh }, { kind, index }) {
  const { slot, generation, name } = mesh.numbering[kind].handles[index];
  if (name === undefined) {
    return [["Slot", String(slot)], ["Generation", String(generation)]];
  }
  return kind === "face" ? [["Tetrahedron", `${name >> 2}, side ${name & 3}`]]
    : kind === "edge" ? [] : [["In the solid", `node ${name}`]];
}

/** @type {(state: StepState, element: Element, links: Links) => HTMLElement[]} */
export function describeElement(state, { kind, index }, links) {
  const { object } = state.mesh.numbering[kind].handles[index];
  return [
    make("h3", {}, `${capital(kind)} ${index}`),
    factList([
      ["Of", state.index.objects[object].name],
      ...describeHandle(state, { kind, index }),
      ...DESCRIBE[kind](state, index, links),
    ]),
  ];
}
