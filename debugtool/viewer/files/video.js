// Encodes pictures as a video. Each has its own time, so a slow computer drops none.

import { packWebm } from "viewer/files/webm.js";

/** Enough for a wireframe to stay sharp. */
const BITS_A_PIXEL = 0.5;
const SECONDS_BETWEEN_KEYS = 1;

export const canEncode = "VideoEncoder" in globalThis;

export class Video {
  /** @type {import("viewer/files/webm.js").Frame[]} */
  #frames = [];
  #lastKey = -Infinity;
  #picture;
  #encoder;

  /** @param {HTMLCanvasElement} picture @param {number} rate About how many a second. */
  constructor(picture, rate) {
    const { width, height } = picture;
    this.#picture = picture;
    this.#encoder = new VideoEncoder({
      output: (chunk) => {
        const bytes = new Uint8Array(chunk.byteLength);
        chunk.copyTo(bytes);
        const time = Math.round(chunk.timestamp / 1000);
        this.#frames.push({ time, isKey: chunk.type === "key", bytes });
      },
      // It is then closed, so its next use throws.
      error: () => {},
    });
    const bitrate = Math.ceil(BITS_A_PIXEL * width * height * rate);
    this.#encoder.configure({ codec: "vp8", width, height, bitrate, framerate: rate });
  }

  /** @param {number} seconds When the picture, as it is now, appears. */
  async add(seconds) {
    const keyFrame = seconds >= this.#lastKey + SECONDS_BETWEEN_KEYS;
    this.#lastKey = keyFrame ? seconds : this.#lastKey;
    const frame = new VideoFrame(this.#picture, { timestamp: Math.round(seconds * 1e6) });
    try {
      this.#encoder.encode(frame, { keyFrame });
    } finally {
      frame.close();
    }
    // Lets the page answer, and keeps pictures from piling up.
    do {
      await new Promise((resolve) => setTimeout(resolve));
    } while (this.#encoder.encodeQueueSize > 1);
  }

  /** @param {number} seconds When it ends. */
  async finish(seconds) {
    await this.#encoder.flush();
    this.#encoder.close();
    return packWebm(this.#frames, this.#picture, 1000 * seconds);
  }
}
