// Lines, dots and rings whose width is in pixels.

import { isFinitePoint } from "viewer/geometry/vector.js";

/**
 * @typedef {import("viewer/geometry/vector.js").Vector} Vector
 * @typedef {import("viewer/drawing/colours.js").Colour} Colour
 */

/** Each is two texels: one end and the width, the other end and the colour. */
export const STROKE_FLOATS = 8;

export class Strokes {
  /** @type {number[]} */
  floats = [];

  /** @type {(from: Vector, to: Vector, colour: Colour, width: number) => void} */
  line(from, to, colour, width) {
    if (isFinitePoint(from) && isFinitePoint(to)) {
      const packed = (colour[0] << 16) | (colour[1] << 8) | colour[2];
      this.floats.push(from[0], from[1], from[2], width, to[0], to[1], to[2], packed);
    }
  }

  /** @type {(centre: Vector, colour: Colour, width: number) => void} */
  ring(centre, colour, width) {
    this.line(centre, centre, colour, -width);
  }

  /** @type {(corners: Vector[], colour: Colour, width: number) => void} */
  loop(corners, colour, width) {
    corners.forEach((from, k) => this.line(from, corners[(k + 1) % corners.length], colour, width));
  }

  /**
   * Nodes and Verts are dots, Edges lines, and Faces outlines.
   * @param {import("viewer/drawing/space.js").Space} space
   * @param {import("viewer/data/mesh.js").Kind} kind
   * @param {number[]} indices
   * @param {Colour} colour
   * @param {number} width
   */
  elements(space, kind, indices, colour, width) {
    for (const index of indices) {
      const points = space.points(kind, index);
      if (kind === "face") {
        this.loop(points, colour, width);
      } else if (kind === "edge") {
        this.line(points[0], points[1], colour, width);
      } else {
        points.forEach((point) => this.line(point, point, colour, width));
      }
    }
  }
}
