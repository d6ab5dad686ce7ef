// One canvas, with its camera and the pointer that steers it.

import { add, boxAround, boxCentre, subtract } from "viewer/geometry/vector.js";
import { Camera } from "viewer/webgl/camera.js";
import { pick } from "viewer/webgl/pick.js";
import { Renderer } from "viewer/webgl/renderer.js";

/**
 * @typedef {import("viewer/geometry/vector.js").Box} Box
 * @typedef {import("viewer/drawing/space.js").Space} Space
 */

/** A press that moves fewer pixels than this is a click. */
const CLICK_PIXELS = 4;
const ZOOM_A_PIXEL = 0.0015;
const PIXELS_A_LINE = 32;

export class Viewport {
  /** @type {Space | null} */
  space = null;
  /** @type {Renderer | null} Made on first use, and again if the browser takes the GPU away. */
  #renderer = null;
  /** @type {import("viewer/drawing/drawing.js").Drawing | null} */
  #drawing = null;
  #stage = boxAround([]);
  /** Until the user moves the camera, it keeps the whole stage in view. */
  #steered = false;
  #waiting = false;
  #canvas;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {boolean} orbits
   * @param {(element: import("viewer/data/mesh.js").Element | null) => void} picked
   */
  constructor(canvas, orbits, picked) {
    this.#canvas = canvas;
    this.camera = new Camera(orbits);
    this.#followPointers(picked);
    canvas.addEventListener("contextmenu", (event) => event.preventDefault());
    canvas.addEventListener("wheel", (event) => {
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode === 0 ? 1 : PIXELS_A_LINE);
      this.camera.zoom(Math.exp(pixels * ZOOM_A_PIXEL), event.offsetX, event.offsetY);
      this.#steer();
    }, { passive: false });
    canvas.addEventListener("webglcontextlost", (event) => event.preventDefault());
    canvas.addEventListener("webglcontextrestored", () => {
      this.#renderer = null;
      this.#draw();
    });
    new ResizeObserver(() => this.#resize() && this.#draw()).observe(canvas);
  }

  /**
   * @param {Space} space
   * @param {import("viewer/drawing/drawing.js").Drawing} drawing
   * @param {Box} stage What to keep in view. The camera follows it when it moves.
   */
  show(space, drawing, stage) {
    const shift = subtract(boxCentre(stage), boxCentre(this.#stage));
    this.camera.target = add(this.camera.target, shift);
    this.space = space;
    this.#drawing = drawing;
    this.#stage = stage;
    this.#renderer?.load(drawing);
    this.#draw();
  }

  /** @param {Box} [box] Without one, the whole stage. */
  fit(box) {
    this.#steered = box !== undefined;
    this.camera.fit(box ?? this.#stage);
    this.#draw();
  }

  /** Returns whether the size changed. */
  #resize() {
    const canvas = this.#canvas;
    const width = Math.round(canvas.clientWidth * devicePixelRatio);
    const height = Math.round(canvas.clientHeight * devicePixelRatio);
    if (width === 0 || height === 0 || (width === canvas.width && height === canvas.height)) {
      return false;
    }
    Object.assign(canvas, { width, height });
    return true;
  }

  #draw() {
    if (!this.#drawing || this.#canvas.clientWidth === 0) {
      return;
    }
    this.#resize();
    this.camera.width = this.#canvas.clientWidth;
    this.camera.height = this.#canvas.clientHeight;
    if (!this.#renderer) {
      this.#renderer = new Renderer(this.#canvas);
      this.#renderer.load(this.#drawing);
    }
    if (!this.#steered) {
      this.camera.fit(this.#stage);
    }
    this.#renderer.draw(this.camera, this.#stage);
  }

  #steer() {
    this.#steered = true;
    if (!this.#waiting) {
      this.#waiting = true;
      requestAnimationFrame(() => {
        this.#waiting = false;
        this.#draw();
      });
    }
  }

  /** @param {(element: import("viewer/data/mesh.js").Element | null) => void} picked */
  #followPointers(picked) {
    const canvas = this.#canvas;
    /** @type {Map<number, number[]>} Where each pointer that is down was last. */
    const pointers = new Map();
    let travel = 0;
    canvas.addEventListener("pointerdown", (event) => {
      canvas.setPointerCapture(event.pointerId);
      pointers.set(event.pointerId, [event.offsetX, event.offsetY]);
      travel = pointers.size === 1 ? 0 : Infinity;
    });
    canvas.addEventListener("pointermove", (event) => {
      const from = pointers.get(event.pointerId);
      if (from) {
        const to = [event.offsetX, event.offsetY];
        pointers.set(event.pointerId, to);
        travel += Math.hypot(to[0] - from[0], to[1] - from[1]);
        if (travel >= CLICK_PIXELS) {
          this.#drag(event, from, [...pointers.values()].find((other) => other !== to));
        }
      }
    });
    canvas.addEventListener("pointercancel", (event) => pointers.delete(event.pointerId));
    canvas.addEventListener("pointerup", (event) => {
      const wasDown = pointers.delete(event.pointerId);
      if (wasDown && travel < CLICK_PIXELS && event.button === 0 && this.space) {
        picked(pick(this.space, this.camera, [event.offsetX, event.offsetY]));
      }
    });
  }

  /** @type {(event: PointerEvent, from: number[], otherFinger?: number[]) => void} */
  #drag(event, from, otherFinger) {
    const [x, y] = [event.offsetX - from[0], event.offsetY - from[1]];
    if (otherFinger) {
      const [apartX, apartY] = [from[0] - otherFinger[0], from[1] - otherFinger[1]];
      const factor = (Math.hypot(apartX, apartY) || 1) / (Math.hypot(apartX + x, apartY + y) || 1);
      this.camera.zoom(factor, otherFinger[0], otherFinger[1]);
      this.camera.pan(x / 2, y / 2);
    } else if (this.camera.orbits && event.buttons === 1 && !event.shiftKey) {
      this.camera.orbit(x, y);
    } else {
      this.camera.pan(x, y);
    }
    this.#steer();
  }
}
