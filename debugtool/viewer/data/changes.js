// What differs between one step's mesh and the next.

import { distance } from "viewer/geometry/vector.js";

/**
 * @typedef {import("viewer/data/mesh.js").Mesh} Mesh
 * @typedef {import("viewer/data/mesh.js").Kind} Kind
 *
 * @typedef {object} Difference
 * @property {number[]} added
 * @property {number[]} changed Nodes that moved, and elements that refer to other Nodes or Verts.
 * @property {number[]} removed Indices in the mesh before.
 *
 * @typedef {Record<Kind, Difference> & {before: Mesh}} Changes
 */

/**
 * @param {Mesh} before
 * @param {Mesh} after
 * @param {boolean} withMoves
 * @returns {Changes}
 */
export function findChanges(before, after, withMoves) {
  /** @type {(kind: Kind, old: number[], now: number[]) => boolean} In any order. */
  const rewired = (kind, old, now) => now.some((index) => {
    const handle = after.numbering[kind].handles[index];
    return !old.includes(handle ? before.numbering[kind].find(handle) : index);
  });

  /** @type {(kind: Kind, differs: (old: number, now: number) => boolean) => Difference} */
  const compare = (kind, differs) => {
    const origins = after.numbering[kind].handles.map((one) => before.numbering[kind].find(one));
    const indices = [...origins.keys()];
    return {
      added: indices.filter((now) => origins[now] < 0),
      changed: indices.filter((now) => origins[now] >= 0 && differs(origins[now], now)),
      removed: before.numbering[kind].handles.flatMap((handle, old) =>
        (after.numbering[kind].find(handle) < 0 ? [old] : [])),
    };
  };

  return {
    before,
    node: compare("node", (old, now) =>
      withMoves && distance(before.positions[old], after.positions[now]) > 0),
    vert: compare("vert", (old, now) =>
      rewired("node", [before.vertNodes[old]], [after.vertNodes[now]])),
    edge: compare("edge", (old, now) =>
      rewired("vert", before.edgeVerts[old], after.edgeVerts[now])),
    face: compare("face", (old, now) =>
      rewired("vert", before.faceVerts[old], after.faceVerts[now])),
  };
}
