// Sizing, as an ellipse at each Vert: its diameters are the edges that sizing asks for there.

import { along, DEPTH } from "viewer/drawing/colours.js";
import { metric } from "viewer/format.js";
import { firstForm, restCorners } from "viewer/geometry/measures.js";
import {
  addScaled, cross, dot, scale, subtract, triangleCross, unit,
} from "viewer/geometry/vector.js";
import { ramp } from "viewer/panels/legend.js";

/** @typedef {import("viewer/geometry/vector.js").Vector} Vector */

/** At full size, neighbours would overlap too much to read. */
const SHRINK = 0.5;
const SEGMENTS = 16;

/**
 * Carries a vector in the plane of one triangle to the plane of another.
 * @param {Vector} vector
 * @param {Vector[]} from
 * @param {Vector[]} to
 */
function carry(vector, from, to) {
  const [e, f, g] = firstForm(from);
  const p = dot(vector, subtract(from[1], from[0]));
  const q = dot(vector, subtract(from[2], from[0]));
  const first = scale(subtract(to[1], to[0]), (g * p - f * q) / (e * g - f * f));
  return addScaled(first, subtract(to[2], to[0]), (e * q - f * p) / (e * g - f * f));
}

/** @type {import("viewer/drawing/marks.js").DrawMark} */
export function drawEllipses({ mesh }, space, { surface }) {
  const shorts = mesh.sizing.flatMap((sizing) => (sizing ? [sizing.short] : []));
  if (shorts.length === 0) {
    return ramp("No sizing here", [], []);
  }
  const finest = shorts.reduce((a, b) => Math.min(a, b));
  const range = shorts.reduce((a, b) => Math.max(a, b), 2 * finest) / finest;

  const drawn = new Set();
  mesh.faceVerts.forEach((verts, face) => verts.forEach((vert) => {
    const sizing = mesh.sizing[vert];
    if (!sizing || drawn.has(vert)) {
      return;
    }
    drawn.add(vert);
    const rest = restCorners(mesh, face);
    const normal = unit(triangleCross(rest));
    const across = unit(cross(normal, sizing.direction));
    const [major, minor] = [scale(cross(across, normal), sizing.long), scale(across, sizing.short)]
      .map((axis) => carry(scale(axis, SHRINK / 2), rest, space.points("face", face)));
    const outline = Array.from({ length: SEGMENTS }, (_, k) => {
      const angle = (2 * Math.PI * k) / SEGMENTS;
      const point = addScaled(space.verts[vert], major, Math.cos(angle));
      return addScaled(point, minor, Math.sin(angle));
    });
    surface.loop(outline, along(DEPTH, 1 - Math.log(sizing.short / finest) / Math.log(range)), 1.1);
  }));
  const ticks = [0, 0.5, 1].map((share) => metric(finest * range ** share, 2));
  return ramp("Wanted edge (drawn at half size)", [...DEPTH].reverse(), ticks);
}
