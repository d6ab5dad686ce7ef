// Takes away the tetrahedra on one side of a plane. The plane is fixed in the solids as they start,
// so the same ones are gone at every step.

import { NO_NEIGHBOUR } from "viewer/data/solids.js";
import { SIDE_CORNERS } from "viewer/geometry/tetrahedron.js";
import { dot } from "viewer/geometry/vector.js";

/**
 * @typedef {import("viewer/geometry/vector.js").Vector} Vector
 *
 * @typedef {object} Cut
 * @property {Vector} outward To the side that is taken away.
 * @property {number} depth From 0, for nothing, to 1.
 *
 * @typedef {object} Section
 * @property {(face: number) => boolean} hides
 * @property {{tetrahedron: number, corners: Vector[]}[]} sides Those that the cut lays bare.
 */

export const CUT_SIDES = new Map([
  ["+X", [1, 0, 0]], ["−X", [-1, 0, 0]],
  ["+Y", [0, 1, 0]], ["−Y", [0, -1, 0]],
  ["+Z", [0, 0, 1]], ["−Z", [0, 0, -1]],
]);

/** @type {(solids: import("viewer/data/solids.js").Solids, cut: Cut) => Uint8Array} */
function findGone({ count, nodes, rests }, { outward, depth }) {
  const heights = rests.map((rest) => dot(rest, outward));
  const top = heights.reduce((a, b) => Math.max(a, b), -Infinity);
  const bottom = heights.reduce((a, b) => Math.min(a, b), Infinity);
  const level = top - depth * (top - bottom);
  const sums = new Float64Array(count);
  nodes.forEach((node, corner) => {
    sums[corner >> 2] += heights[node];
  });
  return Uint8Array.from(sums, (sum) => Number(sum / 4 > level));
}

/** @type {(solids: import("viewer/data/solids.js").Solids, cut: Cut) => Section} */
export function cutSolids(solids, cut) {
  const gone = findGone(solids, cut);
  /** @type {Section["sides"]} */
  const sides = [];
  solids.neighbours.forEach((neighbour, side) => {
    const tetrahedron = side >> 2;
    if (neighbour !== NO_NEIGHBOUR && gone[neighbour] && !gone[tetrahedron]) {
      const corners = solids.corners(tetrahedron);
      sides.push({ tetrahedron, corners: SIDE_CORNERS[side & 3].map((corner) => corners[corner]) });
    }
  });
  return { hides: (face) => face >= solids.firstFace && gone[solids.behind(face)] === 1, sides };
}
