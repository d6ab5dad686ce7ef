// Packs VP8 frames as a WebM file: Matroska's elements, in EBML (RFC 8794).

/**
 * @typedef {{time: number, isKey: boolean, bytes: Uint8Array<ArrayBuffer>}} Frame In milliseconds.
 * @typedef {Blob | Uint8Array<ArrayBuffer> | string} Part
 */

const IDS = {
  header: 0x1a45dfa3, docType: 0x4282, docTypeVersion: 0x4287, docTypeReadVersion: 0x4285,
  segment: 0x18538067,
  info: 0x1549a966, timestampScale: 0x2ad7b1, duration: 0x4489, muxer: 0x4d80, writer: 0x5741,
  tracks: 0x1654ae6b, track: 0xae, trackNumber: 0xd7, trackUid: 0x73c5, trackType: 0x83,
  codec: 0x86, video: 0xe0, width: 0xb0, height: 0xba,
  cluster: 0x1f43b675, timestamp: 0xe7, simpleBlock: 0xa3,
};

const NANOSECONDS_A_TICK = 1e6;
/** Track 1 and a key frame, as a block has them. */
const TRACK_BYTE = 0x81;
const KEY_FLAG = 0x80;

/** @type {(value: number, count?: number) => Uint8Array<ArrayBuffer>} Big-endian. */
const unsigned = (value, count = Math.ceil(value.toString(16).length / 2)) =>
  Uint8Array.from({ length: count }, (_, i) => Math.floor(value / 256 ** (count - 1 - i)) % 256);

/** @param {number} value */
function float(value) {
  const bytes = new Uint8Array(8);
  new DataView(bytes.buffer).setFloat64(0, value);
  return bytes;
}

/** @type {(name: keyof IDS, ...parts: Part[]) => Blob} Its size always takes eight bytes. */
function element(name, ...parts) {
  const body = new Blob(parts);
  return new Blob([unsigned(IDS[name]), unsigned(1), unsigned(body.size, 7), body]);
}

/** @type {(frames: Frame[]) => Blob} */
const cluster = (frames) => element("cluster", element("timestamp", unsigned(frames[0].time)),
  ...frames.map(({ time, isKey, bytes }) => element("simpleBlock", unsigned(TRACK_BYTE),
    unsigned(time - frames[0].time, 2), unsigned(isKey ? KEY_FLAG : 0), bytes)));

/**
 * @param {Frame[]} frames Each is under 32 seconds after a key frame.
 * @param {{width: number, height: number}} size
 * @param {number} duration In milliseconds.
 */
export function packWebm(frames, { width, height }, duration) {
  const starts = [...frames.keys()].filter((i) => frames[i].isKey);
  const header = element("header", element("docType", "webm"),
    element("docTypeVersion", unsigned(2)), element("docTypeReadVersion", unsigned(2)));
  const info = element("info", element("timestampScale", unsigned(NANOSECONDS_A_TICK)),
    element("duration", float(duration)), element("muxer", "pleat"), element("writer", "pleat"));
  const track = element("track", element("trackNumber", unsigned(1)),
    element("trackUid", unsigned(1)), element("trackType", unsigned(1)), element("codec", "V_VP8"),
    element("video", element("width", unsigned(width)), element("height", unsigned(height))));
  const clusters = new Blob(starts.map((start, i) => cluster(frames.slice(start, starts[i + 1]))));
  return new Blob([header, element("segment", info, element("tracks", track), clusters)],
    { type: "video/webm" });
}
