// Pieces that the overview and the case view share.

import { box, element, span } from "framecheck/dom.js";
import { OUTCOMES, culprit } from "framecheck/run.js";

const STAGES = ["geometry", "uv", "material", "mip", "normal", "shadow", "lighting", "post"];

/** @type {Record<Layer, string>} */
export const LAYERS = { golden: "Golden", actual: "Actual", heat_map: "Heat map" };

/** @param {Outcome} outcome */
export const badge = (outcome) => span(`badge ${outcome}`, OUTCOMES[outcome]);

/**
 * The pipeline, with the stage that changed picked out.
 * @param {string} changed
 */
export function pipeline(changed) {
  const step = (/** @type {string} */ stage) =>
    element("li", { ariaCurrent: stage === changed ? "step" : null }, stage);
  return element("ol", { className: "pipeline", ariaLabel: "Stage" }, STAGES.map(step));
}

/** @param {Cause} cause */
export function culpritTag(cause) {
  const name = culprit(cause);
  return name === null ? null : element("code", { className: "culprit" }, name);
}

/**
 * A message, in fixed pitch if it is laid out over several lines.
 * @param {string} text
 */
export const message = (text) => element(text.includes("\n") ? "pre" : "p", {}, text);

/** @param {string[]} notes */
export const noteList = (notes) => notes.map((note) => element("p", { className: "note" }, note));

/** @param {Timings} timings */
export function timingBars(timings) {
  const longest = timings.reduce((most, [, time]) => Math.max(most, time), Number.MIN_VALUE);
  const row = (/** @type {Timings[number]} */ [pass, time]) => [
    span("", pass),
    element("span", { className: "length", style: `width: ${(100 * time) / longest}%` }),
    span("figure", `${time.toFixed(2)} ms`),
  ];
  return box("timings", timings.flatMap(row));
}

/** @param {[string, Node | string | null | undefined | false][]} entries Empty ones are left out. */
export function facts(entries) {
  const rows = entries.flatMap(([term, value]) =>
    value ? [element("dt", {}, term), element("dd", {}, value)] : [],
  );
  return element("dl", { className: "facts" }, rows);
}
