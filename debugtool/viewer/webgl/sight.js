// What hides what, among the triangles that are drawn.

import { add, dot, scale } from "viewer/geometry/vector.js";

/**
 * @typedef {import("viewer/geometry/vector.js").Vector} Vector
 * @typedef {import("viewer/drawing/triangles.js").Triangles} Triangles
 */

/** A surface whose normal makes a smaller cosine with the line of sight is too slanted to read. */
const LEAST_FACING = 0.6;
/** Of two views that face a surface equally, this favours the smaller turn. */
const TURN_COST = 0.1;

/** Evenly over a sphere, along a golden-angle spiral. */
const DIRECTIONS = Array.from({ length: 48 }, (_, i) => {
  const height = 1 - (2 * i + 1) / 48;
  const angle = i * Math.PI * (3 - Math.sqrt(5));
  return add(scale([Math.cos(angle), Math.sin(angle), 0], Math.sqrt(1 - height ** 2)),
    [0, 0, height]);
});

/**
 * Where a ray meets the surfaces, as multiples of `way` over `least` (Möller and Trumbore 1997).
 * @type {(surfaces: Triangles[], from: Vector, way: Vector, least: number) => number[]}
 */
export function crossings(surfaces, [x, y, z], [dx, dy, dz], least) {
  const found = [];
  for (const { geometry: g } of surfaces) {
    for (let at = 0; at < g.length; at += 18) {
      const ax = g[at + 6] - g[at], ay = g[at + 7] - g[at + 1], az = g[at + 8] - g[at + 2];
      const bx = g[at + 12] - g[at], by = g[at + 13] - g[at + 1], bz = g[at + 14] - g[at + 2];
      const sx = x - g[at], sy = y - g[at + 1], sz = z - g[at + 2];
      const px = dy * bz - dz * by, py = dz * bx - dx * bz, pz = dx * by - dy * bx;
      const qx = sy * az - sz * ay, qy = sz * ax - sx * az, qz = sx * ay - sy * ax;
      const volume = ax * px + ay * py + az * pz;
      const u = (sx * px + sy * py + sz * pz) / volume;
      const v = (dx * qx + dy * qy + dz * qz) / volume;
      const along = (bx * qx + by * qy + bz * qz) / volume;
      if (u >= 0 && v >= 0 && u + v <= 1 && along > least) {
        found.push(along);
      }
    }
  }
  return found;
}

/**
 * The direction from a point to where it is best seen: through as few surfaces as can be, and then
 * face on. The present one stays if it will do.
 * @param {Triangles[]} surfaces
 * @param {{point: Vector, normal: Vector, skin: number}} target What is within `skin` of the point
 *   is its own surface. The normal may be zero.
 * @param {Vector} present
 */
export function bestView(surfaces, { point, normal, skin }, present) {
  const hasNormal = dot(normal, normal) > 0;
  /** @type {(way: Vector) => number} */
  const merit = (way) => Math.abs(dot(way, normal)) + TURN_COST * dot(way, present);
  const ways = [...(hasNormal ? [normal, scale(normal, -1)] : []), ...DIRECTIONS]
    .sort((a, b) => merit(b) - merit(a));
  const willDo = !hasNormal || Math.abs(dot(present, normal)) > LEAST_FACING;
  let best = { way: present, count: Infinity };
  for (const way of willDo ? [present, ...ways] : ways) {
    const count = crossings(surfaces, point, way, skin).length;
    best = count < best.count ? { way, count } : best;
    if (count === 0) {
      break;
    }
  }
  return best.way;
}
