// All the cloth and solids' surfaces of one step, as one mesh that is numbered as an export is.

import { nameBoundary } from "viewer/data/solid_names.js";
import { NOWHERE } from "viewer/geometry/vector.js";

/**
 * @typedef {import("viewer/data/recording.js").Recording} Recording
 * @typedef {"node" | "vert" | "edge" | "face"} Kind
 * @typedef {{kind: Kind, index: number}} Element
 * @typedef {{distance: number, pressure: number}} Fit To the body: in metres, and in pascals.
 *
 * @typedef {object} Handle Outlives renumbering.
 * @property {number} object
 * @property {number} slot
 * @property {number} generation
 * @property {number} era How often the object's slots had been dealt anew.
 * @property {number} [name] Of a solid's element, whose slot holds for one step only.
 */

/** @type {Kind[]} */
export const KINDS = ["node", "vert", "edge", "face"];

/** References that name nothing. */
export const UNSET = -1;
export const STALE = -2;

export const EDGE_KEPT = 1;
export const EDGE_SEWN = 2;
export const EDGE_TORN = 4;

/** Sizing lengths are stored as logarithms, in this many steps to a doubling. */
const SIZING_STEPS = 16;
/** A fit is stored as the inverse hyperbolic sines of millimetres and pascals. */
const DISTANCE_UNIT = 1e-3;

/** The live elements of one kind. */
class Numbering {
  /** @type {Handle[]} */
  handles = [];
  /** @type {Int32Array[]} By object and slot. */
  indices = [];
  /** @type {Map<number, number>[]} By solid and name; each is made on first use. */
  #named = [];
  #names;

  /** @param {Recording} recording @param {Kind} kind @param {number[][]} names By object. */
  constructor(recording, kind, names) {
    this.#names = names;
    for (const object of recording.index.objects.keys()) {
      const table = recording.table(object, kind);
      const era = recording.table(object, "compactions").allRows()[0]?.[0] ?? 0;
      const indices = new Int32Array(table.rows).fill(STALE);
      this.indices.push(indices);
      for (let slot = 0; slot < table.rows; slot++) {
        const generation = table.get(slot, 0);
        if (generation & 1) {
          indices[slot] = this.handles.length;
          this.handles.push({ object, slot, generation, era, name: names[object][slot] });
        }
      }
    }
  }

  /** @param {Handle} handle */
  find({ object, slot, generation, era, name }) {
    if (name !== undefined) {
      return this.findNamed(object, name);
    }
    const index = this.indices[object][slot];
    const found = this.handles[index];
    return found?.generation === generation && found.era === era ? index : STALE;
  }

  /** @param {number} object A solid. @param {number} name */
  findNamed(object, name) {
    this.#named[object] ??=
      new Map(this.#names[object].map((one, slot) => [one, this.indices[object][slot]]));
    return this.#named[object].get(name) ?? STALE;
  }

  /** @param {number} object @param {number} code A slot plus 1; 0 if unset, negative if stale. */
  resolve(object, code) {
    return code === 0 ? UNSET : (this.indices[object][code - 1] ?? STALE);
  }
}

/** Holds a copy, so it stays as it is when the recording moves on. */
export class Mesh {
  /** @param {Recording} recording */
  constructor(recording) {
    const names = recording.index.objects.map((_, object) => nameBoundary(recording, object));
    const [node, vert, edge, face] =
      KINDS.map((kind) => new Numbering(recording, kind, names.map((own) => own[kind])));
    this.numbering = { node, vert, edge, face };

    this.positions = gather(recording, node, "position", (row) => row) ?? [];
    /** The pin group of each Node, or -1. */
    this.pins = gather(recording, node, "node", (row) => row[1]) ?? [];
    this.vertNodes = gather(recording, vert, "vert", (row, at) => node.resolve(at, row[1])) ?? [];
    this.rests = gather(recording, vert, "rest", (row) => row) ?? [];
    this.uvs = gather(recording, vert, "uv", (row) => row) ?? [];
    this.sizing = gather(recording, vert, "sizing", toEllipse) ?? [];
    this.edgeVerts = gather(recording, edge, "edge", references(vert, 1, 3)) ?? [];
    this.edgeFlags = gather(recording, edge, "edge", (row) => row[3]) ?? [];
    this.faceVerts = gather(recording, face, "face", references(vert, 1, 4)) ?? [];
    /** These two have holes, or are empty, where an object has none. */
    this.colours = gather(recording, face, "colour", toColour) ?? [];
    this.fits = gather(recording, node, "fit", toFit) ?? [];

    // Only snapshots, which may be broken, store the references that could be worked out.
    this.stored = {
      faceEdges: gather(recording, face, "face_links", references(edge, 0, 3)),
      edgeFaces: gather(recording, edge, "edge_links", references(face, 0, 2)),
      twins: gather(recording, edge, "edge_links", (row, at) => edge.resolve(at, row[2])),
    };
  }

  /** @param {Kind} kind */
  count(kind) {
    return this.numbering[kind].handles.length;
  }

  /** @param {number} vert */
  vertPosition(vert) {
    return this.positions[this.vertNodes[vert]] ?? NOWHERE;
  }

  /** @param {number} vert */
  vertRest(vert) {
    return this.rests[vert] ?? NOWHERE;
  }
}

/**
 * Something of each element, from its row of a table; null if no element has that table.
 * @template T
 * @param {Recording} recording
 * @param {Numbering} numbering
 * @param {string} name
 * @param {(row: number[], object: number) => T} read
 * @returns {T[] | null}
 */
function gather(recording, numbering, name, read) {
  const tables = recording.index.objects.map((_, object) => recording.table(object, name));
  /** @type {T[]} */
  const values = [];
  numbering.handles.forEach(({ object, slot }, index) => {
    if (slot < tables[object].rows) {
      values[index] = read(tables[object].row(slot), object);
    }
  });
  return values.length > 0 ? values : null;
}

/** @type {(to: Numbering, from: number, end: number) => (row: number[], at: number) => number[]} */
const references = (to, from, end) => (row, object) =>
  row.slice(from, end).map((code) => to.resolve(object, code));

/** @type {(row: number[]) => Fit} */
const toFit = ([distance, pressure]) =>
  ({ distance: DISTANCE_UNIT * Math.sinh(distance), pressure: Math.sinh(pressure) });

/** @type {(row: number[]) => number[] | undefined} As mesh/surface/colour.h packs it. */
export const toColour = ([code]) =>
  (code > 0 ? [16, 8, 0].map((shift) => ((code - 1) >> shift) & 255) : undefined);

/**
 * The edge lengths that sizing asks for, and the direction of the longer in rest space.
 * @param {number[]} row
 */
function toEllipse(row) {
  if (row[2] === 0 && row[3] === 0 && row[4] === 0) {
    return null;
  }
  const short = 2 ** (row[0] / SIZING_STEPS);
  return { short, long: short * 2 ** (row[1] / SIZING_STEPS), direction: row.slice(2) };
}
