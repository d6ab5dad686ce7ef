import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { before, describe, it } from "node:test";
import {
  assertNear, facts, goTo, inspect, numbers, open, page, press, showOnly, text,
} from "./browser.js";
import { keyColour, picture } from "./pixels.js";
import { FOLDER, pleat, read, run, simulateAndView, TWO_PANELS, write } from "./program.js";

/** Marks every Edge of a snapshot's first mesh that has a twin as sewn. */
const SEW = `
import glob, msgpack
snapshot = msgpack.unpackb(open(glob.glob("seamed/*.msgpack")[0], "rb").read())
del snapshot["checksum"]
snapshot["steps"] = []
for edge in snapshot["mesh"]["edges"]:
    edge["flags"] |= 2 if edge["twin"] else 0
open("sewn.msgpack", "wb").write(msgpack.packb(snapshot))
`;

/** @type {(...words: string[]) => any} */
const inspected = (...words) => JSON.parse(pleat("inspect", "panels", "--json", ...words));

describe("the snapshots of two panels", () => {
  before(async () => {
    pleat("remesh", TWO_PANELS, "-o", "panels.obj", "--edge", "0.08", "--snapshots", "panels");
    pleat("view", "panels");
    await open("panels.html");
  });

  it("keep the scrubber in one place", async () => {
    const boxes = new Set();
    for (const step of [0, 1, 10, inspected().steps]) {
      await goTo(step);
      boxes.add(JSON.stringify(await page.locator("#scrub").boundingBox()));
      assert(await page.$eval("#step", (label) => label.scrollWidth <= label.clientWidth));
    }
    assert.equal(boxes.size, 1);
  });

  it("let an index be edited in place", async () => {
    await inspect("edge", 105);
    for (const key of ["Home", "Delete", "2"]) {
      await page.keyboard.press(key);
    }
    assert.equal(await text("#element h3"), "Edge 205");
    await page.fill("#index", "");
    await page.keyboard.type("1.5");
    assert.match(await text("#element"), /^There is no edge 1\.5/);
    await page.fill("#index", "");
  });

  it("zoom in on one side of a sewn edge's split", async () => {
    // The last step that adds a thread, by bisection.
    const { steps, threads } = inspected();
    let step = steps;
    for (let earlier = 0; step - earlier > 1;) {
      const middle = (earlier + step) >> 1;
      const hasAll = inspected("--step", String(middle)).threads === threads;
      [earlier, step] = hasAll ? [earlier, middle] : [middle, step];
    }
    await goTo(step);
    await showOnly("changes");
    const look = async () => [await picture("#world"), await picture("#uv")];
    const whole = await look();
    await press("#focus");
    /** @type {(red: number, green: number) => boolean} As the added faces are. */
    const isPaleGreen = (red, green) => red > 90 && green > red + 40;
    (await look()).forEach((near, view) =>
      assert(near.where(isPaleGreen).count > 3 * whole[view].where(isPaleGreen).count + 500));
  });

  it("give each mark a colour of its own", async () => {
    await showOnly("kept", "seams", "sewing", "pins", "loose", "changes");
    const colours = (await page.$$eval("#legend .swatch", (all) =>
      all.map((swatch) => swatch.style.background))).map(numbers);
    assert.equal(colours.length, 10);
    colours.forEach((one, i) => colours.slice(0, i).forEach((other) =>
      assert(Math.hypot(...one.map((part, k) => part - other[k])) > 80, `${one} and ${other}`)));
  });
});

describe("an edge that is kept, sewn and a seam", () => {
  it("shows all three", async () => {
    write("seamed.obj", "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 1 1\n" +
      "vt 2 0\nvt 3 1\nvt 2 1\nf 1/1 2/2 3/3\nf 1/4 3/5 4/6\n");
    pleat("remesh", "seamed.obj", "-o", "unused.obj", "--edge", "0.8", "--snapshots", "seamed");
    run("/usr/bin/python3", "-c", SEW);
    pleat("view", "sewn.msgpack");
    await open("sewn.html");
    await showOnly("kept", "seams", "sewing");
    const drawn = await picture("#uv");
    for (const words of ["2 seam edges", "2 sewn edges", "kept edges"]) {
      assert(drawn.of(await keyColour(words)).count > 100, words);
    }
  });
});

describe("the snapshots of a run's start", () => {
  it("take no other element for the selected one, once the mesh is compacted", async () => {
    const cloth = { mesh: "panels.obj", remesh: { min_edge: 0.2, max_edge: 0.4 } };
    simulateAndView("start", { frames: 1, preroll: 0, cloths: [cloth] }, "--snapshots", "starts");
    pleat("view", "starts");
    await open("starts.html");
    const first = `starts/${readdirSync(join(FOLDER, "starts")).sort()[0]}`;
    await goTo(JSON.parse(pleat("inspect", first, "--json")).steps);
    // One that has a hole before it.
    const { Slot, Generation } = await inspect("node", 10);
    assert(Number(Slot) > 10 && Generation === "1");
    await press("#forward");
    assert.equal(await text("#element"), "That node does not exist at this step.");
  });
});

describe("a run whose seam stays open", () => {
  it("lists the warning with its frame, and goes there, in a thinned page too", async () => {
    const pins = [{ box: [[-9, -9, -9], [9, 9, 9]] }];
    const cloth = { mesh: TWO_PANELS, pins, sewing: { time: 0.1 }, remesh: { mode: "off" } };
    simulateAndView("open", { frames: 8, fps: 8, cloths: [cloth] });
    const { frame, position } = JSON.parse(read("open/report.json")).warnings
      .find((/** @type {{code: string}} */ { code }) => code === "seam_open");
    assert(frame > 0 && frame < 8);
    pleat("view", "open", "-o", "open_thin.html", "--max-size", "0.1");
    for (const [name, shown] of [["open.html", frame], ["open_thin.html", 8]]) {
      await open(name);
      await press(`#warnings button:has-text('seam_open · frame ${frame}')`);
      assert.equal(numbers(await text("#step"))[0], shown);
      // It lies in the middle of a thread along y, and selects one end.
      const [x, , z] = numbers((await facts()).Position);
      assertNear([x, z], [position[0], position[2]], 1e-4);
      assert((await picture("#world")).of(await keyColour("seam_open")).count > 20);
    }
  });
});
