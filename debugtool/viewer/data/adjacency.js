// What refers to each element, and what follows from that: seams, threads and islands.

import { UNSET } from "viewer/data/mesh.js";

/** @typedef {import("viewer/data/mesh.js").Mesh} Mesh */

/**
 * For each of `count` targets, the sources that name it.
 * @param {number[][]} sources
 * @param {number} count
 */
function invert(sources, count) {
  const lists = Array.from({ length: count }, () => /** @type {number[]} */ ([]));
  sources.forEach((targets, source) => targets.forEach((target) => lists[target]?.push(source)));
  return lists;
}

class Adjacency {
  /** @param {Mesh} mesh */
  constructor(mesh) {
    this.mesh = mesh;
    this.nodeVerts = nodeVerts(mesh);
    this.vertEdges = invert(mesh.edgeVerts, mesh.count("vert"));
    this.faceEdges = mesh.stored.faceEdges ?? mesh.faceVerts.map((verts) =>
      verts.map((vert, side) => this.#edgeBetween(vert, verts[(side + 1) % 3])));
    this.edgeFaces = mesh.stored.edgeFaces?.map((faces) => faces.filter((face) => face !== UNSET))
      ?? invert(this.faceEdges, mesh.count("edge"));
    /** Across a seam: the other Edge with a Face between the same Nodes. */
    this.twins = mesh.stored.twins ?? mesh.edgeVerts.map((_, edge) => this.#twinOf(edge));
  }

  /** @param {number} edge */
  isThread(edge) {
    return this.edgeFaces[edge].length === 0;
  }

  /**
   * Numbers the groups of Faces that edges join, across seams too.
   * @param {number} faces How many of the first are cloth.
   */
  islands(faces) {
    const islands = new Int32Array(faces).fill(-1);
    let count = 0;
    for (let seed = 0; seed < islands.length; seed++) {
      if (islands[seed] < 0) {
        this.#flood(islands, seed, count++);
      }
    }
    return { islands, count };
  }

  /** @param {Int32Array} islands @param {number} seed @param {number} island */
  #flood(islands, seed, island) {
    const reached = [seed];
    for (const face of reached) {
      if (islands[face] === -1) {
        islands[face] = island;
        for (const edge of this.faceEdges[face]) {
          reached.push(...(this.edgeFaces[edge] ?? []));
          reached.push(...(this.edgeFaces[this.twins[edge]] ?? []));
        }
      }
    }
  }

  /** @param {number} from @param {number} to */
  #edgeBetween(from, to) {
    return this.vertEdges[from]?.find((edge) => this.mesh.edgeVerts[edge].includes(to)) ?? UNSET;
  }

  /** @param {number} edge */
  #twinOf(edge) {
    if (this.edgeFaces[edge].length !== 1) {
      return UNSET;
    }
    const { edgeVerts, vertNodes } = this.mesh;
    const [near, far] = edgeVerts[edge].map((vert) => vertNodes[vert]);
    return this.nodeVerts[near].flatMap((vert) => this.vertEdges[vert]).find((other) =>
      other !== edge && !this.isThread(other) &&
      edgeVerts[other].some((vert) => vertNodes[vert] === far)) ?? UNSET;
  }
}

/**
 * Works a thing out on its first use for each mesh, since plain playback needs none of this.
 * @template T
 * @param {(mesh: Mesh) => T} work
 * @returns {(mesh: Mesh) => T}
 */
function once(work) {
  /** @type {WeakMap<Mesh, T>} */
  const known = new WeakMap();
  return (mesh) => {
    const found = known.get(mesh) ?? work(mesh);
    known.set(mesh, found);
    return found;
  };
}

/** @type {(mesh: Mesh) => number[][]} */
export const nodeVerts = once((mesh) =>
  invert(mesh.vertNodes.map((node) => [node]), mesh.count("node")));

export const adjacency = once((mesh) => new Adjacency(mesh));
