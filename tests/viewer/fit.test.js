import assert from "node:assert/strict";
import { before, describe, it } from "node:test";
import { assertNear, goTo, inspect, numbers, open, page, showOnly } from "./browser.js";
import { picture, scaleColour } from "./pixels.js";
import { CUBE, simulateAndView, SQUARE, write } from "./program.js";

const FRAMES = 6;
const SIDES = 24;
const DENSITY = 0.5;
const STRETCH = 200;
/** The band's radius at rest, and that of the post which it is stretched round. */
const REST_RADIUS = 0.09;
const RADIUS = 0.1;

/** @type {(radius: number, half: number) => string} Upright, with the band's rest shape as UVs. */
function tube(radius, half) {
  const around = [...Array(SIDES).keys()];
  const chord = 2 * REST_RADIUS * Math.sin(Math.PI / SIDES);
  return [
    ...around.flatMap((i) => [-half, half].map((z) => {
      const angle = (2 * Math.PI * i) / SIDES;
      return `v ${radius * Math.cos(angle)} ${radius * Math.sin(angle)} ${z}`;
    })),
    ...[...around, SIDES].flatMap((i) => [-half, half].map((z) => `vt ${i * chord} ${z}`)),
    ...around.map((i) => `f ${[0, 2, 3, 1].map((k) =>
      `${((2 * i + k) % (2 * SIDES)) + 1}/${2 * i + k + 1}`).join(" ")}`),
  ].join("\n");
}

/** @type {(face: number) => Promise<number[]>} In millimetres and pascals. */
async function fitOf(face) {
  const read = await inspect("face", face);
  await page.fill("#index", "");
  return [read["To the body"], read.Pressure].flatMap(numbers);
}

describe("a fit map", () => {
  const [band, lying, held] = [10, 2 * SIDES + 15, 2 * SIDES + 32 + 15];

  before(async () => {
    write("band.obj", tube(RADIUS + 0.002, 0.015));
    write("post.obj", tube(RADIUS, 0.2));
    const material = { density: DENSITY, stretch: STRETCH, poisson: 0, thickness: 0.002 };
    const cloth = { material, remesh: { mode: "off" } };
    /** @type {(height: number) => object} Over the cube's top. */
    const sheet = (height) =>
      ({ ...cloth, mesh: SQUARE, transform: { scale: 0.4, translate: [1, 0, 0.5 + height] } });
    simulateAndView("fit", {
      frames: FRAMES,
      cloths: [
        { ...cloth, mesh: "band.obj", rest: "uv" },
        sheet(0.002),
        { ...sheet(0.05), pins: [{ box: [[-9, -9, -9], [9, 9, 9]] }] },
      ],
      colliders: [{ mesh: "post.obj" }, { mesh: CUBE, transform: { translate: [1, 0, 0] } }],
    });
    await open("fit.html");
    await showOnly();
    await goTo(FRAMES);
  });

  it("has the weight of cloth that lies, and nothing under cloth that is held above", async () => {
    assertNear([(await fitOf(lying))[1] / (9.81 * DENSITY)], [1], 0.05);
    assertNear(await fitOf(held), [50, 0], 1);
  });

  it("has a stretched band's tension over its radius", async () => {
    const [gap, pressure] = await fitOf(band);
    assert(gap > 0.5 && gap < 2.1);
    const ratio = (RADIUS + gap / 1000) / REST_RADIUS;
    const tension = (STRETCH * ratio * (ratio ** 2 - 1)) / 2;
    assertNear([pressure / (tension / REST_RADIUS)], [1], 0.05);
  });

  it("colours by each as its legend says", async () => {
    for (const [part, fill] of ["distance", "pressure"].entries()) {
      await page.selectOption("#fill", fill);
      const drawn = await picture("#uv");
      for (const face of [lying, held]) {
        assert(drawn.of(await scaleColour((await fitOf(face))[part]), 8).count > 1000);
      }
    }
  });
});
