// A solid's boundary is numbered anew when it cracks, but its tetrahedra and nodes keep their
// numbers. So those name the boundary's elements from step to step.

import { SIDE_CORNERS } from "viewer/geometry/tetrahedron.js";

/** More than a solid has, and its square is still exact. */
const MOST_NODES = 2 ** 26;

/**
 * By slot: for a Face, 4 times its tetrahedron plus the side; for a Node or Vert, the solid's node.
 * @param {import("viewer/data/recording.js").Recording} recording
 * @param {number} object
 * @returns {Record<import("viewer/data/mesh.js").Kind, number[]>} Empty unless it is a solid.
 */
export function nameBoundary(recording, object) {
  const tetrahedra = recording.table(object, "tetrahedra");
  const face = [];
  const isOutside = new Uint8Array(recording.table(object, "solid_rest").rows);
  for (let side = 0; side < 4 * tetrahedra.rows; side++) {
    if (tetrahedra.get(side >> 2, 4 + (side & 3)) === 0) {
      face.push(side);
      for (const corner of SIDE_CORNERS[side & 3]) {
        isOutside[tetrahedra.get(side >> 2, corner)] = 1;
      }
    }
  }
  const node = [...isOutside.keys()].filter((at) => isOutside[at]);
  const edge = (face.length > 0 ? recording.table(object, "edge").allRows() : [])
    .map(([, from, to]) => node[from - 1] * MOST_NODES + node[to - 1]);
  return { node, vert: node, edge, face };
}
