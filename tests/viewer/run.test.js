import assert from "node:assert/strict";
import { before, describe, it } from "node:test";
import {
  arrayNotes, assertNear, goTo, inspect, numbers, open, page, press, showOnly, text, tooltips,
} from "./browser.js";
import { keyColour, picture, scaleColour } from "./pixels.js";
import { pleat, read, readObj, SQUARE, WALKER, write } from "./program.js";

const FRAMES = 8;

/** Soft cloth that swings from two pins. No collider comes near it. */
const SCENE = {
  frames: FRAMES,
  fps: 12,
  cloths: [{
    mesh: SQUARE,
    rest: "uv",
    material: { stretch: 60 },
    pins: [{ nodes: [0] }, { nodes: [4] }],
    remesh: { min_edge: 0.05 },
  }],
  colliders: [
    { plane: { point: [0, 0, -1.5], normal: [0, 0, 1] } },
    {
      sequence: "tile_%04d.obj",
      keys: [{ time: 4 / 12 }, { time: 8 / 12, translate: [0, 0, -0.5] }],
    },
  ],
};

/** @type {(frame: number) => ReturnType<readObj>} */
const frameObj = (frame) => readObj(`run/frame_000${frame}.obj`);

/** An upright tile beside the cloth, which doubles in height by frame 4. */
function writeTiles() {
  for (let frame = 0; frame <= FRAMES; frame++) {
    const top = 0.2 * (1 + Math.min(frame, 4) / 4) - 0.4;
    write(`tile_000${frame}.obj`,
      `v 0.9 0 -0.4\nv 1.2 0 -0.4\nv 1.2 0 ${top}\nv 0.9 0 ${top}\nf 1 2 3 4\n`);
  }
}

/**
 * The largest stretch less 1, by trying every direction in the UV triangle.
 * @type {(obj: ReturnType<readObj>, face: number) => number}
 */
function strainByTrial({ positions, uvs, faces }, face) {
  /** @type {(points: number[][], k: number, angle: number) => number} */
  const reach = (points, k, angle) => {
    const [a, b, c] = faces[face].map((corner) => points[corner[k]]);
    return Math.hypot(...a.map((_, i) =>
      (b[i] - a[i]) * Math.cos(angle) + (c[i] - a[i]) * Math.sin(angle)));
  };
  const angles = Array.from({ length: 360 }, (_, i) => (i * Math.PI) / 360);
  return Math.max(...angles.map((angle) => reach(positions, 0, angle) / reach(uvs, 1, angle))) - 1;
}

describe("a run's frames", () => {
  before(async () => {
    writeTiles();
    write("run.json", JSON.stringify(SCENE));
    pleat("simulate", "run.json", "--obj", "--device", "cpu");
    pleat("view", "run");
    await open("run.html");
  });

  it("shows each frame as it was exported, going forward or back", async () => {
    assert.notEqual(frameObj(FRAMES).faces.length, frameObj(3).faces.length);
    for (const frame of [FRAMES, 3, 0, 6]) {
      const { positions, faces, uvs } = frameObj(frame);
      await goTo(frame);
      assert.deepEqual(numbers((await text("#summary")).replaceAll(",", "")),
        [faces.length, positions.length]);
      const corners = faces[faces.length - 1];
      const verts = numbers((await inspect("face", faces.length - 1)).Verts);
      assert.deepEqual(verts, corners.map((corner) => corner[1]));
      const vert = await inspect("vert", verts[0]);
      assertNear(numbers(vert.UV), uvs[verts[0]], 1e-5);
      assert.equal(Number(vert.Node), corners[0][0]);
      const node = await inspect("node", corners[0][0]);
      assertNear(numbers(node.Position), positions[corners[0][0]], 1e-5);
    }
    await page.fill("#index", "");
  });
});

describe("a run's timeline", () => {
  it("steps with its buttons and keys, and plots the report", async () => {
    await goTo(2);
    await press("#forward");
    await page.keyboard.press("ArrowRight");
    await page.keyboard.press("ArrowRight");
    await press("#back");
    assert.equal(await text("#step"), "Frame 4 of 8 · 0.33 s");
    const row = JSON.parse(read("run/report.json")).frames[3];
    const captions = await page.locator("#plots figcaption").allTextContents();
    const [faces, times, iterations] = captions.map((one) => numbers(one.replaceAll(",", "")));
    assert.deepEqual([faces, iterations], [[row.faces], [row.cg, row.newton]]);
    assertNear([times[0] / (1000 * row.solve_seconds)], [1], 0.06);
    const line = (await picture("#plots canvas")).where((red, _, blue) => blue > red + 60);
    assert(line.right - line.left > 100 && line.bottom - line.top > 5);
  });

  it("plays until it is paused", async () => {
    await goTo(0);
    const start = (await picture("#world")).solid();
    await page.evaluate(() => new Promise((resolve) => {
      const [play, step] = ["play", "step"].map((id) => document.getElementById(id));
      play?.click();
      const watcher = new MutationObserver(() => {
        watcher.disconnect();
        play?.click();
        resolve(null);
      });
      watcher.observe(/** @type {Node} */ (step), { childList: true });
    }));
    const paused = await text("#step");
    assert.doesNotMatch(paused, /^Frame 0/);
    assert.notDeepEqual((await picture("#world")).solid(), start);
    await page.waitForTimeout(200);
    assert.equal(await text("#step"), paused);
  });
});

describe("a run's overlays", () => {
  it("keeps the pins in place while the cloth falls", async () => {
    await showOnly("pins");
    await goTo(0);
    const colour = await keyColour("2 pinned nodes");
    const first = (await picture("#world")).of(colour);
    await goTo(5);
    assert(first.right - first.left > 50);
    assertNear((await picture("#world")).of(colour).centre, first.centre, 3);
  });

  it("colours the most strained large face as its legend says", async () => {
    await showOnly();
    await page.selectOption("#fill", "strain");
    const obj = frameObj(5);
    const corners = obj.faces.map((face) => face.map((corner) => obj.uvs[corner[1]]));
    const strains = corners.map(([a, b, c], face) =>
      ((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]) > 0.002
        ? strainByTrial(obj, face) : 0));
    const face = strains.indexOf(Math.max(...strains));
    assert(strains[face] > 0.01);
    const drawn = await picture("#uv");
    const { left, right, top, bottom } = drawn.solid();
    const [u, v] = [0, 1].map((k) => corners[face].reduce((sum, uv) => sum + uv[k] / 3, 0));
    assertNear(drawn.at([left + (right - left) * u, bottom + (top - bottom) * v]),
      await scaleColour(100 * strains[face]), 4);
    assertNear(numbers((await inspect("face", face)).Strain), [100 * strains[face]], 0.11);
    await page.fill("#index", "");
  });

  it("draws a plane, and a collider that deforms and then moves by its keys", async () => {
    await page.selectOption("#fill", "fabric");
    /** @param {number} frame */
    const look = async (frame) => {
      await goTo(frame);
      const drawn = await picture("#world");
      const ground = drawn.where((_r, _g, _b, alpha) => alpha > 10 && alpha < 255).count;
      return { ground, ...drawn.where((red, _, blue, alpha) => alpha === 255 && blue >= red - 5) };
    };
    const without = await look(0);
    await showOnly("colliders");
    const [start, grown, moved] = [await look(0), await look(4), await look(8)];
    assert.equal(without.count, 0);
    assert(start.ground > 2 * without.ground);
    assertNear([grown.count / start.count], [2], 0.2);
    assertNear([grown.bottom], [start.bottom], 1);
    assert(moved.top > grown.bottom - 10);
  });
});

describe("a run's matrix", () => {
  it("has a row for each node of the frame, and a symmetric pattern", async () => {
    await press("[value=matrix]");
    await goTo(6);
    const [rows] = numbers((await text("#matrix-summary")).replaceAll(",", ""));
    assert.equal(rows, frameObj(6).positions.length);
    await page.fill("#matrix-rows", "12");
    const drawn = await picture("#matrix-pattern");
    /** @type {(cell: number) => number} */
    const middle = (cell) => ((cell + 0.5) * drawn.width) / 12;
    const cells = [...Array(12).keys()];
    const colours = cells.flatMap((y) => cells.map((x) => drawn.at([middle(x), middle(y)])));
    colours.forEach((colour, i) => assertNear(colour, colours[(i % 12) * 12 + (i / 12 | 0)], 3));
    assert(new Set(colours.map(String)).size > 8);
  });

  it("names what is under the pointer in its three pictures", async () => {
    const side = await page.$eval("#matrix-whole", (canvas) => canvas.clientWidth);
    const size = frameObj(6).positions.length;
    const [last, corner] = await tooltips("#matrix-whole", [[side - 1, side - 1], [1, side - 1]]);
    assert.match(last, RegExp(`^rows \\d+ to ${size - 1}, columns \\d+ to ${size - 1}: [1-9]`));
    assert.match(corner, RegExp(`^rows \\d+ to ${size - 1}, columns 0 to `));
    const [pattern] = await tooltips("#matrix-pattern", [[(5.5 * side) / 12, (5.5 * side) / 12]]);
    assert.equal(`diagonal[5]: ${pattern}`, (await arrayNotes("diagonal", [5]))[0]);
    const [bins] = await tooltips("#matrix-bins", [[1, (2.5 * side) / 16]]);
    assert.equal(await text("#matrix-note"), bins);
    assert.equal(bins.replace("bin 0", "values[2]"), (await arrayNotes("values", [2]))[0]);
  });

  it("pads nothing in bins of one row, and interleaves wider bins", async () => {
    const padding = await keyColour("padding", "#matrix-legend");
    await page.fill("#matrix-width", "1");
    const [, , blocks, unpadded] = numbers(await text("#matrix-packing"));
    assert.equal(unpadded, 0);
    assert.equal((await picture("#matrix-values")).of(padding).count, 0);

    await page.fill("#matrix-rows", "11");
    await page.fill("#matrix-width", "4");
    assert((await picture("#matrix-values")).of(padding).count > 100);
    await page.fill("#matrix-rows", "12");
    const [, bins, slots, padded] = numbers(await text("#matrix-packing"));
    assert.deepEqual([bins, slots - padded], [3, blocks]);
    const pointers = (await arrayNotes("pointers", [...Array(12).keys()])).map((note) =>
      numbers(note)[2]);
    for (const [row, pointer] of pointers.entries()) {
      for (const note of await arrayNotes("columns", [pointer, pointer + 4])) {
        assert.match(note, new RegExp(`: row ${row} `));
      }
    }
  });
});

describe("a run with a character", () => {
  it("draws it in each frame's pose", async () => {
    write("walk.json", JSON.stringify({
      frames: 4,
      fps: 10,
      preroll: 0,
      gravity: [0, -1e-6, 0],
      cloths: [{ mesh: SQUARE, transform: { translate: [0, 1, -1] }, remesh: { mode: "off" } }],
      colliders: [{ mesh: WALKER, animation: "walk" }],
    }));
    pleat("simulate", "walk.json", "--device", "cpu");
    pleat("view", "walk");
    await open("walk.html");
    /** @param {number} frame */
    const look = async (frame) => {
      await goTo(frame);
      return (await picture("#world")).where((red, _, blue, alpha) =>
        alpha === 255 && blue >= red - 5);
    };
    await page.selectOption("#fill", "fabric");
    await showOnly("colliders");
    const [start, later] = [await look(0), await look(4)];
    // At rest, its arms span over three quarters of its height.
    assert(start.right - start.left < 0.5 * (start.bottom - start.top));
    assert(later.centre[0] < start.centre[0] - 15);
  });

  it("shows it in its glTF material's colour", async () => {
    const grey = (await picture("#world")).where((red, _, blue, alpha) =>
      alpha === 255 && blue >= red - 5);
    await page.selectOption("#fill", "materials");
    const drawn = await picture("#world");
    const beech = drawn.where((red, green, blue, alpha) =>
      alpha === 255 && green > 0.85 * red && blue > 0.65 * red && blue < 0.9 * red);
    assertNear([beech.count / grey.count], [1], 0.1);
  });
});

describe("a run with a hook", () => {
  it("shows the hook where its keys have taken it", async () => {
    write("hook.obj", "v 0 0 1\nv 0 0 0.9\nv 0.3 0 0.5\nv -0.3 0 0.5\nf 2 3 4\nl 1 2\n");
    const keys = [{ time: 0 }, { time: 2 / 24, translate: [0.02, 0, 0] }];
    const cloth = { mesh: "hook.obj", pins: [{ nodes: [0], keys }], remesh: { mode: "off" } };
    write("hook.json", JSON.stringify({ frames: 2, cloths: [cloth] }));
    pleat("simulate", "hook.json", "--device", "cpu");
    pleat("view", "hook");
    await open("hook.html");
    await goTo(2);
    assertNear(numbers((await inspect("node", 0)).Position), [0.02, 0, 1], 1e-4);
    assert.doesNotMatch(Object.values(await inspect("vert", 3)).join(), /NaN|undefined/);
  });
});

describe("a run that is too large", () => {
  it("is thinned to its first and last frames at least, and says so", async () => {
    assert(await page.isHidden("#thinned"));
    pleat("view", "run", "-o", "thin.html", "--max-size", "0.1");
    await open("thin.html");
    assert.equal(await text("#thinned"), "Thinned to fit the page: 2 of 9 frames");
    await press("#forward");
    assert.match(await text("#step"), /^Frame 8 of 8/);
    const { positions } = frameObj(FRAMES);
    const node = await inspect("node", positions.length - 1);
    assertNear(numbers(node.Position), positions[positions.length - 1], 1e-5);
  });
});
