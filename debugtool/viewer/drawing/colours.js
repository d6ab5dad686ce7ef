// The page's colours, as sRGB from 0 to 255.

import { addScaled, clamp, subtract } from "viewer/geometry/vector.js";

/** @typedef {number[]} Colour */

/** @type {(code: number) => Colour} */
const hex = (code) => [code >> 16, (code >> 8) & 255, code & 255];

/** @type {(colour: Colour) => string} */
export const css = (colour) => `rgb(${colour.map(Math.round).join(", ")})`;

export const COLOURS = {
  collider: hex(0xc9ccd3),
  plain: hex(0xdadde3),
  unknown: hex(0x888888),
  seam: hex(0x00b7eb),
  outline: hex(0x23272f),
  kept: hex(0xb04fd8),
  pin: hex(0x1f6bff),
  thread: hex(0x4a1fb8),
  sewn: hex(0x8a4b12),
  loose: hex(0xff00c8),
  warning: hex(0xff6a00),
  added: hex(0x12a150),
  addedFace: hex(0x8fe0ac),
  changed: hex(0xe0a100),
  changedFace: hex(0xf7e3a1),
  removed: hex(0xe5202a),
  selected: hex(0xffe600),
};

/** The front and the back of each cloth in turn. */
export const FABRICS = [
  [hex(0xe06a55), hex(0xf0b55e)],
  [hex(0x3f8fa8), hex(0xbfe0e3)],
  [hex(0xc46a9b), hex(0xf0cfe0)],
  [hex(0x7d6bb5), hex(0xd8cfee)],
  [hex(0x5e9e6b), hex(0xcfe6c4)],
];

export const CATEGORIES =
  [0x4e8fc7, 0xf29a3f, 0x62b06a, 0xd96a6a, 0x9d82c9, 0x5cc2c0, 0xe3c84e, 0xc98fb0].map(hex);

/** Ramps change steadily in lightness, so that they read without colour vision. */
export const HEAT = [0xf6efd9, 0xf7c566, 0xee8243, 0xc23c52, 0x5c1a66].map(hex);
export const QUALITY = [0x7a1238, 0xd9553f, 0xf2b25c, 0xcfe3b4, 0xdff0f5].map(hex);
export const DEPTH = [0xa8dbc0, 0x4fb3b8, 0x2b7bb0, 0x2c4590, 0x1d1a4a].map(hex);

/**
 * @param {Colour[]} ramp
 * @param {number} share From 0 to 1.
 */
export function along(ramp, share) {
  if (Number.isNaN(share)) {
    return COLOURS.unknown;
  }
  const place = clamp(share, 0, 1) * (ramp.length - 1);
  const stop = Math.min(Math.floor(place), ramp.length - 2);
  return addScaled(ramp[stop], subtract(ramp[stop + 1], ramp[stop]), place - stop);
}
