import assert from "node:assert/strict";
import { before, describe, it } from "node:test";
import {
  arrayNotes, assertNear, facts, goTo, inspect, numbers, open, page, press, showOnly, text,
} from "./browser.js";
import { scaleColour } from "./pixels.js";
import { pleat, readObj, TAFFY } from "./program.js";

const FRAMES = 12;

/** @type {ReturnType<readObj>[]} */
let frames = [];
/** The first frame with a crack. */
let cracked = 0;

/** Where the selected element's corners are at rest. */
async function restOfSelected() {
  const { Verts, Rest } = await facts();
  const rests = Rest ? [Rest] : [];
  for (const vert of numbers(Verts ?? "")) {
    rests.push((await inspect("vert", vert)).Rest);
  }
  return rests.sort();
}

/** @type {(step: number, face: number) => Promise<number[]>} Before it is lit. */
const strainColour = (step, face) => page.evaluate(async ([at, index]) => {
  const [{ loadRecording }, { StepState }, { FILLS }] = await Promise.all(
    ["data/recording", "data/step_state", "drawing/fills"].map((name) =>
      import(`viewer/${name}.js`)));
  const recording = await loadRecording(
    ...["index", "steps"].map((name) => document.getElementById(`data-${name}`)?.textContent));
  return FILLS.find((/** @type {{id: string}} */ { id }) => id === "strain")
    .paint(new StepState(recording, at)).front(index);
}, [step, face]);

describe("a solid that cracks", () => {
  before(async () => {
    pleat("simulate", TAFFY, "--frames", `${FRAMES}`, "--obj", "--device", "cpu", "--threads", "1");
    frames = Array.from({ length: FRAMES + 1 }, (_, frame) =>
      readObj(`taffy/frame_${String(frame).padStart(4, "0")}.obj`));
    cracked = frames.findIndex(({ faces }) => faces.length > frames[0].faces.length);
    assert(cracked > 0);
    pleat("view", "taffy");
    await open("taffy.html");
    await showOnly();
  });

  for (const kind of ["node", "vert", "edge", "face"]) {
    it(`keeps a selected ${kind}, though its index changes`, async () => {
      await goTo(cracked - 1);
      const { positions, faces } = frames[cracked - 1];
      const index = (kind === "edge" || kind === "face" ? faces : positions).length - 3;
      await inspect(kind, index);
      const rest = await restOfSelected();
      await inspect(kind, index);
      await press("#forward");
      assert.notEqual(numbers(await text("#element h3"))[0], index);
      assert.deepEqual(await restOfSelected(), rest);
    });
  }

  it("counts only the crack as added, and only its rim as changed", async () => {
    await goTo(cracked);
    await showOnly("changes");
    /** @type {(how: string) => Promise<number>} */
    const count = async (how) => {
      const [listed, more] = ((await facts(`#changes .${how}`)).Faces ?? "").split("and");
      return numbers(listed).length + (numbers(more ?? "")[0] ?? 0);
    };
    const { faces } = frames[cracked - 1];
    assert.equal(await count("added"), frames[cracked].faces.length - faces.length);
    assert.equal(await count("removed"), 0);
    assert(await count("changed") < faces.length / 5);
    const [first] = numbers((await facts("#changes .added")).Faces);
    await inspect("face", first);
    await press("#back");
    assert.equal(await text("#element"), "That face does not exist at this step.");
    await showOnly();
  });
});

describe("a solid's numbers", () => {
  it("give a face the strain of its colour, on a scale that covers it", async () => {
    await goTo(cracked - 1);
    await page.selectOption("#fill", "strain");
    assert.match(await text("#legend .ticks > :last-child"), /or more$/);
    const strains = [];
    for (const face of [100, 200, 300, 458]) {
      const [strain] = numbers((await inspect("face", face)).Strain);
      assertNear(await strainColour(cracked - 1, face), await scaleColour(strain), 3);
      strains.push(strain);
    }
    assert(Math.max(...strains) > 16);
  });

  it("name each row of the matrix by its node of the boundary, if it is one", async () => {
    await goTo(0);
    await press("[value=matrix]");
    await page.fill("#matrix-rows", "64");
    const cells = [...Array(64).keys()];
    const rows = await arrayNotes("diagonal", cells);
    assert(rows.some((note) => note.includes("(inside solid_0)")));
    const nodes = rows.map((note) => Number(note.match(/\(node (\d+)\)/)?.[1]));
    const blocks = (await arrayNotes("columns", [...Array(1200).keys()])).map((note) =>
      note.match(/row (\d+) .* column (\d+)/)?.slice(1).map((row) => nodes[Number(row)]).join());
    // Each edge of the boundary has a block.
    const edges = frames[0].faces.map(([[from], [to]]) => [from, to])
      .filter((ends) => ends.every((node) => nodes.includes(node)));
    assert(edges.length > 10);
    assert.deepEqual(edges.filter((ends) => !blocks.includes(ends.join())), []);
  });
});
