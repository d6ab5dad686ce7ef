// The side panel's lists: what a step changed, and every warning.

import { KINDS } from "viewer/data/mesh.js";
import { factList, make } from "viewer/dom.js";
import { COLOURS } from "viewer/drawing/colours.js";
import { capital, counted } from "viewer/format.js";
import { key } from "viewer/panels/legend.js";

/**
 * @typedef {import("viewer/panels/inspector.js").Links} Links
 * @typedef {import("viewer/data/recording.js").Warning} Warning
 */

const MOST_WARNINGS = 200;

/**
 * @param {import("viewer/data/changes.js").Changes} changes
 * @param {Links} links
 * @param {Links} earlierLinks Into the step before, where removed elements still are.
 */
export function describeChanges(changes, links, earlierLinks) {
  const parts = /** @type {const} */ (["added", "changed", "removed"]).flatMap((how) => {
    const facts = KINDS.filter((kind) => changes[kind][how].length > 0).map((kind) =>
      /** @type {import("viewer/dom.js").Fact} */ ([
        `${capital(kind)}s`,
        ...(how === "removed" ? earlierLinks : links)(kind, changes[kind][how]),
      ]));
    const heading = key(COLOURS[how], capital(how));
    return facts.length > 0 ? [make("div", { className: how }, heading, factList(facts))] : [];
  });
  return parts.length > 0 ? parts : [make("p", { className: "faint" }, "Nothing changed.")];
}

/** @param {Warning[]} warnings @param {(warning: Warning) => void} visit */
export function listWarnings(warnings, visit) {
  const buttons = warnings.slice(0, MOST_WARNINGS).map((warning) => {
    const when = warning.frame === undefined ? "" : ` · frame ${warning.frame}`;
    return make("button", { className: "warning", onclick: () => visit(warning) },
      make("b", {}, warning.code + when), warning.message);
  });
  const left = warnings.length - buttons.length;
  const more = `${counted(left, "more warning")}, each marked on its own frame.`;
  return left > 0 ? [...buttons, make("p", { className: "faint" }, more)] : buttons;
}
