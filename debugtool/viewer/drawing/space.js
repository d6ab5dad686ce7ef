// Where a view puts each element: in the world, or in UV space.

import { nodeVerts } from "viewer/data/adjacency.js";
import { add, boxAround, NOWHERE, subtract } from "viewer/geometry/vector.js";

/**
 * @typedef {import("viewer/geometry/vector.js").Vector} Vector
 * @typedef {import("viewer/data/mesh.js").Mesh} Mesh
 */

/** The gap between two cloths' UV maps, as a share of the wider. */
const UV_GAP = 0.08;

export class Space {
  /**
   * @param {Mesh} mesh
   * @param {Vector | null} origin The world point that is drawn at zero, so that single
   *   precision is enough far from home; null for UV space.
   * @param {import("viewer/drawing/cut.js").Section | null} section Of the solids, if they are cut.
   */
  constructor(mesh, origin, section = null) {
    this.mesh = mesh;
    this.section = section;
    this.origin = origin;
    this.isWorld = origin !== null;
    this.nodes = mesh.positions.map((position) => this.place(position));
    this.verts = origin ? mesh.vertNodes.map((node) => this.nodes[node] ?? NOWHERE) : layOut(mesh);
  }

  /** @param {number} face */
  shows(face) {
    return !this.section?.hides(face);
  }

  /** @param {number[]} faces Of an element; one without any always shows. */
  showsAny(faces) {
    return faces.length === 0 || faces.some((face) => this.shows(face));
  }

  /** @param {Vector} position In the world. */
  place(position) {
    return this.origin ? subtract(position, this.origin) : NOWHERE;
  }

  /**
   * An element's corners. A Node on a seam is at several places in UV space.
   * @param {import("viewer/data/mesh.js").Kind} kind
   * @param {number} index
   * @returns {Vector[]}
   */
  points(kind, index) {
    if (kind === "node" && this.isWorld) {
      return [this.nodes[index]];
    }
    const verts = kind === "face" ? this.mesh.faceVerts[index]
      : kind === "edge" ? this.mesh.edgeVerts[index]
      : kind === "node" ? nodeVerts(this.mesh)[index]
      : [index];
    return verts.map((vert) => this.verts[vert] ?? NOWHERE);
  }
}

/**
 * Puts the cloths' UV maps side by side, since each fills the same square.
 * @param {Mesh} mesh
 */
function layOut(mesh) {
  const { handles, indices } = mesh.numbering.vert;
  const points = handles.map((_, vert) => {
    const uv = mesh.uvs[vert];
    return uv ? [uv[0], uv[1], 0] : NOWHERE;
  });
  const boxes = indices.map((verts) => boxAround([...verts].map((at) => points[at] ?? NOWHERE)));
  const gap = UV_GAP * Math.max(...boxes.map(({ low, high }) => high[0] - low[0]));
  let left = 0;
  const shifts = boxes.map(({ low, high }) => {
    const shift = [left - low[0], -low[1], 0];
    left += high[0] - low[0] + gap;
    return shift;
  });
  return points.map((point, vert) => add(point, shifts[handles[vert].object]));
}
