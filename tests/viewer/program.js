// Runs the built program, which the variable PLEAT names, in a scratch folder.

import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

const PROJECT = fileURLToPath(new URL("../..", import.meta.url));
const PROGRAM = resolve(process.env.PLEAT ?? join(PROJECT, "build", "pleat"));

export const SQUARE = join(PROJECT, "examples", "meshes", "square.obj");
export const CUBE = join(PROJECT, "examples", "meshes", "cube.obj");
export const TWO_PANELS = join(PROJECT, "examples", "meshes", "two_panels.obj");
export const TAFFY = join(PROJECT, "examples", "taffy.json");
export const WALKER = join(PROJECT, "examples", "meshes", "walker.glb");
export const FOLDER = mkdtempSync(join(tmpdir(), "pleat-viewer-"));
process.on("exit", () => rmSync(FOLDER, { recursive: true }));

/** @type {(program: string, ...words: string[]) => string} */
export const run = (program, ...words) =>
  execFileSync(program, words, { cwd: FOLDER, encoding: "utf8", stdio: "pipe" });

/** @type {(...words: string[]) => string} */
export const pleat = (...words) => run(PROGRAM, ...words);

/** @type {(name: string, scene: object, ...flags: string[]) => void} Leaves `name`.html. */
export function simulateAndView(name, scene, ...flags) {
  write(`${name}.json`, JSON.stringify(scene));
  pleat("simulate", `${name}.json`, "--device", "cpu", "--threads", "1", ...flags);
  pleat("view", name);
}

/** @type {(name: string) => string} */
export const read = (name) => readFileSync(join(FOLDER, name), "utf8");

/** @type {(name: string, text: string) => void} */
export const write = (name, text) => writeFileSync(join(FOLDER, name), text);

/** @param {string} name Its faces come out as corners of [position, UV], from 0. */
export function readObj(name) {
  /** @type {(tag: string) => string[][]} */
  const lines = (tag) => read(name).split("\n").map((line) => line.split(" "))
    .filter((words) => words[0] === tag).map((words) => words.slice(1));
  return {
    positions: lines("v").map((words) => words.map(Number)),
    uvs: lines("vt").map((words) => words.map(Number)),
    faces: lines("f").map((words) =>
      words.map((word) => word.split("/").map((index) => Number(index) - 1))),
  };
}
