// Shows a step's matrix: its pattern, its rows in bins, and the four arrays of BIN-CSR.

import { packBins } from "viewer/data/matrix.js";
import { byId, find, freshContext } from "viewer/dom.js";
import { along, CATEGORIES, COLOURS, css, DEPTH } from "viewer/drawing/colours.js";
import { counted, percent, whole } from "viewer/format.js";
import { clamp } from "viewer/geometry/vector.js";
import { keys, ramp } from "viewer/panels/legend.js";

/**
 * @typedef {import("viewer/data/matrix.js").Matrix} Matrix
 * @typedef {import("viewer/data/matrix.js").Block} Block
 * @typedef {import("viewer/data/matrix.js").Row} Row
 * @typedef {import("viewer/drawing/colours.js").Colour} Colour
 * @typedef {(block: Block) => Colour} Shade
 * @typedef {{colour: Colour, text: string, note: string}} Cell
 */

const PADDING = [244, 196, 190];
/** The colour ramp spans this many powers of ten, down from the largest norm. */
const DECADES = 6;
/** An array's line holds whole bins' widths, and at least this many cells. */
const LEAST_CELLS_A_LINE = 16;
/** Cells narrower than this many pixels hold no text. */
const TEXT_PIXELS = 20;

/** @type {(norm: number) => string} */
const short = (norm) => (norm === 0 ? "0" : norm.toExponential(0).replace("+", ""));

/** @type {(rows: Row[], block: Block) => string} */
const about = (rows, { row, column, norm }) =>
  `row ${row} (${rows[row].node}), column ${column}, norm ${norm.toPrecision(2)}`;

/**
 * Names what is under the pointer: in a tooltip, and for fingers in a line of the panel.
 * @type {(canvas: HTMLCanvasElement, noteAt: (x: number, y: number) => string) => void}
 */
function annotate(canvas, noteAt) {
  canvas.onpointerdown = canvas.onpointermove = ({ offsetX, offsetY }) => {
    canvas.title = byId("matrix-note").textContent = noteAt(offsetX, offsetY);
  };
}

/**
 * @param {string} name
 * @param {number[]} size How many cells across, and down.
 * @param {(x: number, y: number) => Colour | undefined} colourAt
 * @param {(x: number, y: number) => string} noteAt
 */
function drawGrid(name, [across, down], colourAt, noteAt) {
  const canvas = find(`matrix-${name}`, HTMLCanvasElement);
  const context = freshContext(canvas);
  const [width, height] = [canvas.clientWidth / across, canvas.clientHeight / down];
  const gap = Math.min(width, height) > 3.5 ? 0.6 : 0;
  for (let cell = 0; cell < across * down; cell++) {
    const [x, y] = [cell % across, Math.floor(cell / across)];
    const colour = colourAt(x, y);
    if (colour) {
      context.fillStyle = css(colour);
      context.fillRect(x * width, y * height, Math.max(width - gap, 1), Math.max(height - gap, 1));
    }
  }
  annotate(canvas, (x, y) => noteAt(clamp(Math.floor(x / width), 0, across - 1),
    clamp(Math.floor(y / height), 0, down - 1)));
}

/** @type {(matrix: Matrix) => void} */
function drawWhole({ density, size }) {
  const most = Math.max(...density.map((line) => Math.max(...line)));
  /** @type {(cell: number) => string} */
  const span = (cell) => [cell, cell + 1]
    .map((edge, isEnd) => Math.ceil((edge * size) / density.length) - isEnd).join(" to ");
  drawGrid("whole", [density.length, density.length],
    (x, y) => (density[y][x] > 0
      ? along(DEPTH, Math.log1p(density[y][x]) / Math.log1p(most)) : undefined),
    (x, y) => `rows ${span(y)}, columns ${span(x)}: ${counted(density[y][x], "block")}`);
}

/** @type {(rows: Row[], shade: Shade) => void} */
function drawPattern(rows, shade) {
  const byColumn = rows.map(({ diagonal, blocks }) =>
    new Map([diagonal, ...blocks].map((block) => [block.column, block])));
  drawGrid("pattern", [rows.length, rows.length], (x, y) => {
    const block = byColumn[y].get(x);
    return block && shade(block);
  }, (x, y) => {
    const block = byColumn[y].get(x);
    return block ? about(rows, block) : `row ${y} (${rows[y].node}), column ${x}, no block`;
  });
}

/** @type {(rows: Row[], width: number, depths: number[], shade: Shade) => void} */
function drawBins(rows, width, depths, shade) {
  /** @type {(k: number, y: number) => {bin: number, block?: Block} | null} A line parts bins. */
  const slotAt = (k, y) => {
    const [bin, lane] = [Math.floor(y / (width + 1)), y % (width + 1)];
    return lane < width && k < depths[bin]
      ? { bin, block: rows[bin * width + lane]?.blocks[k] } : null;
  };
  drawGrid("bins", [Math.max(...depths, 1), depths.length * (width + 1) - 1], (k, y) => {
    const slot = slotAt(k, y);
    return slot ? (slot.block ? shade(slot.block) : PADDING) : undefined;
  }, (k, y) => {
    const slot = slotAt(k, y);
    return slot ? `bin ${slot.bin}: ${slot.block ? about(rows, slot.block) : "padding"}` : "";
  });
}

/** @type {(name: string, cells: Cell[], binWidth: number) => void} */
function drawArray(name, cells, binWidth) {
  const canvas = find(`matrix-${name}`, HTMLCanvasElement);
  const across = binWidth * Math.ceil(LEAST_CELLS_A_LINE / binWidth);
  const width = canvas.clientWidth / across;
  const height = Math.min(width, 14);
  canvas.style.height = `${Math.ceil(Math.ceil(cells.length / across) * height)}px`;
  const context = freshContext(canvas);
  context.textAlign = "center";
  cells.forEach(({ colour, text }, i) => {
    const [x, y] = [(i % across) * width, Math.floor(i / across) * height];
    context.fillStyle = css(colour);
    context.fillRect(x, y, width - 1, height - 1);
    if (width >= TEXT_PIXELS) {
      context.fillStyle = colour[1] < 135 ? "white" : css(COLOURS.outline);
      context.fillText(text, x + width / 2, y + height - 4, width - 2);
    }
  });
  annotate(canvas, (x, y) => {
    const i = Math.floor(y / height) * across + Math.floor(x / width);
    return cells[i] ? `${name}[${i}]: ${cells[i].note}` : "";
  });
}

/** @type {(rows: Row[], width: number, packed: ReturnType<packBins>, shade: Shade) => void} */
function drawArrays(rows, width, { slots, pointers }, shade) {
  /** @type {(row: number) => Colour} A tint for each bin. */
  const tint = (row) =>
    along([CATEGORIES[Math.floor(row / width) % 2 === 0 ? 0 : 2], [255, 255, 255]], 0.65);
  /** @type {(block: Block) => Cell} */
  const value = (block) =>
    ({ colour: shade(block), text: short(block.norm), note: about(rows, block) });
  const padding = { colour: PADDING, text: "", note: "padding" };

  drawArray("diagonal", rows.map(({ diagonal }) => value(diagonal)), width);
  drawArray("pointers", pointers.map((pointer, row) =>
    ({ colour: tint(row), text: `${pointer}`, note: `row ${row} is at ${pointer}` })), width);
  drawArray("columns", slots.map((block) => (block
    ? { colour: tint(block.row), text: String(block.column), note: about(rows, block) }
    : padding)), width);
  drawArray("values", slots.map((block) => (block ? value(block) : padding)), width);
}

export class MatrixPanel {
  /** @type {Matrix | null} */
  #matrix = null;
  #rows = find("matrix-rows", HTMLInputElement);
  #width = find("matrix-width", HTMLInputElement);

  constructor() {
    const redraw = () => this.show(this.#matrix);
    this.#rows.addEventListener("input", redraw);
    this.#width.addEventListener("input", redraw);
    addEventListener("resize", redraw);
  }

  /** @param {Matrix | null} matrix */
  show(matrix) {
    this.#matrix = matrix;
    if (!matrix || byId("matrix-view").hidden) {
      return;
    }
    this.#rows.max = String(matrix.rows.length);
    const rows = matrix.rows.slice(0, this.#rows.valueAsNumber);
    const width = this.#width.valueAsNumber;
    const packed = packBins(rows, width);
    const largest = Math.max(...matrix.rows.map(({ diagonal }) => diagonal.norm)) || 1;
    /** @type {Shade} */
    const shade = ({ norm }) => along(DEPTH, 1 + Math.log10(norm / largest) / DECADES);

    const padding = packed.slots.filter((block) => !block).length;
    const kept = matrix.rows.length < matrix.size
      ? `The page keeps the first ${matrix.rows.length} rows, and each block's norm.`
      : "The page keeps each block's norm.";
    byId("matrix-summary").textContent = `${counted(matrix.size, "row")} and ` +
      `${whole(matrix.blockCount)} 3×3 blocks off the diagonal, in the solver's order. ${kept}`;
    byId("matrix-packing").textContent = `BIN-CSR of ${counted(rows.length, "row")}: ` +
      `${counted(packed.depths.length, "bin")}, ${counted(packed.slots.length, "slot")}, ` +
      `${whole(padding)} of them padding (${percent(padding / (packed.slots.length || 1))}).`;
    byId("matrix-rows-value").textContent = String(rows.length);
    byId("matrix-width-value").textContent = String(width);
    const ticks = [1, 0.5, 0].map((share) => short(largest / 10 ** (DECADES * share)));
    ticks[0] += " or less";
    byId("matrix-legend").replaceChildren(ramp("Norm", DEPTH, ticks), keys([PADDING, "padding"]));

    drawWhole(matrix);
    drawPattern(rows, shade);
    drawBins(rows, width, packed.depths, shade);
    drawArrays(rows, width, packed, shade);
  }
}
