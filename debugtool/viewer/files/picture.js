// The world view as one opaque picture, with its legend.

import { byId, find } from "viewer/dom.js";

/** Between the view's lightest and darkest. */
const BACKGROUND = "#f0f2f5";

/** @type {(context: CanvasRenderingContext2D, element: Element) => void} */
function copyBackground(context, element) {
  const { backgroundColor, backgroundImage, borderRadius } = getComputedStyle(element);
  const { x, y, width, height } = element.getBoundingClientRect();
  const stops = backgroundImage.match(/rgb\(.*?\)/g) ?? [];
  const gradient = context.createLinearGradient(x, 0, x + width, 0);
  stops.forEach((stop, i) => gradient.addColorStop(i / (stops.length - 1), stop));
  context.fillStyle = stops.length > 0 ? gradient : backgroundColor;
  context.beginPath();
  context.roundRect(x, y, width, height, parseFloat(borderRadius));
  context.fill();
}

/** @type {(context: CanvasRenderingContext2D, text: Text, parent: Element) => void} */
function copyText(context, text, parent) {
  const { color, fontSize, fontFamily } = getComputedStyle(parent);
  Object.assign(context, { fillStyle: color, font: `${fontSize} ${fontFamily}` });
  context.textBaseline = "middle";
  // Word by word, as lines may have wrapped.
  const range = new Range();
  for (const { 0: word, index } of text.data.matchAll(/\S+/g)) {
    range.setStart(text, index);
    range.setEnd(text, index + word.length);
    const { x, y, height } = range.getBoundingClientRect();
    context.fillText(word, x, y + height / 2);
  }
}

/** @type {(context: CanvasRenderingContext2D, element: Element) => void} As the page has it. */
function copyElement(context, element) {
  copyBackground(context, element);
  for (const child of element.childNodes) {
    if (child instanceof Element) {
      copyElement(context, child);
    } else if (child instanceof Text) {
      copyText(context, child, element);
    }
  }
}

/** @param {HTMLCanvasElement} picture Is filled, whatever its size. */
export function paintView(picture) {
  const view = find("world", HTMLCanvasElement);
  const { x, y, width, height } = view.getBoundingClientRect();
  const context = /** @type {CanvasRenderingContext2D} */ (picture.getContext("2d"));
  context.resetTransform();
  context.fillStyle = BACKGROUND;
  context.fillRect(0, 0, picture.width, picture.height);
  context.drawImage(view, 0, 0, picture.width, picture.height);
  context.scale(picture.width / width, picture.height / height);
  context.translate(-x, -y);
  copyElement(context, byId("legend"));
}
