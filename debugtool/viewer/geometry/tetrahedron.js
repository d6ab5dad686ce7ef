// Strain and shape of a tetrahedron.

import { addScaled, clamp, cross, dot, length, scale, subtract, triangleCross, unit }
  from "viewer/geometry/vector.js";

/** @typedef {import("viewer/geometry/vector.js").Vector} Vector */

/** The corners of the side opposite each, counter-clockwise seen from outside. */
export const SIDE_CORNERS = [[1, 2, 3], [0, 3, 2], [0, 1, 3], [0, 2, 1]];

const REGULAR_SINE = Math.sqrt(8) / 3;

/** @type {(rows: Vector[]) => number} */
const determinant = ([a, b, c]) => dot(a, cross(b, c));

/** @type {(corners: Vector[]) => Vector[]} */
const edgesOf = ([first, ...others]) => others.map((corner) => subtract(corner, first));

/**
 * Of a symmetric matrix, by the closed form of Smith 1961.
 * @param {Vector[]} rows
 */
function largestEigenvalue(rows) {
  const mean = (rows[0][0] + rows[1][1] + rows[2][2]) / 3;
  const rest = rows.map((row, i) => row.map((value, j) => (i === j ? value - mean : value)));
  const spread = Math.sqrt(rest.reduce((sum, row) => sum + dot(row, row), 0) / 6);
  const cosine = clamp(determinant(rest) / (2 * spread ** 3) || 0, -1, 1);
  return mean + 2 * spread * Math.cos(Math.acos(cosine) / 3);
}

/**
 * The largest principal stretch, less 1.
 * @param {Vector[]} rest
 * @param {Vector[]} now
 */
export function tetrahedronStrain(rest, now) {
  const before = edgesOf(rest);
  const after = edgesOf(now);
  const gradients = [1, 2, 0].map((k) =>
    scale(cross(before[k], before[(k + 1) % 3]), 1 / determinant(before)));
  const rows = [0, 1, 2].map((axis) =>
    gradients.reduce((row, gradient, k) => addScaled(row, gradient, after[k][axis]), [0, 0, 0]));
  return Math.sqrt(largestEigenvalue(rows.map((a) => rows.map((b) => dot(a, b))))) - 1;
}

/**
 * The least sine of a dihedral angle, scaled so that a regular tetrahedron has 1.
 * @param {Vector[]} corners
 */
export function tetrahedronShape(corners) {
  const normals = SIDE_CORNERS.map((side) => unit(triangleCross(side.map((at) => corners[at]))));
  const sines = normals.flatMap((a, i) => normals.slice(i + 1).map((b) => length(cross(a, b))));
  return Math.min(...sines) / REGULAR_SINE;
}
