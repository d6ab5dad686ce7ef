import assert from "node:assert/strict";
import { after, before, describe, it } from "node:test";
import { facts, goTo, inspect, open, page, press, text } from "./browser.js";
import { picture } from "./pixels.js";
import { simulateAndView, SQUARE } from "./program.js";

const isPlaying = async () => await page.getAttribute("#play", "aria-pressed") === "true";

describe("the controls", () => {
  before(async () => {
    const cloth = { mesh: SQUARE, pins: [{ nodes: [0, 4] }], remesh: { mode: "off" } };
    simulateAndView("swing", { frames: 12, cloths: [cloth] });
    await open("swing.html");
  });

  it("reach Play in a few tabs, and leave Space to a button that was tabbed to", async () => {
    const stops = [];
    for (let tab = 0; tab < 6; tab++) {
      await page.keyboard.press("Tab");
      stops.push(await page.evaluate(() => document.activeElement?.id));
    }
    assert.deepEqual(stops.slice(-2), ["play", "forward"]);
    await page.keyboard.press("Space");
    assert.match(await text("#step"), /^Frame 1 /);
    assert(!await isPlaying());
  });

  it("play on Space after a click on a button or a box", async () => {
    for (const control of ["#fit", "#show-pins"]) {
      await page.click(control);
      const ticked = await page.isChecked("#show-pins");
      await page.keyboard.press("Space");
      assert(await isPlaying());
      await page.keyboard.press("Space");
      assert.equal(await page.isChecked("#show-pins"), ticked);
    }
  });

  it("follow a link that is clicked during play", async () => {
    const [vert] = (await inspect("face", 3)).Verts.split(" ");
    await page.hover(`[aria-label="Vert ${vert}"]`);
    await press("#play");
    await page.mouse.down();
    // Long enough for a step to pass, if play goes on.
    await page.waitForTimeout(200);
    await page.mouse.up();
    assert.equal(await text("#element h3"), `Vert ${vert}`);
    assert.equal((await facts()).Slot, vert);
  });
});

describe("a phone's width", () => {
  const desktop = page.viewportSize() ?? { width: 0, height: 0 };
  before(() => page.setViewportSize({ width: 375, height: 700 }));
  after(() => page.setViewportSize(desktop));

  it("holds every caption whole, and the matrix with its numbers", async () => {
    await goTo(12);
    await press("[value=matrix]");
    const cut = await page.$$eval("figcaption, #step, #matrix-view > *, .segments", (all) => all
      .filter((one) => one.scrollWidth > one.clientWidth || one.getBoundingClientRect().right > 375)
      .map((one) => one.id || one.textContent));
    assert.deepEqual(cut, []);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 375);
    const digits = (await picture("#matrix-pointers")).where((red, _g, _b, alpha) =>
      alpha === 255 && red < 120);
    assert(digits.count > 50);
  });
});
