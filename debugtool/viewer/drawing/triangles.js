// Triangles as the renderer takes them. Playback spends most of its time here, so these loops work
// on flat arrays.

import { NOWHERE } from "viewer/geometry/vector.js";

/**
 * @typedef {import("viewer/geometry/vector.js").Vector} Vector
 *
 * @typedef {object} Triangles Three corners each, shared with no other.
 * @property {Float32Array} geometry For each corner, a position and a normal.
 * @property {Uint8Array} colours For each corner, the front and the back, in four bytes each.
 * @property {boolean} isData Whether the colours must stay readable in shadow.
 * @property {boolean} wireframe
 */

/** Faces that meet more sharply than this cosine, about 70°, show a crease. */
const CREASE = 0.35;

/**
 * A unit normal and a weight for each face.
 * @param {Float32Array} geometry
 */
function faceNormals(geometry) {
  const normals = new Float32Array((geometry.length / 18) * 4);
  for (let at = 0, to = 0; at < geometry.length; at += 18, to += 4) {
    let squares = 0;
    for (let axis = 0; axis < 3; axis++) {
      const i = at + ((axis + 1) % 3);
      const j = at + ((axis + 2) % 3);
      const part = (geometry[i + 6] - geometry[i]) * (geometry[j + 12] - geometry[j]) -
        (geometry[j + 6] - geometry[j]) * (geometry[i + 12] - geometry[i]);
      normals[to + axis] = part;
      squares += part * part;
    }
    normals[to + 3] = Math.sqrt(squares);
    for (let axis = 0; axis < 3; axis++) {
      normals[to + axis] /= normals[to + 3];
    }
  }
  return normals;
}

/**
 * Gives each corner the mean normal of the faces at its point that are not across a crease.
 * @param {Float32Array} geometry
 * @param {Int32Array} corners The point of each; negative for none.
 * @param {number} pointCount
 */
function smooth(geometry, corners, pointCount) {
  const normals = faceNormals(geometry);
  const firsts = new Int32Array(pointCount).fill(-1);
  const nexts = new Int32Array(corners.length);
  for (let corner = 0; corner < corners.length; corner++) {
    nexts[corner] = firsts[corners[corner]];
    firsts[corners[corner]] = corner;
  }
  for (let corner = 0; corner < corners.length; corner++) {
    const own = 4 * Math.floor(corner / 3);
    let x = 0;
    let y = 0;
    let z = 0;
    for (let other = firsts[corners[corner]]; other >= 0; other = nexts[other]) {
      const at = 4 * Math.floor(other / 3);
      const cosine = normals[own] * normals[at] + normals[own + 1] * normals[at + 1] +
        normals[own + 2] * normals[at + 2];
      if (cosine > CREASE) {
        x += normals[at] * normals[at + 3];
        y += normals[at + 1] * normals[at + 3];
        z += normals[at + 2] * normals[at + 3];
      }
    }
    const length = Math.sqrt(x * x + y * y + z * z) || 1;
    geometry[6 * corner + 3] = x / length;
    geometry[6 * corner + 4] = y / length;
    geometry[6 * corner + 5] = z / length;
  }
}

/**
 * @param {Vector[]} points
 * @param {number[][]} faces Indices of points. One with a missing corner is left empty.
 * @param {import("viewer/drawing/fills.js").Painting} painting
 * @param {{wireframe: boolean, isLit: boolean}} style
 * @returns {Triangles}
 */
export function buildTriangles(points, faces, painting, { wireframe, isLit }) {
  const geometry = new Float32Array(faces.length * 18);
  const colours = new Uint8Array(faces.length * 24);
  const corners = new Int32Array(faces.length * 3);
  for (let face = 0; face < faces.length; face++) {
    const front = painting.front(face);
    const back = painting.back?.(face) ?? front;
    let sum = 0;
    for (let k = 0, corner = 3 * face; k < 3; k++, corner++) {
      corners[corner] = faces[face][k] ?? -1;
      const point = points[corners[corner]] ?? NOWHERE;
      for (let axis = 0; axis < 3; axis++) {
        sum += point[axis];
        geometry[6 * corner + axis] = point[axis];
        colours[8 * corner + axis] = front[axis];
        colours[8 * corner + 4 + axis] = back[axis];
      }
    }
    if (Number.isNaN(sum)) {
      geometry.fill(0, 18 * face, 18 * face + 18);
    }
  }
  if (isLit) {
    smooth(geometry, corners, points.length);
  }
  return { geometry, colours, isData: !painting.back, wireframe };
}
