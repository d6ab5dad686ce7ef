import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { assertNear, inspect, numbers, open, page, showOnly, text } from "./browser.js";
import { click, keyColour, onScreen, picture } from "./pixels.js";
import { CUBE, pleat, readObj, write } from "./program.js";

/** @type {(side: string, depth: number) => Promise<void>} */
async function cut(side, depth) {
  await page.selectOption("#cut-axis", side);
  await page.fill("#cut-depth", String(depth));
}

describe("solids", () => {
  it("shows a Gmsh file, whose cut bares tetrahedra that hide what is behind", async () => {
    pleat("fill", CUBE, "-o", "cube.msh", "--edge", "0.3");
    pleat("view", "cube.msh");
    await open("cube.html");
    await showOnly();
    const { faces, tetrahedra } = JSON.parse(pleat("info", "cube.msh", "--json"));
    assert.match(await text("#summary"), RegExp(`^${faces} faces · .* · ${tetrahedra} tetrahedra`));
    const whole = (await picture("#world")).solid();
    const middle = await onScreen("#world", whole.centre);
    await page.mouse.click(...middle);
    assert.match(await text("#element"), /^(Face|Edge|Node) \d/);
    await page.keyboard.press("Escape");

    await cut("+Z", 0.5);
    const half = (await picture("#world")).solid();
    assert(half.count > 0.5 * whole.count && half.count < 0.95 * whole.count);
    await page.mouse.click(...middle);
    assert.match(await text("#element"), /^Click the mesh/);
    await cut("+Z", 1);
    assert.equal((await picture("#world")).solid().count, 0);
    for (const shift of [0, 10, 20, 30]) {
      assert.match(await click("#world", [whole.centre[0] + shift, whole.centre[1]]), /^Click/);
    }
  });

  it("numbers a run's solids after its cloth, and counts each as an island", async () => {
    const solid = { mesh: CUBE, edge: 0.5 };
    write("solids.json", JSON.stringify({
      frames: 1,
      cloths: [{ mesh: CUBE, remesh: { mode: "off" }, transform: { translate: [-2, 0, 0] } }],
      solids: [solid, { ...solid, transform: { translate: [2, 0, 0] } }],
    }));
    pleat("simulate", "solids.json", "--obj", "--device", "cpu");
    pleat("view", "solids");
    await open("solids.html");
    await page.fill("#scrub", "1");
    assert.notDeepEqual(await keyColour("solid_0"), await keyColour("solid_1"));
    const { positions } = readObj("solids/frame_0001.obj");
    const last = await inspect("node", positions.length - 1);
    assert.equal(last.Of, "solid_1");
    assertNear(numbers(last.Position), positions[positions.length - 1], 1e-4);
    await cut("−Y", 0.5);
    await page.selectOption("#fill", "islands");
    assert.match(await text("#legend"), /3 islands/);
  });

  it("measures a tetrahedron's strain and shape as their closed forms do", async () => {
    const measures = await page.evaluate(async (name) => {
      const { tetrahedronShape, tetrahedronStrain } = await import(name);
      const regular = [[1, 1, 1], [1, -1, -1], [-1, -1, 1], [-1, 1, -1]];
      const sheared = regular.map(([x, y, z]) => [z, x + y, y]);
      return [tetrahedronShape(regular), tetrahedronStrain(regular, regular),
        tetrahedronStrain(regular, sheared)];
    }, "viewer/geometry/tetrahedron.js");
    assertNear(measures, [1, 0, (Math.sqrt(5) - 1) / 2], 1e-9);
  });
});
