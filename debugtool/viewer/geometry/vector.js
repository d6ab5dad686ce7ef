// Points and directions, as arrays of three numbers.

/** @typedef {number[]} Vector */
/** @typedef {{low: Vector, high: Vector}} Box */

/** @type {(a: Vector, b: Vector) => Vector} */
export const add = (a, b) => [a[0] + b[0], a[1] + b[1], a[2] + b[2]];

/** @type {(a: Vector, b: Vector) => Vector} */
export const subtract = (a, b) => [a[0] - b[0], a[1] - b[1], a[2] - b[2]];

/** @type {(a: Vector, factor: number) => Vector} */
export const scale = (a, factor) => [a[0] * factor, a[1] * factor, a[2] * factor];

/** @type {(a: Vector, b: Vector, factor: number) => Vector} a + factor b */
export const addScaled = (a, b, factor) =>
  [a[0] + b[0] * factor, a[1] + b[1] * factor, a[2] + b[2] * factor];

/** @type {(a: Vector, b: Vector) => number} */
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

/** @type {(a: Vector, b: Vector) => Vector} */
export const cross = (a, b) =>
  [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];

/** @type {(a: Vector) => number} */
export const length = (a) => Math.sqrt(dot(a, a));

/** @type {(a: Vector, b: Vector) => number} */
export const distance = (a, b) => length(subtract(a, b));

/** @type {(a: Vector) => Vector} The zero vector stays zero. */
export const unit = (a) => scale(a, 1 / (length(a) || 1));

/** @type {(a: Vector) => boolean} */
export const isFinitePoint = (a) => Number.isFinite(a[0] + a[1] + a[2]);

/** @type {(corners: Vector[]) => Vector} Along the normal, with twice the area as its length. */
export const triangleCross = ([a, b, c]) => cross(subtract(b, a), subtract(c, a));

/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** What a broken reference gives. Nothing is drawn there. */
export const NOWHERE = [NaN, NaN, NaN];

/**
 * Two unit vectors that make a right-handed frame with `normal`.
 * @param {Vector} normal
 */
export function tangents(normal) {
  const axis = Math.abs(normal[0]) < 0.9 ? [1, 0, 0] : [0, 1, 0];
  const first = unit(addScaled(axis, normal, -dot(axis, normal)));
  return [first, cross(normal, first)];
}

/**
 * The box around the finite points; a point at the origin if there are none.
 * @param {Vector[]} points
 * @returns {Box}
 */
export function boxAround(points) {
  const finite = points.filter(isFinitePoint);
  const low = [...(finite[0] ?? [0, 0, 0])];
  const high = [...low];
  for (const point of finite) {
    for (let axis = 0; axis < 3; axis++) {
      low[axis] = Math.min(low[axis], point[axis]);
      high[axis] = Math.max(high[axis], point[axis]);
    }
  }
  return { low, high };
}

/** @type {(centre: Vector, reach: number) => Box} */
export const cube = (centre, reach) =>
  ({ low: add(centre, [-reach, -reach, -reach]), high: add(centre, [reach, reach, reach]) });

/** @type {(points: Vector[]) => Vector} */
export const centroid = (points) => scale(points.reduce(add, [0, 0, 0]), 1 / points.length);

/** @type {(points: Vector[], to: Vector) => number} Its index; -1 if none is finite. */
export function nearestPoint(points, to) {
  const distances = points.map((point) => distance(point, to));
  return distances.reduce((best, one, i) => (one < (distances[best] ?? Infinity) ? i : best), -1);
}

/** @type {(box: Box) => Vector} */
export const boxCentre = (box) => scale(add(box.low, box.high), 0.5);

/** @type {(box: Box) => number} Never zero. */
export const boxRadius = (box) => distance(box.low, box.high) / 2 || 1;

/** @type {(box: Box) => Vector[]} */
export const boxCorners = (box) =>
  [0, 1, 2, 3, 4, 5, 6, 7].map((bits) =>
    [0, 1, 2].map((axis) => ((bits >> axis) & 1 ? box.high : box.low)[axis]));
