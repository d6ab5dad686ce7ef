// Starts the page. Modules name each other through the import map that `pleat view` writes.

import { loadRecording } from "viewer/data/recording.js";
import { byId, find } from "viewer/dom.js";
import { connectControls } from "viewer/panels/controls.js";
import { Viewer } from "viewer/viewer.js";

/** @type {(id: string) => string} */
const embedded = (id) => find(id, HTMLScriptElement).text;

try {
  const viewer = new Viewer(await loadRecording(embedded("data-index"), embedded("data-steps")));
  connectControls(viewer);
  viewer.refresh();
  byId("status").hidden = true;
} catch (error) {
  const cause = error instanceof Error ? error.message : String(error);
  byId("status").textContent = `This page cannot be shown: ${cause}.`;
}
