// What is measured of a Face. Its colour and the inspector both ask here, so that they agree.

import { strain } from "viewer/geometry/measures.js";
import { tetrahedronStrain } from "viewer/geometry/tetrahedron.js";

/**
 * @typedef {import("viewer/data/step_state.js").StepState} StepState
 * @typedef {import("viewer/data/mesh.js").Fit} Fit
 */

/** @type {(state: StepState, tetrahedron: number) => number} */
export const innerStrain = ({ solids }, tetrahedron) =>
  tetrahedronStrain(solids.restCorners(tetrahedron), solids.corners(tetrahedron));

/** @type {(state: StepState, face: number) => number} On a solid, its tetrahedron's. */
export const faceStrain = (state, face) => (face < state.solids.firstFace
  ? strain(state.mesh, face) : innerStrain(state, state.solids.behind(face)));

/** @type {(state: StepState, face: number) => Fit} The mean of its corners'; NaN without a body. */
export function faceFit({ mesh }, face) {
  const corners = mesh.faceVerts[face].map((vert) => mesh.fits[mesh.vertNodes[vert]]);
  /** @type {(part: keyof Fit) => number} */
  const mean = (part) => corners.reduce((sum, fit) => sum + (fit?.[part] ?? NaN), 0) / 3;
  return { distance: mean("distance"), pressure: Math.max(mean("pressure"), 0) };
}
