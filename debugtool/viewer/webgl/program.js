// A linked pair of shaders.

export class Program {
  #gl;
  #program;

  /** @param {WebGL2RenderingContext} gl @param {string[]} sources Vertex, then fragment. */
  constructor(gl, sources) {
    this.#gl = gl;
    this.#program = gl.createProgram();
    const shaders = [gl.VERTEX_SHADER, gl.FRAGMENT_SHADER].map((type, i) => {
      const shader = /** @type {WebGLShader} */ (gl.createShader(type));
      gl.shaderSource(shader, sources[i]);
      gl.compileShader(shader);
      gl.attachShader(this.#program, shader);
      return shader;
    });
    gl.linkProgram(this.#program);
    if (!gl.getProgramParameter(this.#program, gl.LINK_STATUS)) {
      const logs = shaders.map((shader) => gl.getShaderInfoLog(shader));
      throw new Error(`a shader failed: ${logs.join("")}${gl.getProgramInfoLog(this.#program)}`);
    }
  }

  /** @param {Record<string, number | number[]>} uniforms Floats, vectors and 4x4 matrices. */
  use(uniforms) {
    const gl = this.#gl;
    gl.useProgram(this.#program);
    for (const [name, value] of Object.entries(uniforms)) {
      const location = gl.getUniformLocation(this.#program, name);
      if (typeof value === "number") {
        gl.uniform1f(location, value);
      } else if (value.length === 2) {
        gl.uniform2fv(location, value);
      } else if (value.length === 3) {
        gl.uniform3fv(location, value);
      } else {
        gl.uniformMatrix4fv(location, false, value);
      }
    }
  }
}
