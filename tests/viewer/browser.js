// One headless Chromium, and what the tests ask of the page in it.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { after, afterEach } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { FOLDER } from "./program.js";

const executablePath = process.env.CHROMIUM ?? ["chromium", "chromium-browser", "google-chrome"]
  .flatMap((name) => (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, name)))
  .find(existsSync);
assert(executablePath, "Chromium is not on PATH, and the variable CHROMIUM does not name it");

const browser = await chromium.launch({
  executablePath,
  // Software rendering gives the same pixels with any GPU, or none.
  args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-quic",
    "--disable-background-networking", "--disable-component-update"],
});
export const page = await browser.newPage({ viewport: { width: 1000, height: 620 } });
page.setDefaultTimeout(120_000);

/** @type {string[]} Whatever no page should ever cause. */
const troubles = [];
page.on("pageerror", (error) => troubles.push(error.message));
page.on("console", (message) => {
  if (message.type() === "error" || /INVALID_/.test(message.text())) {
    troubles.push(message.text());
  }
});
page.on("request", (request) => {
  if (!request.isNavigationRequest() && !/^(data|blob):/.test(request.url())) {
    troubles.push(`asked for ${request.url()}`);
  }
});
afterEach(() => assert.deepEqual(troubles.splice(0), []));
after(() => browser.close());

/** @param {string} name Gives the page's complaint, or null if it loaded. */
export async function tryOpen(name) {
  await page.goto(pathToFileURL(join(FOLDER, name)).href);
  await page.waitForFunction(() => {
    const status = document.getElementById("status");
    return status?.hidden || status?.textContent !== "Loading…";
  });
  return await page.isHidden("#status") ? null : text("#status");
}

/** @type {(name: string) => Promise<void>} */
export const open = async (name) => assert.equal(await tryOpen(name), null);

/** @type {(selector: string) => Promise<string>} */
export const text = async (selector) => (await page.textContent(selector)) ?? "";

/** @type {(selector: string) => Promise<void>} Skips the frames that a real click waits for. */
export const press = (selector) => page.dispatchEvent(selector, "click");

/** @type {(step: number) => Promise<void>} */
export const goTo = (step) => page.fill("#scrub", String(step));

/** @param {string[]} wanted Turns these marks on, and the others off. */
export const showOnly = (...wanted) => page.$$eval("#marks input", (boxes, ids) => {
  for (const box of /** @type {HTMLInputElement[]} */ (boxes)) {
    if (box.checked !== ids.includes(box.id.replace("show-", ""))) {
      box.click();
    }
  }
}, wanted);

/**
 * The lists of names and values in a part of the page. Links become their indices.
 * @param {string} selector
 * @returns {Promise<Record<string, string>>}
 */
export const facts = (selector = "#element") => page.$$eval(`${selector} dt`, (names) =>
  Object.fromEntries(names.map((name) => [name.textContent,
    [...name.nextSibling?.childNodes ?? []].map((node) => node.textContent).join(" ")])));

/** @type {(kind: string, index: number) => Promise<Record<string, string>>} */
export async function inspect(kind, index) {
  await page.selectOption("#kind", kind);
  await page.fill("#index", String(index));
  return facts();
}

/**
 * What a canvas says of each place, when the pointer is there.
 * @type {(selector: string, places: number[][]) => Promise<string[]>} Places are in its pixels.
 */
export const tooltips = (selector, places) => page.$eval(selector, (canvas, points) =>
  points.map(([across, down]) => {
    const { x, y } = canvas.getBoundingClientRect();
    canvas.dispatchEvent(
      new PointerEvent("pointermove", { clientX: x + across, clientY: y + down }));
    return canvas.getAttribute("title") ?? "";
  }), places);

/** @type {(name: string, cells: number[]) => Promise<string[]>} Of an array with 16 to a line. */
export async function arrayNotes(name, cells) {
  const width = await page.$eval(`#matrix-${name}`, (canvas) => canvas.clientWidth / 16);
  return tooltips(`#matrix-${name}`, cells.map((i) =>
    [((i % 16) + 0.5) * width, (Math.floor(i / 16) + 0.5) * Math.min(width, 14)]));
}

/** @type {(words: string) => number[]} */
export const numbers = (words) => (words.match(/-?\d[\d.]*(e[-+]?\d+)?/g) ?? []).map(Number);

/** @type {(actual: number[], expected: number[], tolerance: number) => void} */
export function assertNear(actual, expected, tolerance) {
  assert(actual.length === expected.length &&
    actual.every((value, i) => Math.abs(value - expected[i]) <= tolerance),
  `${actual} is not within ${tolerance} of ${expected}`);
}
