// A camera that orbits a target, or one that looks straight at UV space.

import {
  add, addScaled, boxCentre, boxCorners, boxRadius, clamp, cross, dot, scale, subtract, tangents,
} from "viewer/geometry/vector.js";

/** @typedef {import("viewer/geometry/vector.js").Vector} Vector */

/** The tangent of half the vertical field of view: a long lens, which distorts little. */
const SLOPE = 0.27;
/** The share of the view that a fitted box fills. */
const FILL = 0.96;
const RADIANS_A_PIXEL = 0.007;
/** The nearest and farthest that is drawn, over the distance to the target. */
const NEAR = 0.02;
const FAR = 2000;

/**
 * A column-major matrix from four rows, each a direction and a constant.
 * @param {[Vector, number][]} rows
 */
export const matrixFromRows = (rows) =>
  [0, 1, 2, 3].flatMap((column) => rows.map(([row, constant]) => row[column] ?? constant));

export class Camera {
  target = [0, 0, 0];
  distance = 1;
  up = [0, 0, 1];
  /** Of the view, in CSS pixels. */
  width = 1;
  height = 1;

  /** @param {boolean} orbits */
  constructor(orbits) {
    this.orbits = orbits;
    this.yaw = orbits ? 0.5 : 0;
    this.pitch = orbits ? 0.33 : Math.PI / 2;
  }

  /** The view's right, top, and direction from the target to the eye. */
  axes() {
    const [east, north] = tangents(this.up);
    const right = addScaled(scale(east, Math.cos(this.yaw)), north, Math.sin(this.yaw));
    const level = cross(right, this.up);
    const back = addScaled(scale(level, Math.cos(this.pitch)), this.up, Math.sin(this.pitch));
    return { right, top: cross(back, right), back };
  }

  eye() {
    return addScaled(this.target, this.axes().back, this.distance);
  }

  /** From drawn space to clip space. */
  matrix() {
    const { right, top, back } = this.axes();
    const eye = this.eye();
    const [near, far] = [this.near(), FAR * this.distance];
    /** @type {(row: Vector, constant?: number) => [Vector, number]} */
    const fromEye = (row, constant = 0) => [row, constant - dot(row, eye)];
    return matrixFromRows([
      fromEye(scale(right, this.height / (this.width * SLOPE))),
      fromEye(scale(top, 1 / SLOPE)),
      fromEye(scale(back, (far + near) / (near - far)), (2 * far * near) / (near - far)),
      fromEye(scale(back, -1)),
    ]);
  }

  /** @returns {(point: Vector) => Vector} Pixels from the top left, and one over the depth. */
  projector() {
    const { right, top, back } = this.axes();
    const eye = this.eye();
    return (point) => {
      const offset = subtract(point, eye);
      const depth = -dot(offset, back);
      const pixels = depth > 0 ? this.height / (2 * SLOPE * depth) : NaN;
      return [this.width / 2 + dot(offset, right) * pixels,
        this.height / 2 - dot(offset, top) * pixels, 1 / depth];
    };
  }

  /** @param {Vector} pixel Gives the way to it from the eye, for each unit of depth. */
  rayThrough([x, y]) {
    const { right, top, back } = this.axes();
    const across = addScaled(scale(right, x - this.width / 2), top, this.height / 2 - y);
    return addScaled(scale(back, -1), across, (2 * SLOPE) / this.height);
  }

  /** The least depth that is drawn. */
  near() {
    return NEAR * this.distance;
  }

  /** @param {Vector} back From the target to the eye, of unit length. */
  lookFrom(back) {
    const [east, north] = tangents(this.up);
    this.yaw = Math.atan2(dot(back, east), -dot(back, north));
    this.pitch = Math.asin(clamp(dot(back, this.up), -1, 1));
  }

  /** The size of a pixel at the target. */
  pixelSize() {
    return (2 * SLOPE * this.distance) / this.height;
  }

  /** @param {import("viewer/geometry/vector.js").Box} box */
  fit(box) {
    const { right, top, back } = this.axes();
    this.target = boxCentre(box);
    const needed = boxCorners(box).map((corner) => {
      const offset = subtract(corner, this.target);
      const across = (Math.abs(dot(offset, right)) * this.height) / this.width;
      return dot(offset, back) + Math.max(across, Math.abs(dot(offset, top))) / (FILL * SLOPE);
    });
    this.distance = Math.max(boxRadius(box), ...needed);
  }

  /** @type {(x: number, y: number) => void} By a drag, in pixels. */
  orbit(x, y) {
    this.yaw -= x * RADIANS_A_PIXEL;
    this.pitch = clamp(this.pitch + y * RADIANS_A_PIXEL, -Math.PI / 2, Math.PI / 2);
  }

  /** @type {(x: number, y: number) => void} By a drag, in pixels. */
  pan(x, y) {
    const { right, top } = this.axes();
    this.target = add(this.target, scale(addScaled(scale(top, y), right, -x), this.pixelSize()));
  }

  /** @type {(factor: number, x: number, y: number) => void} What is at that pixel stays there. */
  zoom(factor, x, y) {
    this.pan((x - this.width / 2) * (factor - 1), (y - this.height / 2) * (factor - 1));
    this.distance *= factor;
  }
}
