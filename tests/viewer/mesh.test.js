import assert from "node:assert/strict";
import { before, describe, it } from "node:test";
import { assertNear, facts, inspect, open, page, press, showOnly, text } from "./browser.js";
import { click, keyColour, onScreen, picture, rampColour } from "./pixels.js";
import { pleat, write } from "./program.js";

// Two squares with a UV seam between them, an equilateral island above, a thread from one to the
// other, and a vertex that nothing uses. The UVs fill 0 to 2.5 both ways.
const PATCH = `
v 0 0 0\nv 1 0 0\nv 2 0 0\nv 0 1 0\nv 1 1 0\nv 2 1 0
v 0 1.5 0\nv 1 1.5 0\nv 0.5 2.366025 0\nv 2 2 0
vt 0 0\nvt 1 0\nvt 0 1\nvt 1 1\nvt 1.5 0\nvt 2.5 0\nvt 1.5 1\nvt 2.5 1
vt 0 1.5\nvt 1 1.5\nvt 0 2.5
f 1/1 2/2 5/4 4/3
f 2/5 3/6 6/8 5/7
f 7/9 8/10 9/11
l 4 7
`;

/** @type {(u: number, v: number) => number[]} */
let uvPixel;

/** @type {(u: number, v: number) => Promise<number[]>} */
const colourAt = async (u, v) => (await picture("#uv")).at(uvPixel(u, v));

/** The suites below share one page, since loading it is most of their time. */
async function openPatch() {
  write("patch.obj", PATCH);
  pleat("view", "patch.obj");
  await open("patch.html");
  await showOnly();
  const { left, right, top, bottom } = (await picture("#uv")).solid();
  uvPixel = (u, v) => [left + ((right - left) * u) / 2.5, bottom + ((top - bottom) * v) / 2.5];
}

describe("a mesh's overlays", () => {
  before(openPatch);

  it("loads with the file's own counts, and fills as much of UV space as its faces", async () => {
    assert.equal(await text("#summary"), "5 faces · 10 nodes");
    assert(await page.isHidden("#timeline"));
    const { count, left, right } = (await picture("#uv")).solid();
    assertNear([count / ((right - left + 1) / 2.5) ** 2], [2.5], 0.06);
  });

  it("draws the wireframe on edges and nowhere else", async () => {
    const plain = await colourAt(0.7, 0.3);
    await showOnly("wireframe");
    assert.deepEqual(await colourAt(0.7, 0.3), plain);
    const wired = await picture("#uv");
    const [x, y] = uvPixel(0.5, 0.5);
    assert([-1, 0, 1].some((step) => wired.at([x + step, y])[0] < 0.85 * plain[0]));
  });

  it("marks both sides of a seam, and the thread", async () => {
    await showOnly("seams", "sewing");
    assert.match(await text("#legend"), /1 thread0 sewn edges2 seam edges9 edges of the outline/);
    const drawn = await picture("#uv");
    const seams = drawn.of(await keyColour("seam"));
    assertNear([seams.left, seams.right], [uvPixel(1, 0)[0], uvPixel(1.5, 0)[0]], 3);
    assertNear(drawn.of(await keyColour("thread")).centre, uvPixel(0, 1.25), 3);
  });

  it("marks the loose vertex, where its warning is too", async () => {
    await showOnly("loose", "warnings");
    const drawn = await picture("#world");
    const loose = drawn.of(await keyColour("1 loose node"));
    const code = await text("#warnings b");
    assert(loose.count > 10);
    assertNear(drawn.of(await keyColour(code)).centre, loose.centre, 2);
    assert.equal(await click("#world", loose.centre), "Node 9");
    await page.keyboard.press("Escape");
  });

  it("gives each island one colour, across its seam too", async () => {
    await showOnly();
    await page.selectOption("#fill", "islands");
    assert.match(await text("#legend"), /2 islands/);
    assert.deepEqual(await colourAt(0.7, 0.3), await colourAt(2.2, 0.3));
    assert.notDeepEqual(await colourAt(0.7, 0.3), await colourAt(0.3, 1.8));
  });
});

describe("a mesh's shape measures", () => {
  const rightIsosceles = {
    conditioning: Math.sqrt(3) / 2,
    interpolation: 2 / (Math.sqrt(3) * Math.cbrt(2)),
    sine: Math.sin(Math.PI / 4) / Math.sin(Math.PI / 3),
    radii: 2 * (Math.SQRT2 - 1),
  };
  for (const [measure, value] of Object.entries(rightIsosceles)) {
    it(`colours faces by ${measure}, as its legend says`, async () => {
      await page.selectOption("#fill", measure);
      const drawn = await picture("#uv");
      assertNear(drawn.at(uvPixel(0.7, 0.3)), await rampColour(value), 1.1);
      assertNear(drawn.at(uvPixel(0.3, 1.8)), await rampColour(1), 1.1);
    });
  }
});

describe("picking", () => {
  it("takes the face, edge or vert under the pointer, and marks it", async () => {
    assert.equal(await click("#uv", uvPixel(2.2, 0.3)), "Face 2");
    const marked = (await picture("#uv")).where((red, green, blue) => red + green - blue > 470);
    assertNear(marked.centre, uvPixel(2, 0.5), 3);
    assert.match(await click("#uv", uvPixel(0.5, 0.51)), /^Edge/);
    assert.deepEqual([(await facts()).Verts, (await facts()).Faces], ["0 3", "0 1"]);
    assert.equal(await click("#uv", uvPixel(2.48, 0.98)), "Vert 7");
    assert.match(await click("#uv", uvPixel(2, 2)), /^Click the mesh/);
  });

  it("follows references from a node round to its faces", async () => {
    assert.deepEqual(await inspect("node", 4), {
      Of: "patch.obj", Slot: "4", Generation: "1", Position: "1, 1, 0", "Pin group": "none",
      Verts: "3 6",
    });
    await press('[aria-label="Vert 6"]');
    assert.deepEqual([(await facts()).Node, (await facts()).UV], ["4", "1.5, 1"]);
    await press("#element dt:text-is('Edges') + dd button");
    assert.deepEqual([(await facts()).Flags, (await facts()).Length], ["seam", "1 m"]);
    await press("#element dt:text-is('Twin') + dd button");
    await press("#element dt:text-is('Faces') + dd button");
    assert.equal(await text("#element h3"), "Face 0");
    assert.equal((await facts())["Rest area"], "5000 cm²");
  });

  it("says when an index is out of range", async () => {
    await inspect("face", 5);
    assert.equal(await text("#element"), "There is no face 5: the mesh has 5 faces.");
  });
});

describe("the camera", () => {
  /** @type {(by: number[], button?: "left" | "right") => Promise<void>} */
  async function drag([x, y], button = "left") {
    const [fromX, fromY] = await onScreen("#world", [20, 200]);
    await page.mouse.move(fromX, fromY);
    await page.mouse.down({ button });
    await page.mouse.move(fromX + x, fromY + y);
    await page.mouse.up({ button });
  }

  it("pans and zooms", async () => {
    const start = (await picture("#world")).solid();
    await drag([0, 30], "right");
    const { centre } = (await picture("#world")).solid();
    assertNear(centre, [start.centre[0], start.centre[1] + 30], 5);
    await page.mouse.wheel(0, Math.log(2) / 0.0015);
    assertNear([(await picture("#world")).solid().count / start.count], [0.25], 0.04);
    await press("#fit");
    assert.deepEqual((await picture("#world")).solid(), start);
  });

  it("orbits, pans and zooms by keys", async () => {
    const start = (await picture("#world")).solid();
    for (const [there, back] of [["j", "l"], ["i", "k"], ["Shift+J", "Shift+L"], ["-", "+"]]) {
      await page.keyboard.press(there);
      assert.notDeepEqual((await picture("#world")).solid(), start);
      await page.keyboard.press(back);
      assertNear((await picture("#world")).solid().centre, start.centre, 1);
    }
    await press("#fit");
  });

  it("orbits to the back, which is lit and has its own colour; both cast a shadow", async () => {
    await page.selectOption("#fill", "fabric");
    const sides = [await picture("#world")];
    await drag([Math.round(Math.PI / 0.007), 0]);
    sides.push(await picture("#world"));
    const [reds, golds] = [0.6, 0.9].map((most) => sides.map((side) => side.where(
      (red, green, _, alpha) => alpha === 255 && red > 150 &&
        green < most * red && green > (most - 0.3) * red).count));
    assert(reds[0] > 5000 && golds[0] < 100, `front: ${reds[0]} red, ${golds[0]} gold`);
    assert(golds[1] > 5000 && reds[1] < 100, `back: ${reds[1]} red, ${golds[1]} gold`);
    for (const side of sides) {
      assert(side.where((_r, _g, _b, alpha) => alpha > 20 && alpha < 50).count > 1000);
    }
  });
});
