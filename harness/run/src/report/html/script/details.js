// What is known of one case, beside its pictures.

import { box, button, count, element, paged, span } from "framecheck/dom.js";
import { culpritTag, facts, message, noteList, timingBars } from "framecheck/parts.js";
import { run } from "framecheck/run.js";

const CAUSES_AT_ONCE = 3;
const REGIONS_AT_ONCE = 4;

/**
 * @param {string} title
 * @param {...(Node | Node[])} contents
 */
export const panel = (title, ...contents) =>
  element("section", {}, element("h2", {}, title), ...contents);

/** @param {Case} result */
export function diagnosis({ causes, message: text, notes, repeatable }) {
  const entry = (/** @type {Cause} */ cause) =>
    box(
      "finding",
      box("blame", culpritTag(cause), span("badge failed", cause.stage)),
      message(cause.detail),
    );
  const warnings =
    repeatable === false ? ["Not repeatable: a second render differed.", ...notes] : notes;
  const findings =
    causes.length > 0 ? paged(causes, CAUSES_AT_ONCE, entry) : text ? [message(text)] : [];
  const contents = [...findings, ...noteList(warnings)];
  return contents.length > 0 && panel(causes.length > 0 ? "Diagnosis" : "Result", contents);
}

/**
 * @param {Case} result
 * @param {(index: number) => void} showRegion
 */
export function measurements(result, showRegion) {
  const { regions = [], severity, flip, timings, tolerance, tolerance_reason, artifacts } = result;
  const entry = (/** @type {[number, Region]} */ [index, { x, y, width, height, pixels }]) => {
    const label = span(
      "",
      `${width}×${height} at ${x}, ${y}`,
      span("quiet", count(pixels, "pixel")),
    );
    return button(label, () => showRegion(index), { className: "region" });
  };
  const figures = facts([
    ["Verdict", result.causes.length > 0 && result.message],
    [
      "Severity",
      !result.message && typeof severity === "number" && `${severity.toFixed(2)} × the limit`,
    ],
    ["FLIP", flip && `mean ${flip.mean.toFixed(4)}, max ${flip.max.toFixed(2)}`],
    ["Tolerance", [tolerance, tolerance_reason].filter(Boolean).join(": ")],
    ["Adapter", run.adapter],
    ["Size", artifacts?.actual && artifacts.size.join("×")],
    ["Source", result.source],
  ]);
  return [
    regions.length > 0 &&
      panel("Changed regions", paged([...regions.entries()], REGIONS_AT_ONCE, entry)),
    figures.hasChildNodes() && panel("Figures", figures),
    timings.length > 0 && panel("GPU time", timingBars(timings)),
  ];
}
