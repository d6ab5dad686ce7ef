import assert from "node:assert/strict";
import { before, describe, it } from "node:test";
import {
  assertNear, facts, inspect, numbers, open, page, press, showOnly, text,
} from "./browser.js";
import { keyColour, picture } from "./pixels.js";
import { pleat, run, SQUARE } from "./program.js";

/** Edits a snapshot's first mesh: an Edge is sewn, and a Face names a Vert that is gone. */
const BREAK = `
import glob, msgpack
snapshot = msgpack.unpackb(open(glob.glob("steps/*.msgpack")[0], "rb").read())
del snapshot["checksum"]
snapshot["steps"] = []
snapshot["mesh"]["edges"][9]["flags"] |= 2
snapshot["mesh"]["faces"][20]["verts"][1][1] += 2
open("broken.msgpack", "wb").write(msgpack.packb(snapshot))
`;

/** @type {(...words: string[]) => any} */
const inspected = (...words) => JSON.parse(pleat("inspect", "steps", "--json", ...words));

/** @type {Map<string, number>} The first step of each kind of operation. */
const firstSteps = new Map();
let lastStep = 0;

describe("snapshots' steps", () => {
  before(async () => {
    pleat("remesh", SQUARE, "-o", "fine.obj", "--edge", "0.4,0.15", "--snapshots", "steps");
    lastStep = inspected().steps;
    for (let step = lastStep; step > 0; step--) {
      firstSteps.set(inspected("--step", String(step)).operation?.kind, step);
    }
    pleat("view", "steps");
    await open("steps.html");
  });

  for (const kind of ["split", "flip"]) {
    it(`lists what a ${kind} added and removed, and draws it in colour`, async () => {
      const step = String(firstSteps.get(kind));
      const { operation } = inspected("--step", step);
      await page.fill("#scrub", step);
      assert.match(await text("#step"), new RegExp(`^Step ${step} of ${lastStep} .* ${kind}$`));
      const [added, removed] = [await facts("#changes .added"), await facts("#changes .removed")];
      for (const list of ["Nodes", "Verts", "Edges", "Faces"]) {
        const key = list.toLowerCase();
        assert.deepEqual(numbers(added[list] ?? "").sort(), operation.added[key].sort());
        assert.equal(numbers(removed[list] ?? "").length, operation.removed[key].length);
      }
      const drawn = await picture("#uv");
      const [green, red] = [await keyColour("added"), await keyColour("removed")];
      assert(drawn.of(green).count > 20 && drawn.of(red).count > 20);
      assertNear(drawn.of(green).centre, drawn.of(red).centre, drawn.width / 5);
    });
  }

  it("follows a removed element into the step before", async () => {
    const step = Number(await page.inputValue("#scrub"));
    const { slot, generation } = inspected("--step", String(step)).operation.removed.edges[0];
    await press("#changes .removed [aria-label^=Edge]");
    assert.equal(await page.inputValue("#scrub"), String(step - 1));
    assert.deepEqual([(await facts()).Slot, (await facts()).Generation].map(Number),
      [slot, generation]);
    await press("#forward");
    assert.equal(await text("#element"), "That edge does not exist at this step.");
  });

  it("agrees with pleat inspect at the last step", async () => {
    await page.fill("#scrub", String(lastStep));
    for (const index of [3, inspected().faces - 1]) {
      const [face, truth] = [await inspect("face", index), inspected("--face", String(index))];
      assert.deepEqual([numbers(face.Verts), numbers(face.Edges)], [truth.verts, truth.edges]);
    }
    const [edge, truth] = [await inspect("edge", 40), inspected("--edge", "40")];
    assert.deepEqual([numbers(edge.Verts), numbers(edge.Faces)],
      [truth.verts, truth.faces.filter(Number.isInteger)]);
  });
});

describe("snapshots' overlays", () => {
  it("draws sizing as ellipses of half the lengths asked for, along u and v", async () => {
    await page.fill("#scrub", String(lastStep));
    assertNear(numbers((await inspect("vert", 0)).Sizing), [400, 150], 20);
    await page.fill("#index", "");
    await showOnly();
    await page.mouse.move(600, 250);
    await page.mouse.wheel(0, 300);
    const cloth = (await picture("#uv")).solid();
    await showOnly("sizing");
    const drawn = (await picture("#uv")).where((_r, _g, _b, alpha) => alpha > 100);
    const size = cloth.right - cloth.left;
    assertNear([(cloth.left - drawn.left) / size, (cloth.top - drawn.top) / size],
      [0.4 / 4, 0.15 / 4], 0.015);
  });

  it("marks the outline as kept", async () => {
    await showOnly("kept");
    const drawn = await picture("#uv");
    const kept = drawn.of(await keyColour("kept"));
    assertNear([kept.right - kept.left], [drawn.solid().right - drawn.solid().left], 2);
    assert(kept.count < 0.1 * drawn.solid().count);
  });

  it("opens a broken mesh, and shows where it is broken", async () => {
    run("/usr/bin/python3", "-c", BREAK);
    pleat("view", "broken.msgpack");
    await open("broken.html");
    assert.match(await text("#warnings"), /invalid_mesh.*the face in slot 20 /);
    await showOnly("loose", "sewing");
    const drawn = await picture("#uv");
    assert(drawn.of(await keyColour("1 loose face")).count > 20);
    assert(drawn.of(await keyColour("1 sewn edge")).count > 20);
    assert.match((await inspect("face", 20)).Verts, /^\d+ stale \d+$/);
    for (const fill of ["strain", "islands", "sine"]) {
      await page.selectOption("#fill", fill);
    }
    await showOnly("seams", "sizing", "changes", "warnings");
    assert((await picture("#world")).of(await keyColour("invalid_mesh")).count > 20);
  });

  it("selects the broken element that a warning names", async () => {
    await page.fill("#index", "");
    await press("#warnings button:has-text('the face in slot 20 ') >> nth=0");
    assert.match(await text("#element"), /^Face 20/);
  });
});
