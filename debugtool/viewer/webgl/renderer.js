// Draws a Drawing with WebGL2: a shadow map, then surfaces, the ground and strokes.

import { STROKE_FLOATS } from "viewer/drawing/strokes.js";
import {
  addScaled, boxCentre, boxCorners, boxRadius, cross, dot, scale, subtract, tangents, unit,
} from "viewer/geometry/vector.js";
import { matrixFromRows } from "viewer/webgl/camera.js";
import { Program } from "viewer/webgl/program.js";
import {
  DEPTH_SHADERS, GROUND_SHADERS, STROKE_SHADERS, STROKE_TEXELS, SURFACE_SHADERS,
} from "viewer/webgl/shaders.js";

/**
 * @typedef {import("viewer/webgl/camera.js").Camera} Camera
 * @typedef {import("viewer/drawing/drawing.js").Drawing} Drawing
 * @typedef {import("viewer/geometry/vector.js").Box} Box
 * @typedef {Record<string, number | number[]>} Uniforms
 */

const SHADOW_TEXELS = 1024;
/** How much of the lighting applies to colours that are data. */
const DATA_LIGHTING = 0.55;
/** Unlit fabric is paler, so that its edges read. */
const UNLIT_WASH = 0.62;
/** The ground's radius, over that of what stands on it. */
const GROUND_REACH = 2.6;

/**
 * A light above the viewer's left shoulder, so that whatever side is looked at is lit.
 * @param {Camera} camera
 * @param {Box} box
 */
function placeLight(camera, box) {
  const { right } = camera.axes();
  const above = addScaled(scale(camera.up, camera.pitch < -0.3 ? -1 : 1), right, -0.62);
  const light = unit(addScaled(above, cross(right, camera.up), 0.55));
  const lightRadius = 1.1 * boxRadius(box);
  const rows = [...tangents(light), scale(light, -1)].map((axis) => scale(axis, 1 / lightRadius));
  const lightView = matrixFromRows([
    ...rows.map((row) => /** @type {[number[], number]} */ ([row, -dot(row, boxCentre(box))])),
    [[0, 0, 0], 1],
  ]);
  return { light, lightRadius, lightView };
}

export class Renderer {
  #gl;
  #programs;
  #shadow;
  /** @type {{array: WebGLVertexArrayObject, buffers: WebGLBuffer[]}[]} */
  #surfaces = [];
  #strokes;
  /** @type {Drawing | null} */
  #drawing = null;

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    const gl = canvas.getContext("webgl2", { preserveDrawingBuffer: true });
    if (!gl) {
      throw new Error("it needs WebGL2, which this browser lacks or has turned off");
    }
    this.#gl = gl;
    this.#programs = {
      depth: new Program(gl, DEPTH_SHADERS),
      surface: new Program(gl, SURFACE_SHADERS),
      ground: new Program(gl, GROUND_SHADERS),
      stroke: new Program(gl, STROKE_SHADERS),
    };
    this.#shadow = this.#makeShadowMap();
    this.#strokes = this.#makeTexture(gl.NEAREST);
    gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
  }

  /** @param {Drawing} drawing */
  load(drawing) {
    const gl = this.#gl;
    this.#drawing = drawing;
    drawing.surfaces.forEach(({ geometry, colours }, i) => {
      this.#surfaces[i] ??= this.#makeSurface();
      [geometry, colours].forEach((data, k) => {
        gl.bindBuffer(gl.ARRAY_BUFFER, this.#surfaces[i].buffers[k]);
        gl.bufferData(gl.ARRAY_BUFFER, data, gl.DYNAMIC_DRAW);
      });
    });
    const { surface, top } = drawing.layers;
    const rows = Math.floor((surface.floats.length + top.floats.length) / (4 * STROKE_TEXELS)) + 1;
    const texels = new Float32Array(rows * 4 * STROKE_TEXELS);
    texels.set(surface.floats);
    texels.set(top.floats, surface.floats.length);
    gl.bindTexture(gl.TEXTURE_2D, this.#strokes);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA32F, STROKE_TEXELS, rows, 0, gl.RGBA, gl.FLOAT, texels);
  }

  /** @param {Camera} camera @param {Box} stage Around what the view is of, over all steps. */
  draw(camera, stage) {
    const gl = this.#gl;
    const drawing = this.#drawing;
    if (!drawing) {
      return;
    }
    const light = placeLight(camera, drawing.box);
    const shared = { view: camera.matrix(), eye: camera.eye(), up: camera.up, ...light };
    gl.depthMask(true);
    gl.disable(gl.BLEND);
    // UV maps that overlap are all at one depth, so there the later face wins.
    if (camera.orbits) {
      gl.enable(gl.DEPTH_TEST);
      this.#drawShadowMap(drawing, light.lightView);
    }
    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    gl.bindTexture(gl.TEXTURE_2D, this.#shadow.texture);
    drawing.surfaces.forEach(({ isData, wireframe }, i) => {
      const lighting = camera.orbits ? (isData ? DATA_LIGHTING : 1) : 0;
      const wireWidth = wireframe ? 0.5 + 0.4 * devicePixelRatio : 0;
      const wash = camera.orbits || isData ? 0 : UNLIT_WASH;
      this.#programs.surface.use({ ...shared, lighting, wash, wireWidth });
      this.#drawSurface(drawing, i);
    });

    gl.bindVertexArray(null);
    gl.depthMask(false);
    gl.enable(gl.BLEND);
    if (camera.orbits) {
      this.#drawGround(drawing, camera.up, stage, shared);
    }
    this.#drawStrokes(drawing, camera, shared);
  }

  /** @param {Drawing} drawing @param {number} surface */
  #drawSurface(drawing, surface) {
    this.#gl.bindVertexArray(this.#surfaces[surface].array);
    this.#gl.drawArrays(this.#gl.TRIANGLES, 0, drawing.surfaces[surface].geometry.length / 6);
  }

  /** @param {Drawing} drawing @param {number[]} view */
  #drawShadowMap(drawing, view) {
    const gl = this.#gl;
    gl.bindFramebuffer(gl.FRAMEBUFFER, this.#shadow.framebuffer);
    gl.viewport(0, 0, SHADOW_TEXELS, SHADOW_TEXELS);
    gl.clear(gl.DEPTH_BUFFER_BIT);
    this.#programs.depth.use({ view });
    drawing.surfaces.forEach((_, i) => this.#drawSurface(drawing, i));
  }

  /**
   * Draws the planes; or, without any, a floor under everything to catch the shadow.
   * @type {(drawing: Drawing, up: number[], stage: Box, shared: Uniforms) => void}
   */
  #drawGround({ planes, box }, up, stage, shared) {
    const gl = this.#gl;
    const radius = boxRadius(stage);
    const lowest = Math.min(...[stage, box].flatMap(boxCorners).map((corner) => dot(corner, up)));
    const floor = { point: scale(up, lowest - 0.04 * radius), normal: up };
    gl.enable(gl.POLYGON_OFFSET_FILL);
    gl.polygonOffset(1, 4);
    for (const { point, normal } of planes.length > 0 ? planes : [floor]) {
      const height = dot(subtract(boxCentre(stage), point), normal);
      const [east, north] = tangents(normal);
      this.#programs.ground.use({
        ...shared,
        centre: addScaled(boxCentre(stage), normal, -height),
        east,
        north,
        reach: GROUND_REACH * radius,
        cell: 10 ** Math.round(Math.log10(radius / 6)),
        solid: planes.length > 0 ? 1 : 0,
      });
      gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
    }
    gl.disable(gl.POLYGON_OFFSET_FILL);
  }

  /** @type {(drawing: Drawing, camera: Camera, shared: Uniforms) => void} */
  #drawStrokes({ layers }, camera, shared) {
    const gl = this.#gl;
    const [hidden, top] = [layers.surface, layers.top].map(({ floats }) =>
      (6 * floats.length) / STROKE_FLOATS);
    gl.bindTexture(gl.TEXTURE_2D, this.#strokes);
    const pixelSlope = camera.pixelSize() / camera.distance;
    this.#programs.stroke.use({ ...shared, size: [camera.width, camera.height], pixelSlope });
    gl.drawArrays(gl.TRIANGLES, 0, hidden);
    gl.disable(gl.DEPTH_TEST);
    gl.drawArrays(gl.TRIANGLES, hidden, top);
  }

  #makeSurface() {
    const gl = this.#gl;
    const array = gl.createVertexArray();
    const buffers = [gl.createBuffer(), gl.createBuffer()];
    gl.bindVertexArray(array);
    for (const k of [0, 1]) {
      gl.bindBuffer(gl.ARRAY_BUFFER, buffers[0]);
      gl.vertexAttribPointer(k, 3, gl.FLOAT, false, 24, 12 * k);
      gl.bindBuffer(gl.ARRAY_BUFFER, buffers[1]);
      gl.vertexAttribPointer(2 + k, 4, gl.UNSIGNED_BYTE, true, 8, 4 * k);
      gl.enableVertexAttribArray(k);
      gl.enableVertexAttribArray(2 + k);
    }
    return { array, buffers };
  }

  /** @param {number} filter */
  #makeTexture(filter) {
    const gl = this.#gl;
    const texture = gl.createTexture();
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, filter);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, filter);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_S, gl.CLAMP_TO_EDGE);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_T, gl.CLAMP_TO_EDGE);
    return texture;
  }

  #makeShadowMap() {
    const gl = this.#gl;
    const texture = this.#makeTexture(gl.LINEAR);
    gl.texStorage2D(gl.TEXTURE_2D, 1, gl.DEPTH_COMPONENT16, SHADOW_TEXELS, SHADOW_TEXELS);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE);
    const framebuffer = gl.createFramebuffer();
    gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, gl.TEXTURE_2D, texture, 0);
    return { texture, framebuffer };
  }
}
