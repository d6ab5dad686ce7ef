// Everything that the page shows of one step.

import { findChanges } from "viewer/data/changes.js";
import { readColliders } from "viewer/data/colliders.js";
import { readMatrix } from "viewer/data/matrix.js";
import { Mesh } from "viewer/data/mesh.js";
import { Solids } from "viewer/data/solids.js";

export class StepState {
  #recording;
  /** @type {import("viewer/data/changes.js").Changes | undefined} */
  #changes;

  /** @param {import("viewer/data/recording.js").Recording} recording @param {number} step */
  constructor(recording, step) {
    recording.seek(step);
    this.#recording = recording;
    this.index = recording.index;
    this.step = step;
    this.mesh = new Mesh(recording);
    this.solids = new Solids(recording, this.mesh);
    this.colliders = readColliders(recording);
    this.matrix = readMatrix(recording, this);
    this.warnings = recording.index.warnings.filter((warning) => warning.step === step);
  }

  /** Since the step before. Nothing has changed where a mesh first appears. */
  changes() {
    if (!this.#changes) {
      const isOperation = this.index.steps[this.step].operation !== undefined;
      const continues = this.step > 0 && (isOperation || this.index.kind === "run");
      this.#recording.seek(continues ? this.step - 1 : this.step);
      this.#changes = findChanges(new Mesh(this.#recording), this.mesh, isOperation);
    }
    return this.#changes;
  }
}
