import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { inspect, numbers, open, page, text, tryOpen } from "./browser.js";
import { picture } from "./pixels.js";
import { pleat, read, write } from "./program.js";

const NAME = `<!--<script>"'&amp;\${1}<img src=x onerror=console.error(1)> é.obj`;

describe("unusual input", () => {
  it("shows a name full of markup as text, and a mesh that is far from the origin", async () => {
    const corners = ["100000 0 0", "100000.01 0 0", "100000 0.01 0", "100000.01 0.01 0"];
    write(NAME, `${corners.map((corner) => `v ${corner}\n`).join("")}f 1 2 3\n`);
    pleat("view", NAME, "-o", "odd.html");
    await open("odd.html");
    assert.equal(await text("#title"), NAME);
    assert.equal(await page.title(), `${NAME} · pleat`);
    assert((await text("#warnings")).includes(`${NAME}, when mended: `));
    assert((await picture("#world")).solid().count > 20000);
    const node = await inspect("node", 1);
    assert.deepEqual([node.Of, numbers(node.Position)], [NAME, [100000.01, 0, 0]]);
    assert.equal(await page.locator("img").count(), 0);
    assert(await page.isDisabled("[value=uv]"));
  });

  it("says when the page was cut short, wherever that was", async () => {
    const whole = read("odd.html");
    const marks = ["<main>", "#legend {", "viewer/main.js\": ", "id=\"data-index"];
    for (const end of [...marks.map((mark) => whole.indexOf(mark) + 30), whole.length - 90]) {
      write("cut.html", whole.slice(0, end));
      assert.match(await tryOpen("cut.html") ?? "", /cannot be shown: .*cut short/);
    }
  });
});
