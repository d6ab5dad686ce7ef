// Where in a view something is to be looked at: an element, or what a step changed.

import { adjacency, nodeVerts } from "viewer/data/adjacency.js";
import { add, isFinitePoint, triangleCross, unit } from "viewer/geometry/vector.js";

/**
 * @typedef {import("viewer/geometry/vector.js").Vector} Vector
 * @typedef {import("viewer/drawing/space.js").Space} Space
 * @typedef {import("viewer/data/mesh.js").Element} Element
 */

/** @type {(space: Space, element: Element) => Vector[]} Of a Node in UV space, one of several. */
export function elementPlace(space, { kind, index }) {
  const points = space.points(kind, index).filter(isFinitePoint);
  return kind === "node" ? points.slice(0, 1) : points;
}

/**
 * The corners of all that a step added or changed, in groups that hang together, the largest first.
 * A sewn edge splits along with its other side, which may be far away.
 * @param {import("viewer/data/step_state.js").StepState} state
 * @param {Space} space
 * @returns {Vector[][]}
 */
export function changedPlaces(state, space) {
  const { mesh } = state;
  const changes = state.changes();
  /** @type {(kind: Element["kind"]) => number[]} */
  const touched = (kind) => [...changes[kind].added, ...changes[kind].changed];
  const pieces = [
    ...touched("face").map((face) => mesh.faceVerts[face]),
    ...touched("edge").flatMap((edge) => (adjacency(mesh).isThread(edge)
      ? mesh.edgeVerts[edge].map((vert) => [vert]) : [mesh.edgeVerts[edge]])),
    ...[...touched("vert"), ...touched("node").flatMap((node) => nodeVerts(mesh)[node])]
      .map((vert) => [vert]),
  ];
  const points = space.isWorld ? space.nodes : space.verts;
  const corners = pieces.map((verts) =>
    verts.map((vert) => (space.isWorld ? mesh.vertNodes[vert] : vert))
      .filter((corner) => corner >= 0 && isFinitePoint(points[corner])));
  return joinOverlapping(corners).sort((a, b) => b.length - a.length)
    .map((group) => group.map((corner) => points[corner]));
}

/** @type {(lists: number[][]) => number[][]} */
function joinOverlapping(lists) {
  /** @type {Map<number, number[]>} */
  const groupOf = new Map();
  for (const list of lists) {
    const [largest, ...others] = [...new Set(list.map((item) => {
      groupOf.set(item, groupOf.get(item) ?? [item]);
      return groupOf.get(item) ?? [];
    }))].sort((a, b) => b.length - a.length);
    for (const item of others.flat()) {
      largest.push(item);
      groupOf.set(item, largest);
    }
  }
  return [...new Set(groupOf.values())];
}

/**
 * The mean normal of the Faces that have a corner among the points; zero if there are none.
 * @param {Space} space
 * @param {Vector[]} points The space's own arrays.
 */
export function normalAt(space, points) {
  const wanted = new Set(points);
  return unit([...space.mesh.faceVerts.keys()].map((face) => space.points("face", face))
    .filter((corners) => corners.some((corner) => wanted.has(corner)))
    .map(triangleCross).filter(isFinitePoint).reduce(add, [0, 0, 0]));
}
