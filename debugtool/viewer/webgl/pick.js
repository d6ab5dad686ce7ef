// Finds the element under the pointer.

import { adjacency } from "viewer/data/adjacency.js";
import { addScaled, clamp, dot, NOWHERE, subtract } from "viewer/geometry/vector.js";
import { crossings } from "viewer/webgl/sight.js";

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
/** What is nearer to the eye by less than this share of the way does not hide a point. */
const SAME_DEPTH = 1e-4;

/** @type {(point: Vector, from: Vector, to: Vector) => number} Of the way to the nearest pixel. */
function shareAlong([x, y], from, to) {
  const [runX, runY] = [to[0] - from[0], to[1] - from[1]];
  const projected = (x - from[0]) * runX + (y - from[1]) * runY;
  return clamp(projected / (runX * runX + runY * runY || 1), 0, 1);
}

/** @type {(point: Vector, from: Vector, to: Vector) => Vector} */
const nearestOnSegment = (point, from, to) =>
  addScaled(from, subtract(to, from), shareAlong(point, from, to));

/** @type {(point: Vector, from: Vector, to: Vector) => number} */
function pixelsFromSegment(point, from, to) {
  const [x, y] = nearestOnSegment(point, from, to);
  return Math.hypot(point[0] - x, point[1] - y);
}

/** @type {(point: Vector, corners: Vector[]) => number[]} */
function weightsIn([x, y], corners) {
  const areas = [1, 2, 0].map((k) => {
    const [a, b] = [corners[k], corners[(k + 1) % 3]];
    return (a[0] - x) * (b[1] - y) - (a[1] - y) * (b[0] - x);
  });
  return areas.map((area) => area / (areas[0] + areas[1] + areas[2]));
}

/**
 * @param {Space} space
 * @param {Vector[]} screen
 * @param {Vector} pointer
 * @param {number[]} range Of nearness: from what hides Faces behind it, to where drawing ends.
 * @returns {Element | null}
 */
function pickOnFaces(space, screen, pointer, [cover, nearest]) {
  const { mesh, isWorld } = space;
  let hit = null;
  for (const [face, verts] of mesh.faceVerts.entries()) {
    const corners = verts.map((vert) => screen[vert] ?? NOWHERE);
    const weights = weightsIn(pointer, corners);
    const nearness = isWorld ? dot(weights, corners.map((corner) => corner[2])) : face + 1;
    if (Math.min(...weights) >= 0 && nearness > (hit?.nearness ?? cover) && nearness < nearest &&
        space.shows(face)) {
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
 * The segments that are within reach, the nearest first, each with its nearest point.
 * @param {Vector} pointer
 * @param {Vector[][]} segments A lone point is one too.
 * @param {number} reach
 */
const withinReach = (pointer, segments, reach) => segments
  .map(([from, to = from], index) =>
    ({ index, from, to, pixels: pixelsFromSegment(pointer, from, to) }))
  .filter(({ pixels }) => pixels < reach).sort((a, b) => a.pixels - b.pixels)
  .map(({ index, from, to }) => ({ index, point: nearestOnSegment(pointer, from, to) }));

/**
 * @param {Space} space
 * @param {(point: Vector) => Vector} project
 * @param {Vector} pointer
 * @param {(point: Vector) => boolean} isInSight
 * @returns {Element | null}
 */
function pickNearby(space, project, pointer, isInSight) {
  const { mesh, isWorld } = space;
  const { nodeVerts, vertEdges, edgeFaces } = adjacency(mesh);
  /** @type {(node: number) => number[]} */
  const facesAt = (node) =>
    nodeVerts[node].flatMap((vert) => vertEdges[vert]).flatMap((edge) => edgeFaces[edge]);
  const corners = (isWorld ? space.nodes : space.verts).map((point) => [project(point)]);
  const corner = withinReach(pointer, corners, CORNER_REACH).find(({ index, point }) =>
    !isWorld || (space.showsAny(facesAt(index)) && isInSight(point)));
  if (corner) {
    return { kind: isWorld ? "node" : "vert", index: corner.index };
  }
  const edges = mesh.edgeVerts.map((_, index) => space.points("edge", index).map(project));
  const edge = withinReach(pointer, edges, EDGE_REACH).find(({ index, point }) =>
    !isWorld || (space.showsAny(edgeFaces[index]) && isInSight(point)));
  return edge ? { kind: "edge", index: edge.index } : null;
}

/**
 * A corner is a Node in the world and a Vert in UV space. Beside the cloth, a click takes what is
 * near: the outline, a thread or a loose point. It takes nothing that is hidden.
 * @param {Space} space
 * @param {import("viewer/drawing/drawing.js").Drawing} drawing
 * @param {import("viewer/webgl/camera.js").Camera} camera
 * @param {Vector} pointer
 * @returns {Element | null}
 */
export function pick(space, { surfaces }, camera, pointer) {
  const project = camera.projector();
  /** @type {(among: typeof surfaces, pixel: Vector) => number} Of the first thing there, or 0. */
  const nearnessAt = (among, pixel) =>
    1 / Math.min(...crossings(among, camera.eye(), camera.rayThrough(pixel), camera.near()));
  const range = space.isWorld
    ? [nearnessAt(surfaces.slice(1), pointer) * (1 - SAME_DEPTH), 1 / camera.near()]
    : [0, Infinity];
  return pickOnFaces(space, space.verts.map(project), pointer, range) ??
    pickNearby(space, project, pointer, (point) =>
      point[2] > nearnessAt(surfaces, point) * (1 - SAME_DEPTH));
}
