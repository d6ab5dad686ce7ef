import assert from "node:assert/strict";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { before, describe, it } from "node:test";
import { pathToFileURL } from "node:url";
import {
  assertNear, facts, goTo, inspect, numbers, open, page, press, showOnly, text,
} from "./browser.js";
import { click, keyColour, middleOf, picture } from "./pixels.js";
import { CUBE, FOLDER, pleat, simulateAndView, write } from "./program.js";

const FRAMES = 4;
const FPS = 8;

const MATERIALS = `
newmtl dark green\nKd 0 0.2158605 0
newmtl blue\nKd 0 0 1
newmtl red\nKd 1 0 0
`;

/** Upright squares, of two materials side by side. One vertex is in no face. */
const HALVES = `mtllib paints.mtl
v -0.2 0 -0.1\nv 0 0 -0.1\nv 0.2 0 -0.1\nv -0.2 0 0.1\nv 0 0 0.1\nv 0.2 0 0.1\nv 0.19 0.01 0.09
vt 0 0\nvt 1 0\nvt 2 0\nvt 0 1\nvt 1 1\nvt 2 1
usemtl blue\nf 1/1 2/2 5/5 4/4
usemtl red\nf 2/2 3/3 6/6 5/5
`;

/** Two triangles that a thread joins, which makes a garment of them. */
const GARMENT = `
v 0 0 0\nv 0.2 0 0\nv 0 0 0.2\nv 0.21 0 0\nv 0.41 0 0\nv 0.41 0 0.2\nvt 0 0\nvt 1 0\nvt 0 1\nvt 1 1
f 1/1 2/2 3/3\nf 4/1 5/2 6/4\nl 2 4
`;

/** A box moves past the cloths. The first is behind it, and the second in front and aside. */
const SCENE = {
  frames: FRAMES,
  fps: FPS,
  preroll: 0,
  gravity: [0, 0, 0],
  cloths: [
    { mesh: "halves.obj", transform: { translate: [0, 0.6, 0] }, remesh: { mode: "off" } },
    { mesh: "garment.obj", transform: { translate: [-1.3, -0.6, 0] }, remesh: { mode: "off" } },
  ],
  colliders: [{
    mesh: "box.obj",
    keys: [{ time: 0 }, { time: FRAMES / FPS, translate: [0.8, 0, 0] }],
  }],
};

/** @type {(red: number, green: number, blue: number, alpha: number) => boolean} */
const isGreen = (red, green, blue, alpha) => alpha === 255 && green > 1.5 * Math.max(red, blue);

const findBody = async () => (await picture("#world")).where(isGreen);

/** Loads the page anew, for its first camera. */
const reopen = () => open("body.html");

describe("cloths round a body", () => {
  before(async () => {
    write("paints.mtl", MATERIALS);
    write("halves.obj", HALVES);
    write("garment.obj", GARMENT);
    write("box.obj", `mtllib paints.mtl\nusemtl dark green\n${readFileSync(CUBE, "utf8")}`);
    simulateAndView("body", SCENE);
    await reopen();
  });

  it("are numbered one after the other, each in its own colour and part of UV space", async () => {
    assert.equal((await inspect("face", 3)).Of, "cloth_0");
    assert.deepEqual([(await inspect("face", 4)).Of, (await facts()).Slot], ["cloth_1", "0"]);
    await page.fill("#index", "");
    await page.selectOption("#fill", "fabric");
    assert.notDeepEqual(await keyColour("cloth_0"), await keyColour("cloth_1"));
    await showOnly("colliders");
    const drawn = await picture("#uv");
    const warm = drawn.where((red, _, blue, alpha) => alpha === 255 && red > blue + 10);
    const cool = drawn.where((red, _, blue, alpha) => alpha === 255 && blue > red + 10);
    assert(warm.count > 100 && cool.count > 100 && warm.right < cool.left);
  });

  it("cannot be clicked through it", async () => {
    await showOnly();
    const { left, right, top, bottom } = (await picture("#world")).where((red, _, blue, alpha) =>
      alpha === 255 && red > blue + 40);
    const places = [[(2 * left + right) / 3, (top + bottom) / 2], [left - 2, top + 2]];
    for (const place of places) {
      assert.match(await click("#world", place), /^(Face|Edge|Node) \d/);
    }
    await showOnly("colliders");
    for (const place of places) {
      assert.match(await click("#world", place), /^Click the mesh/);
    }
  });
});

describe("cloths behind a body", () => {
  it("are brought into sight by Focus", async () => {
    await page.selectOption("#fill", "plain");
    await inspect("face", 1);
    await press("#focus");
    await page.fill("#index", "");
    assert.equal(await click("#world", await middleOf("#world")), "Face 1");
    // It is seen from behind, with the body beyond it, and not from inside the body.
    const { count } = (await picture("#world")).solid();
    await showOnly();
    assert((await picture("#world")).solid().count < count);
    await page.selectOption("#fill", "fabric");
    const [red, green] = (await picture("#world")).at(await middleOf("#world"));
    assert(green > 0.6 * red);
  });

  it("have a warning, whose click goes to its frame, turns, zooms and selects", async () => {
    await reopen();
    await goTo(2);
    await press("#warnings button:has-text('unused_nodes')");
    assert.match(await text("#step"), /^Frame 0/);
    assertNear(numbers((await facts()).Position), [0.2, 0.6, 0.1], 1e-4);
    const selected = await text("#element h3");
    const drawn = await picture("#world");
    assert(drawn.of(await keyColour("unused_nodes")).count > 20);
    const mark = drawn.where((red, green, blue) => red + green - blue > 470);
    await page.keyboard.press("Escape");
    assert.equal(await click("#world", mark.centre), selected);
    const cloth = drawn.where((red, green, _, alpha) => alpha === 255 && red > green + 40);
    assert(cloth.right - cloth.left > drawn.width / 3);
  });
});

describe("a body", () => {
  it("has the input's colours, as cloth has, also once the files are gone", async () => {
    rmSync(join(FOLDER, "paints.mtl"));
    pleat("simulate", "body.json", "--resume", "--device", "cpu");
    pleat("view", "body");
    await reopen();
    assert.equal(await page.inputValue("#fill"), "materials");
    assert((await findBody()).count > 5000);
    const drawn = await picture("#uv");
    const [blue, red] = [[158, 158, 255], [255, 158, 158]].map((washed) => drawn.of(washed));
    assert(blue.count > 100 && blue.right <= red.left + 1);
    assertNear([red.count / blue.count], [1], 0.1);
  });

  it("has them in a mesh's own page, where a library that is missing is no error", async () => {
    write("paints.mtl", MATERIALS);
    write("own.obj", `mtllib gone.mtl\n${HALVES}`);
    pleat("view", "own.obj");
    await open("own.html");
    assert((await picture("#uv")).of([158, 158, 255]).count > 100);
  });

  it("has them as a solid too", async () => {
    simulateAndView("green", { frames: 1, solids: [{ mesh: "box.obj", edge: 0.5 }] });
    await open("green.html");
    assertNear([(await findBody()).count / (await picture("#world")).solid().count], [1], 0.05);
  });

  it("is followed by the camera if it wears a garment, until that is turned off", async () => {
    await reopen();
    await showOnly("colliders");
    const start = await findBody();
    await goTo(FRAMES);
    assertNear((await findBody()).centre, start.centre, 2);
    await page.selectOption("#follow", "Nothing");
    const end = await findBody();
    await goTo(0);
    assert((await findBody()).centre[0] < end.centre[0] - 30);
  });
});

describe("saving", () => {
  /** @type {(button: string) => Promise<string>} Gives the file's name. */
  async function save(button) {
    const [download] = await Promise.all([page.waitForEvent("download"), press(button)]);
    await download.saveAs(join(FOLDER, download.suggestedFilename()));
    return download.suggestedFilename();
  }

  /** @type {(name: string, seconds?: number) => Promise<void>} Puts a file on the page's canvas. */
  const drawFile = (name, seconds) => page.evaluate(async ([base64, time]) => {
    const media = document.createElement(time === undefined ? "img" : "video");
    /** @type {(event: string) => Promise<unknown>} */
    const next = (event) => new Promise((resolve, reject) => {
      media.addEventListener(event, resolve);
      media.addEventListener("error", () => reject(new Error("the browser cannot read the file")));
    });
    const bytes = Uint8Array.from(atob(String(base64)), (letter) => letter.charCodeAt(0));
    // A video has its data a moment before it has a picture.
    const pictured = media instanceof HTMLVideoElement
      && new Promise((resolve) => media.requestVideoFrameCallback(resolve));
    media.src = URL.createObjectURL(new Blob([bytes]));
    await next(time === undefined ? "load" : "loadeddata");
    if (media instanceof HTMLVideoElement) {
      await pictured;
      media.currentTime = Number(time);
      await next("seeked");
      document.title = String(media.duration);
    }
    const bitmap = await createImageBitmap(media);
    const canvas = document.createElement("canvas");
    Object.assign(canvas, { width: bitmap.width, height: bitmap.height });
    canvas.getContext("2d")?.drawImage(bitmap, 0, 0);
    document.body.replaceChildren(canvas);
  }, [readFileSync(join(FOLDER, name), "base64"), seconds]);

  it("gives the view and its legend as a PNG, and every frame as a video", async () => {
    const bodies = [];
    for (const frame of [0, FRAMES, 2]) {
      await goTo(frame);
      bodies[frame] = await findBody();
    }
    assert.equal(await save("#save-video"), "body.webm");
    assert.match(await text("#step"), /^Frame 2/);
    await showOnly("colliders", "sewing");
    const key = await keyColour("sewn");
    assert.equal(await save("#save-picture"), "body_0002.png");

    write("blank.html", "<title></title>");
    await page.goto(pathToFileURL(join(FOLDER, "blank.html")).href);
    await drawFile("body_0002.png");
    const saved = await picture("canvas");
    assertNear(saved.where(isGreen).centre, bodies[2].centre, 2);
    assert(saved.of(key).count > 50);
    for (const frame of [0, 2, FRAMES]) {
      await drawFile("body.webm", (frame + 0.5) / FPS);
      assertNear((await picture("canvas")).where(isGreen).centre, bodies[frame].centre, 3);
    }
    assertNear([Number(await page.title())], [(FRAMES + 1) / FPS], 0.002);
  });
});
