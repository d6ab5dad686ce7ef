// One canvas, with its camera and the pointer that steers it.

import { normalAt } from "viewer/drawing/places.js";
import {
  add, boxAround, boxCentre, boxRadius, centroid, cube, distance, nearestPoint, subtract,
} from "viewer/geometry/vector.js";
import { Camera } from "viewer/webgl/camera.js";
import { pick } from "viewer/webgl/pick.js";
import { Renderer } from "viewer/webgl/renderer.js";
import { bestView } from "viewer/webgl/sight.js";

/**
 * @typedef {import("viewer/geometry/vector.js").Box} Box
 * @typedef {import("viewer/drawing/space.js").Space} Space
 */

/** A press that moves fewer pixels than this is a click. */
const CLICK_PIXELS = 4;
const ZOOM_A_PIXEL = 0.0015;
const PIXELS_A_LINE = 32;
/** A focus shows this many times the size of its subject. */
const FOCUS_MARGIN = 1.3;
/** Of the cloth's size: what is this near to a point is the surface that it lies on. */
const SKIN = 1e-4;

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

  /** Shows the whole stage. */
  fit() {
    this.#steered = false;
    this.#draw();
  }

  /**
   * Turns to where the points can be seen, and zooms in on them.
   * @param {number[][]} points Of the mesh, and at least one.
   * @param {number} least The share of the cloth that stays in view.
   * @param {number[][]} others To be in view too.
   */
  focus(points, least, others = []) {
    const { camera, space } = this;
    if (!space || !this.#drawing) {
      return;
    }
    const radius = boxRadius(boxAround(space.verts));
    const middle = centroid(points);
    if (camera.orbits) {
      // The middle of more than a triangle may lie under the surface.
      const point = points.length > 3 ? points[nearestPoint(points, middle)] : middle;
      const target = { point, normal: normalAt(space, points), skin: SKIN * radius };
      camera.lookFrom(bestView(this.#drawing.surfaces, target, camera.axes().back));
    }
    const reach = [...points, ...others].reduce((most, point) =>
      Math.max(most, FOCUS_MARGIN * distance(point, middle)), least * radius);
    camera.fit(this.#stage);
    const farthest = camera.distance;
    camera.fit(cube(middle, reach));
    camera.distance = Math.min(camera.distance, farthest);
    this.#steered = true;
    this.#draw();
  }

  /** @type {(x: number, y: number, pans: boolean) => void} As a drag of so many pixels does. */
  nudge(x, y, pans) {
    this.camera[pans || !this.camera.orbits ? "pan" : "orbit"](x, y);
    this.#steer();
  }

  /** @param {number} factor Of the distance. */
  zoom(factor) {
    this.camera.zoom(factor, this.camera.width / 2, this.camera.height / 2);
    this.#steer();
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
      if (wasDown && travel < CLICK_PIXELS && event.button === 0 && this.space && this.#drawing) {
        picked(pick(this.space, this.#drawing, this.camera, [event.offsetX, event.offsetY]));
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
      this.#steer();
    } else {
      this.nudge(x, y, event.buttons !== 1 || event.shiftKey);
    }
  }
}
