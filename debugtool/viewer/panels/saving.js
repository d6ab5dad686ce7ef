// The buttons that save the view as a picture, and all steps as a video.

import { byId, find, make } from "viewer/dom.js";
import { paintView } from "viewer/files/picture.js";
import { canEncode, Video } from "viewer/files/video.js";
import { playRate } from "viewer/panels/timeline.js";

/** @typedef {import("viewer/viewer.js").Viewer} Viewer */

/** Long enough for the browser to have read the file. */
const KEEP_MILLISECONDS = 60_000;

/** @type {(file: Blob, name: string) => void} */
function download(file, name) {
  const href = URL.createObjectURL(file);
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_MILLISECONDS);
}

/** @param {number} multiple Of its width and height; players want them even. */
function blankPicture(multiple) {
  const { width, height } = find("world", HTMLCanvasElement);
  return make("canvas",
    { width: width - (width % multiple), height: height - (height % multiple) });
}

/** @param {Viewer} viewer */
function savePicture({ state: { index, step } }) {
  const picture = blankPicture(1);
  const number = String(index.steps[step].number).padStart(4, "0");
  const name = index.steps.length > 1 ? `${index.title}_${number}` : index.title;
  paintView(picture);
  picture.toBlob((file) => file && download(file, `${name}.png`));
}

/** @param {Viewer} viewer @param {() => boolean} isStopped What there is by then is saved. */
async function saveVideo(viewer, isStopped) {
  const { index, step: shown } = viewer.state;
  const rate = playRate(index);
  const picture = blankPicture(2);
  const video = new Video(picture, (rate * index.steps.length) / index.total);
  let seconds = 0;
  for (let step = 0; step < index.steps.length && !isStopped(); step++) {
    seconds = index.steps[step].number / rate;
    viewer.timeline.goTo(step);
    paintView(picture);
    await video.add(seconds);
  }
  viewer.timeline.goTo(shown);
  download(await video.finish(seconds + 1 / rate), `${index.title}.webm`);
}

/** @param {Viewer} viewer */
export function connectSaving(viewer) {
  byId("save-picture").addEventListener("click", () => savePicture(viewer));
  const button = find("save-video", HTMLButtonElement);
  const label = button.textContent;
  let isRecording = false;
  let isStopped = false;
  button.hidden = viewer.state.index.steps.length < 2;
  button.disabled = !canEncode;
  button.title = canEncode ? "Every step, as WebM" : "This browser cannot encode video here";
  button.addEventListener("click", async () => {
    isStopped = isRecording;
    if (isRecording) {
      return;
    }
    isRecording = true;
    button.textContent = "Stop";
    const failure = await saveVideo(viewer, () => isStopped).catch(String);
    byId("save-failure").textContent = failure ? `The video could not be made: ${failure}` : "";
    isRecording = false;
    button.textContent = label;
  });
}
