// GLSL for surfaces, their shadow, the ground and strokes.

/** Strokes are read from a texture of this width. */
export const STROKE_TEXELS = 2048;

const HEADER = `#version 300 es
precision highp float;
precision highp int;
precision highp sampler2DShadow;
uniform mat4 view;
uniform vec3 eye;
`;

// Percentage-closer filtering over a golden-angle spiral.
const SHADOW = `
uniform mat4 lightView;
uniform vec3 light;
uniform sampler2DShadow shadowMap;
const int SAMPLES = 16;

float sunlit(vec3 point, float blur) {
  vec3 at = (lightView * vec4(point, 1)).xyz * 0.5 + 0.5;
  if (any(greaterThan(abs(at.xy - 0.5), vec2(0.5)))) {
    return 1.0;
  }
  at.z = min(at.z, 0.999);
  float turn = 6.2832 * fract(52.98292 * fract(dot(gl_FragCoord.xy, vec2(0.067111, 0.005837))));
  vec2 arm = blur * vec2(cos(turn), sin(turn));
  float sum = 0.0;
  for (int i = 0; i < SAMPLES; i++) {
    arm = mat2(-0.737369, 0.675490, -0.675490, -0.737369) * arm;
    vec2 offset = arm * sqrt((float(i) + 0.5) / float(SAMPLES));
    sum += textureLod(shadowMap, at + vec3(offset, 0), 0.0);
  }
  return sum / float(SAMPLES);
}
`;

export const DEPTH_SHADERS = [`${HEADER}
layout(location = 0) in vec3 position;
void main() {
  gl_Position = view * vec4(position, 1);
}`, `${HEADER}
void main() {}`];

export const SURFACE_SHADERS = [`${HEADER}
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 cornerNormal;
layout(location = 2) in vec3 cornerFront;
layout(location = 3) in vec3 cornerBack;
out vec3 point, smoothNormal, weights;
flat out vec3 front, back;
void main() {
  point = position;
  smoothNormal = cornerNormal;
  weights = vec3(equal(ivec3(gl_VertexID % 3), ivec3(0, 1, 2)));
  front = cornerFront;
  back = cornerBack;
  gl_Position = view * vec4(position, 1);
}`, `${HEADER}${SHADOW}
uniform vec3 up;
uniform float lighting; // 0 shows the colours as they are
uniform float wash; // how far the colours go towards white
uniform float wireWidth; // in pixels
uniform float lightRadius;
in vec3 point, smoothNormal, weights;
flat in vec3 front, back;
out vec4 result;
const float BLUR = 0.005;

vec3 shade(vec3 colour) {
  vec3 normal = normalize(gl_FrontFacing ? smoothNormal : -smoothNormal);
  vec3 toEye = normalize(eye - point);
  float facing = dot(normal, light);
  // Lifting the point off its lit side keeps a surface from shadowing itself.
  float sun = sunlit(point + normal * (sign(facing) * 2.5 * BLUR * lightRadius), BLUR);
  vec3 albedo = pow(colour, vec3(2.2));
  vec3 sky = mix(vec3(0.15, 0.14, 0.14), vec3(0.33, 0.35, 0.40), dot(normal, up) * 0.5 + 0.5);
  float direct = max(facing, 0.0) + 0.16 * max(-facing, 0.0); // cloth lets some light through
  float grazing = 1.0 - max(dot(normal, toEye), 0.0);
  vec3 lit = albedo * (sky + 0.17 * (1.0 - grazing) + vec3(0.82, 0.78, 0.70) * direct * sun);
  float gloss = pow(max(dot(normal, normalize(light + toEye)), 0.0), 20.0) * sun;
  lit += mix(albedo, vec3(1), 0.5) * (0.07 * gloss + 0.12 * pow(grazing, 3.0));
  return pow(lit, vec3(1.0 / 2.2));
}

void main() {
  vec3 colour = mix(gl_FrontFacing ? front : back, vec3(1), wash);
  vec3 heights = inversesqrt(pow(abs(dFdx(weights)), vec3(2)) + pow(abs(dFdy(weights)), vec3(2)));
  if (lighting > 0.0) {
    colour = mix(colour, shade(colour), lighting);
  }
  if (wireWidth > 0.0) {
    vec3 pixels = weights * heights;
    float wire = 1.0 - smoothstep(0.0, wireWidth, min(pixels.x, min(pixels.y, pixels.z)));
    // Lines fade on faces so small that they would only darken them.
    float room = smoothstep(0.0, 14.0, min(heights.x, min(heights.y, heights.z)) / wireWidth);
    colour *= 1.0 - wire * mix(lighting > 0.0 ? 0.14 : 0.36, 0.5, room);
  }
  result = vec4(colour, 1);
}`];

export const GROUND_SHADERS = [`${HEADER}
uniform vec3 centre, east, north;
uniform float reach;
out vec3 point;
out vec2 offset;
void main() {
  offset = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0;
  point = centre + reach * (offset.x * east + offset.y * north);
  gl_Position = view * vec4(point, 1);
}`, `${HEADER}${SHADOW}
uniform vec3 east, north;
uniform float cell;
uniform float solid; // 1 for a collider, 0 for a floor that only catches shadows
in vec3 point;
in vec2 offset;
out vec4 result;
void main() {
  vec2 grid = vec2(dot(point, east), dot(point, north)) / cell;
  vec2 pixels = abs(fract(grid + 0.5) - 0.5) / fwidth(grid);
  float line = 1.0 - smoothstep(0.0, 1.0, min(pixels.x, pixels.y));
  float fade = 1.0 - smoothstep(0.35, 1.0, length(offset));
  float shadow = gl_FrontFacing ? 1.0 - sunlit(point, mix(0.04, 0.025, solid)) : 0.0;
  float cover = fade * (solid * (0.09 + 0.11 * line) + shadow * mix(0.17, 0.22, solid));
  result = vec4(vec3(0.13, 0.16, 0.25), 1) * cover;
}`];

export const STROKE_SHADERS = [`${HEADER}
uniform highp sampler2D strokes;
uniform vec2 size; // of the view, in CSS pixels
uniform float pixelSlope; // a pixel's size over its distance
flat out vec3 colour;
flat out float span, width;
out vec3 scaled; // pixels along and across the stroke, and 1: all times w

vec4 fetch(int texel) {
  return texelFetch(strokes, ivec2(texel % ${STROKE_TEXELS}, texel / ${STROKE_TEXELS}), 0);
}

// Moves towards the eye, so that the surface that the stroke lies on does not hide it.
vec4 project(vec3 point, float pixels) {
  return view * vec4(mix(point, eye, pixels * pixelSlope), 1);
}

void main() {
  vec4 first = fetch(gl_VertexID / 6 * 2);
  vec4 second = fetch(gl_VertexID / 6 * 2 + 1);
  int corner = int[](0, 1, 2, 2, 1, 3)[gl_VertexID % 6];
  width = first.w;
  colour = vec3((ivec3(second.w) >> ivec3(16, 8, 0)) & 255) / 255.0;
  vec4 from = project(first.xyz, 3.0 + abs(width));
  vec4 to = project(second.xyz, 3.0 + abs(width));
  vec2 run = (to.xy / to.w - from.xy / from.w) * size / 2.0;
  span = length(run);
  vec2 along = span > 0.001 ? run / span : vec2(1, 0);
  vec2 margin = (vec2(corner & 1, corner >> 1) * 2.0 - 1.0) * (abs(width) / 2.0 + 1.0);
  vec4 end = (corner & 1) == 1 ? to : from;
  end.xy += (along * margin.x + vec2(-along.y, along.x) * margin.y) * 2.0 / size * end.w;
  scaled = vec3(margin.x + float(corner & 1) * span, margin.y, 1) * end.w;
  gl_Position = min(from.w, to.w) > 0.0 ? end : vec4(2, 2, 2, 1);
}`, `${HEADER}
flat in vec3 colour;
flat in float span, width; // a negative width makes a ring
in vec3 scaled;
out vec4 result;
void main() {
  vec2 at = scaled.xy / scaled.z;
  float inside = abs(width) / 2.0 - length(vec2(at.x - clamp(at.x, 0.0, span), at.y));
  float cover = clamp(inside + 0.5, 0.0, 1.0);
  if (width < 0.0) {
    cover *= clamp(2.5 - inside, 0.0, 1.0);
  }
  result = vec4(colour, 1) * cover;
}`];
