// The tetrahedra of one step, numbered through all solids. Their surfaces are part of the Mesh.

/** @typedef {import("viewer/geometry/vector.js").Vector} Vector */

export const NO_NEIGHBOUR = -1;

/** Holds a copy, so it stays as it is when the recording moves on. */
export class Solids {
  count = 0;
  islandCount = 0;
  /** @type {Vector[]} */
  positions = [];
  /** @type {Vector[]} */
  rests = [];
  /** @type {number[]} The tetrahedron of each of the surfaces' Faces. */
  #behind = [];
  /** @type {number[]} By object: where its nodes start among `positions`. */
  #firstNodes = [];
  #objects;
  #islands;

  /**
   * @param {import("viewer/data/recording.js").Recording} recording
   * @param {import("viewer/data/mesh.js").Mesh} mesh
   */
  constructor(recording, mesh) {
    const tables = recording.index.objects.map((_, at) => recording.table(at, "tetrahedra"));
    const total = tables.reduce((sum, { rows }) => sum + rows, 0);
    /** Four for each tetrahedron, as are the neighbours. */
    this.nodes = new Int32Array(4 * total);
    this.neighbours = new Int32Array(4 * total);
    this.#objects = new Int32Array(total);
    this.#islands = new Int32Array(total);
    tables.forEach((table, object) => {
      this.#firstNodes.push(this.positions.length);
      this.#add(table, object);
      this.positions = this.positions.concat(recording.table(object, "solid_position").allRows());
      this.rests = this.rests.concat(recording.table(object, "solid_rest").allRows());
    });
    /** Solids come after all cloth. */
    this.firstFace = mesh.count("face") - this.#behind.length;
  }

  /** @param {import("viewer/data/recording.js").Table} table @param {number} object */
  #add(table, object) {
    const firstIsland = this.islandCount;
    for (let row = 0; row < table.rows; row++) {
      const index = this.count++;
      for (let side = 0; side < 4; side++) {
        const step = table.get(row, 4 + side);
        this.nodes[4 * index + side] = this.positions.length + table.get(row, side);
        this.neighbours[4 * index + side] = step === 0 ? NO_NEIGHBOUR : index + step;
        if (step === 0) {
          this.#behind.push(index);
        }
      }
      this.#objects[index] = object;
      this.#islands[index] = firstIsland + table.get(row, 8);
      this.islandCount = Math.max(this.islandCount, this.#islands[index] + 1);
    }
  }

  /** @param {number} face From `firstFace` on. */
  behind(face) {
    return this.#behind[face - this.firstFace];
  }

  /** @param {number} node Among `positions`. Gives its solid, and its number there. */
  ownerOf(node) {
    const object = this.#firstNodes.filter((first) => first <= node).length - 1;
    return { object, name: node - this.#firstNodes[object] };
  }

  /** @param {number} tetrahedron */
  objectOf(tetrahedron) {
    return this.#objects[tetrahedron];
  }

  /** @param {number} tetrahedron */
  islandOf(tetrahedron) {
    return this.#islands[tetrahedron];
  }

  /** @param {number} tetrahedron */
  corners(tetrahedron) {
    return [0, 1, 2, 3].map((corner) => this.positions[this.nodes[4 * tetrahedron + corner]]);
  }

  /** @param {number} tetrahedron */
  restCorners(tetrahedron) {
    return [0, 1, 2, 3].map((corner) => this.rests[this.nodes[4 * tetrahedron + corner]]);
  }
}
