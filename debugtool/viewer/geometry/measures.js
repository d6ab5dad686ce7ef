// Strain and shape of a triangle.

import { distance, dot, length, subtract, triangleCross } from "viewer/geometry/vector.js";

/**
 * @typedef {import("viewer/geometry/vector.js").Vector} Vector
 * @typedef {import("viewer/data/mesh.js").Mesh} Mesh
 */

/** @type {(mesh: Mesh, face: number) => Vector[]} */
export const restCorners = (mesh, face) => mesh.faceVerts[face].map((vert) => mesh.vertRest(vert));

/** @type {(corners: Vector[]) => number} */
export const area = (corners) => length(triangleCross(corners)) / 2;

/**
 * The dot products of a triangle's first two sides: first with first, with second, and second.
 * @param {Vector[]} corners
 */
export function firstForm([a, b, c]) {
  const u = subtract(b, a);
  const v = subtract(c, a);
  return [dot(u, u), dot(u, v), dot(v, v)];
}

/**
 * The largest principal stretch, less 1.
 * @param {Mesh} mesh
 * @param {number} face
 */
export function strain(mesh, face) {
  const [e, f, g] = firstForm(restCorners(mesh, face));
  const [p, q, r] = firstForm(mesh.faceVerts[face].map((vert) => mesh.vertPosition(vert)));
  const determinant = e * g - f * f;
  const mean = (g * p - 2 * f * q + e * r) / (2 * determinant);
  const product = (p * r - q * q) / determinant;
  return Math.sqrt(mean + Math.sqrt(Math.max(mean * mean - product, 0))) - 1;
}

/**
 * Quality measures from Shewchuk 2002, "What is a good linear element?", scaled so that an
 * equilateral triangle has 1 and a flat one 0. They take the area and the sides, shortest first.
 * @type {{id: string, name: string, measure: (size: number, sides: number[]) => number}[]}
 */
export const SHAPE_MEASURES = [
  {
    id: "conditioning",
    name: "Area to RMS side",
    measure: (size, [a, b, c]) => (4 * Math.sqrt(3) * size) / (a * a + b * b + c * c),
  },
  {
    id: "interpolation",
    name: "Area to mean side",
    measure: (size, [a, b, c]) => (4 * size) / (Math.sqrt(3) * (a * b * c) ** (2 / 3)),
  },
  {
    id: "sine",
    name: "Smallest sine",
    measure: (size, [, b, c]) => (4 * size) / (Math.sqrt(3) * b * c),
  },
  {
    id: "radii",
    name: "Radius ratio",
    measure: (size, [a, b, c]) => (16 * size * size) / ((a + b + c) * a * b * c),
  },
];

/**
 * @param {Vector[]} corners
 * @param {(size: number, sides: number[]) => number} measure
 */
export function shape(corners, measure) {
  const sides = corners.map((corner, k) => distance(corner, corners[(k + 1) % 3]));
  return measure(area(corners), sides.sort((a, b) => a - b)) || 0;
}
