// The keyboard.

import { byId } from "viewer/dom.js";

/** @typedef {import("viewer/viewer.js").Viewer} Viewer */

/** A key turns or pans as far as a drag of this many pixels, or zooms by this factor. */
const NUDGE_PIXELS = 32;
const ZOOM = 1.25;

/**
 * Whether the control that has the focus needs the key itself. One that was only clicked is done.
 * @type {(event: KeyboardEvent, wasClicked: boolean) => boolean}
 */
function isTaken({ key, target }, wasClicked) {
  /** @type {(selector: string) => boolean} */
  const isIn = (selector) => target instanceof HTMLElement && target.matches(selector);
  if (key === " ") {
    return !wasClicked && isIn("button, select, [type=checkbox]");
  }
  return isIn("[type=number]") || (!wasClicked && isIn("select")) ||
    (/^Arrow|Home/.test(key) && isIn("[type=range]:not(#scrub)"));
}

/** @type {(viewer: Viewer) => Record<string, (event: KeyboardEvent) => void>} */
function actionsOf(viewer) {
  /** @type {(x: number, y: number) => (event: KeyboardEvent) => void} */
  const nudge = (x, y) => ({ shiftKey }) =>
    viewer.world.nudge(x * NUDGE_PIXELS, y * NUDGE_PIXELS, shiftKey);
  return {
    " ": () => viewer.timeline.toggle(),
    arrowleft: ({ shiftKey }) => viewer.timeline.stepBy(shiftKey ? -10 : -1),
    arrowright: ({ shiftKey }) => viewer.timeline.stepBy(shiftKey ? 10 : 1),
    escape: () => viewer.select(null),
    home: () => byId("fit").click(),
    f: () => viewer.focus(),
    w: () => byId("show-wireframe").click(),
    j: nudge(-1, 0),
    l: nudge(1, 0),
    i: nudge(0, -1),
    k: nudge(0, 1),
    "+": () => viewer.world.zoom(1 / ZOOM),
    "=": () => viewer.world.zoom(1 / ZOOM),
    "-": () => viewer.world.zoom(ZOOM),
  };
}

/** @param {Viewer} viewer */
export function connectKeys(viewer) {
  const actions = actionsOf(viewer);
  let wasClicked = false;
  addEventListener("pointerdown", () => {
    wasClicked = true;
  });
  addEventListener("keydown", (event) => {
    wasClicked &&= event.key !== "Tab";
    const action = actions[event.key.toLowerCase()];
    if (action && !isTaken(event, wasClicked) &&
        !event.ctrlKey && !event.metaKey && !event.altKey) {
      event.preventDefault();
      if (wasClicked && event.target instanceof HTMLElement) {
        // Some browsers press a button when Space is let go, whatever became of its press.
        event.target.blur();
      }
      action(event);
    }
  });
}
