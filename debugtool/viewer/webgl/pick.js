// Finds the element under the pointer.

import { adjacency } from "viewer/data/adjacency.js";
import { clamp, dot, NOWHERE } from "viewer/geometry/vector.js";

/**
 * @typedef {import("viewer/geometry/vector.js").Vector} Vector Here: pixels, and 1 over depth.
 * @typedef {import("viewer/data/mesh.js").Element} Element
 * @typedef {import("viewer/drawing/space.js").Space} Space
 */

/** How many pixels from a corner or an edge a click still takes it. */
const CORNER_REACH = 9;
const EDGE_REACH = 5;
/** The same as weights in a Face, so that the middle of a small one can still be picked. */
const CORNER_WEIGHT = 0.7;
const EDGE_WEIGHT = 0.13;

/** @type {(point: Vector, from: Vector, to: Vector) => number} */
function pixelsFromSegment([x, y], from, to) {
  const [runX, runY] = [to[0] - from[0], to[1] - from[1]];
  const projected = (x - from[0]) * runX + (y - from[1]) * runY;
  const share = clamp(projected / (runX * runX + runY * runY || 1), 0, 1);
  return Math.hypot(x - from[0] - share * runX, y - from[1] - share * runY);
}

/** @type {(point: Vector, corners: Vector[]) => number[]} */
function weightsIn([x, y], corners) {
  const areas = [1, 2, 0].map((k) => {
    const [a, b] = [corners[k], corners[(k + 1) % 3]];
    return (a[0] - x) * (b[1] - y) - (a[1] - y) * (b[0] - x);
  });
  return areas.map((area) => area / (areas[0] + areas[1] + areas[2]));
}

/** @type {(pointer: Vector, corners: Vector[]) => number} 0 beside the triangle. */
function nearnessOf(pointer, corners) {
  const weights = weightsIn(pointer, corners);
  return Math.min(...weights) >= 0 ? dot(weights, corners.map((corner) => corner[2])) : 0;
}

/**
 * @param {Space} space
 * @param {Vector[]} screen
 * @param {Vector} pointer
 * @param {number} cover The nearness of what hides Faces behind it.
 * @returns {Element | null}
 */
function pickOnFaces(space, screen, pointer, cover) {
  const { mesh, isWorld } = space;
  let hit = null;
  for (const [face, verts] of mesh.faceVerts.entries()) {
    const corners = verts.map((vert) => screen[vert] ?? NOWHERE);
    const weights = weightsIn(pointer, corners);
    const nearness = isWorld ? dot(weights, corners.map((corner) => corner[2])) : face + 1;
    if (Math.min(...weights) >= 0 && nearness > (hit?.nearness ?? cover) && space.shows(face)) {
      hit = { face, corners, weights, nearness };
    }
  }
  if (!hit) {
    return null;
  }
  const { face, corners, weights } = hit;
  const most = weights.indexOf(Math.max(...weights));
  if (weights[most] > CORNER_WEIGHT &&
      pixelsFromSegment(pointer, corners[most], corners[most]) < CORNER_REACH) {
    const vert = mesh.faceVerts[face][most];
    return isWorld ? { kind: "node", index: mesh.vertNodes[vert] } : { kind: "vert", index: vert };
  }
  const least = weights.indexOf(Math.min(...weights));
  const side = (least + 1) % 3;
  const edge = adjacency(mesh).faceEdges[face][side];
  if (weights[least] < EDGE_WEIGHT && edge >= 0 &&
      pixelsFromSegment(pointer, corners[side], corners[(side + 1) % 3]) < EDGE_REACH) {
    return { kind: "edge", index: edge };
  }
  return { kind: "face", index: face };
}

/**
 * The nearest of the segments that is within reach, or -1.
 * @type {(pointer: Vector, segments: Vector[][], reach: number) => number}
 */
function nearest(pointer, segments, reach) {
  const pixels = segments.map(([from, to]) => pixelsFromSegment(pointer, from, to ?? from));
  return pixels.reduce((best, value, i) => (value < (pixels[best] ?? reach) ? i : best), -1);
}

/**
 * A corner is a Node in the world and a Vert in UV space. Beside the cloth, a click takes what is
 * near: the outline, a thread or a loose point.
 * @param {Space} space
 * @param {import("viewer/webgl/camera.js").Camera} camera
 * @param {Vector} pointer
 * @returns {Element | null}
 */
export function pick(space, camera, pointer) {
  const project = camera.projector();
  const screen = space.verts.map(project);
  const cover = (space.section?.sides ?? []).reduce((most, { corners }) =>
    Math.max(most, nearnessOf(pointer, corners.map((corner) => project(space.place(corner))))), 0);
  const onFaces = pickOnFaces(space, screen, pointer, cover);
  if (onFaces || cover > 0) {
    return onFaces;
  }
  const points = space.isWorld ? space.nodes.map(project) : screen;
  const point = nearest(pointer, points.map((one) => [one]), CORNER_REACH);
  if (point >= 0) {
    return { kind: space.isWorld ? "node" : "vert", index: point };
  }
  const edges = space.mesh.edgeVerts.map((verts) => verts.map((vert) => screen[vert] ?? NOWHERE));
  const edge = nearest(pointer, edges, EDGE_REACH);
  return edge >= 0 ? { kind: "edge", index: edge } : null;
}
