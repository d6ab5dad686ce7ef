// Reads what a canvas shows, and the colours that the legend promises.

import assert from "node:assert/strict";
import { numbers, page, text } from "./browser.js";

class Picture {
  /** @param {number} width @param {Buffer} bytes */
  constructor(width, bytes) {
    this.width = width;
    this.bytes = bytes;
  }

  /** @param {number[]} point Gives red, green and blue. */
  at([x, y]) {
    const offset = 4 * (Math.round(y) * this.width + Math.round(x));
    return [...this.bytes.subarray(offset, offset + 3)];
  }

  /**
   * How many pixels pass a test, and the box around them.
   * @param {(red: number, green: number, blue: number, alpha: number) => boolean} test
   */
  where(test) {
    const { bytes, width } = this;
    const found = { count: 0, left: Infinity, right: 0, top: Infinity, bottom: 0 };
    for (let i = 0; i < bytes.length / 4; i++) {
      if (test(bytes[4 * i], bytes[4 * i + 1], bytes[4 * i + 2], bytes[4 * i + 3])) {
        found.count++;
        found.left = Math.min(found.left, i % width);
        found.right = Math.max(found.right, i % width);
        found.top = Math.min(found.top, Math.floor(i / width));
        found.bottom = Math.floor(i / width);
      }
    }
    return { ...found, centre: [(found.left + found.right) / 2, (found.top + found.bottom) / 2] };
  }

  /** Surfaces and marks; the ground is see-through. */
  solid() {
    return this.where((_red, _green, _blue, alpha) => alpha === 255);
  }

  /** @param {number[]} colour */
  of(colour, tolerance = 6) {
    return this.where((red, green, blue, alpha) => alpha === 255 &&
      Math.abs(red - colour[0]) + Math.abs(green - colour[1]) + Math.abs(blue - colour[2]) <=
      tolerance);
  }
}

/** @param {string} selector Of a canvas. */
export async function picture(selector) {
  const { width, base64 } = await page.$eval(selector, async (element) => {
    // Steering is drawn with the next frame.
    await new Promise(requestAnimationFrame);
    const canvas = /** @type {HTMLCanvasElement} */ (element);
    const copy = /** @type {OffscreenCanvasRenderingContext2D} */ (
      new OffscreenCanvas(canvas.width, canvas.height).getContext("2d", {
        willReadFrequently: true,
      }));
    copy.drawImage(canvas, 0, 0);
    const { data } = copy.getImageData(0, 0, canvas.width, canvas.height);
    const reader = new FileReader();
    await new Promise((resolve) => {
      reader.onload = resolve;
      reader.readAsDataURL(new Blob([data]));
    });
    return { width: canvas.width, base64: String(reader.result).split(",")[1] };
  });
  return new Picture(width, Buffer.from(base64, "base64"));
}

/** @param {string} words Of a legend's key. Gives its colour. */
export async function keyColour(words, legend = "#legend") {
  const swatch = page.locator(`${legend} .keys > span`, { hasText: words }).locator(".swatch");
  return numbers(await swatch.evaluate((element) => element.style.background));
}

/** @param {number} share Of the way along the legend's ramp. */
export async function rampColour(share) {
  const gradient = await page.$eval("#legend .ramp", (element) => element.style.background);
  const stops = (gradient.match(/rgb\(.*?\)/g) ?? []).map(numbers);
  const place = share * (stops.length - 1);
  const [from, to] = [stops[Math.floor(place)], stops[Math.ceil(place)]];
  return from.map((value, k) => value + (to[k] - value) * (place % 1));
}

/** @param {string} selector @param {number[]} point In its pixels. */
export async function onScreen(selector, [x, y]) {
  const box = await page.locator(selector).boundingBox();
  return /** @type {[number, number]} */ ([(box?.x ?? NaN) + x, (box?.y ?? NaN) + y]);
}

/** @param {number} value Gives its colour, by the ticks of the legend's ramp. */
export async function scaleColour(value) {
  const ticks = (await page.locator("#legend .ticks > span").allTextContents())
    .map((tick) => numbers(tick.replaceAll(",", ""))[0]);
  const above = ticks.findIndex((tick) => tick > value);
  assert(above > 0, `${value} is off the scale ${ticks}`);
  const share = (value - ticks[above - 1]) / (ticks[above] - ticks[above - 1]);
  return rampColour((above - 1 + share) / (ticks.length - 1));
}

/** @type {(selector: string, point: number[]) => Promise<string>} Gives what is then selected. */
export async function click(selector, point) {
  await page.mouse.click(...await onScreen(selector, point));
  return text("#element > :first-child");
}

/** @type {(selector: string) => Promise<number[]>} */
export const middleOf = (selector) =>
  page.$eval(selector, (canvas) => [canvas.clientWidth / 2, canvas.clientHeight / 2]);
