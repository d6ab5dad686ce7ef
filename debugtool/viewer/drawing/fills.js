// The ways to colour Faces.

import { adjacency } from "viewer/data/adjacency.js";
import { along, CATEGORIES, COLOURS, FABRICS, HEAT, QUALITY } from "viewer/drawing/colours.js";
import { counted } from "viewer/format.js";
import { restCorners, shape, SHAPE_MEASURES, strain } from "viewer/geometry/measures.js";
import { tetrahedronShape, tetrahedronStrain } from "viewer/geometry/tetrahedron.js";
import { keys, ramp } from "viewer/panels/legend.js";

/**
 * @typedef {import("viewer/drawing/colours.js").Colour} Colour
 * @typedef {import("viewer/data/step_state.js").StepState} StepState
 *
 * @typedef {object} Painting
 * @property {(face: number) => Colour} front
 * @property {(face: number) => Colour} [back] Without one, colour is data, and is lit gently.
 * @property {(tetrahedron: number) => Colour} [inner] Where a cut shows one; plain by default.
 * @property {HTMLElement} [legend]
 *
 * @typedef {{id: string, name: string, paint: (state: StepState) => Painting}} Fill
 */

/** The strain ramp is the same for every frame, and in square roots, so that 1% shows too. */
const MOST_STRAIN = 0.16;

/** @type {(state: StepState) => Painting} */
function paintFabric({ mesh, solids, index }) {
  /** @type {(face: number) => Colour[]} */
  const fabric = (face) => FABRICS[mesh.numbering.face.handles[face].object % FABRICS.length];
  const soft = index.objects.filter(({ kind }) => kind === "cloth" || kind === "solid");
  return {
    front: (face) => fabric(face)[0],
    back: (face) => fabric(face)[1],
    inner: (tetrahedron) => FABRICS[solids.objectOf(tetrahedron) % FABRICS.length][1],
    legend: soft.length < 2 ? undefined : keys(...soft.map(({ name }, i) =>
      /** @type {[Colour, string]} */ ([FABRICS[i % FABRICS.length][0], name]))),
  };
}

/** @type {(state: StepState) => Painting} */
function paintStrain({ mesh, solids }) {
  /** @type {(value: number) => Colour} */
  const heat = (value) => along(HEAT, Math.sqrt(Math.max(value, 0) / MOST_STRAIN));
  /** @type {(tetrahedron: number) => Colour} */
  const inner = (tetrahedron) =>
    heat(tetrahedronStrain(solids.restCorners(tetrahedron), solids.corners(tetrahedron)));
  return {
    front: (face) =>
      (face < solids.firstFace ? heat(strain(mesh, face)) : inner(solids.behind(face))),
    inner,
    legend: ramp("Strain: largest stretch", HEAT, ["0%", "1%", "4%", "9%", "16%"]),
  };
}

/** @type {(state: StepState) => Painting} */
function paintIslands({ mesh, solids }) {
  const { islands, count } = adjacency(mesh).islands(solids.firstFace);
  /** @type {(island: number) => Colour} */
  const colour = (island) => CATEGORIES[island % CATEGORIES.length];
  /** @type {(tetrahedron: number) => Colour} */
  const inner = (tetrahedron) => colour(count + solids.islandOf(tetrahedron));
  const all = counted(count + solids.islandCount, "island");
  return {
    front: (face) => (face < solids.firstFace ? colour(islands[face]) : inner(solids.behind(face))),
    inner,
    legend: keys([CATEGORIES[0], `${all}, one colour each`]),
  };
}

/** @type {Fill[]} */
export const FILLS = [
  { id: "fabric", name: "Fabric", paint: paintFabric },
  { id: "plain", name: "Plain", paint: () => ({ front: () => COLOURS.plain }) },
  { id: "strain", name: "Strain", paint: paintStrain },
  ...SHAPE_MEASURES.map(({ id, name, measure }) => /** @type {Fill} */ ({
    id,
    name: `Shape: ${name.replace(/^./, (letter) => letter.toLowerCase())}`,
    paint: ({ mesh, solids }) => ({
      front: (face) => along(QUALITY, shape(restCorners(mesh, face), measure)),
      inner: (tetrahedron) => along(QUALITY, tetrahedronShape(solids.restCorners(tetrahedron))),
      legend: ramp(`${name}, at rest`, QUALITY, ["0 flat", "0.5", "1 equilateral"]),
    }),
  })),
  { id: "islands", name: "Islands", paint: paintIslands },
];
