// A card for each cause, with a close-up of its worst case.

import { tickBox } from "framecheck/accept.js";
import { box, button, count, element, span } from "framecheck/dom.js";
import { picture } from "framecheck/files.js";
import { filter } from "framecheck/filter.js";
import { LAYERS, badge, culpritTag, message, noteList, pipeline } from "framecheck/parts.js";
import { linkTo } from "framecheck/run.js";

const CROP_ASPECT = 4 / 3;
const SMALLEST_CROP = 40;
const CROP_MARGIN = 1.5;
const MOST_OTHER_CAUSES = 5;
const MOST_NOTES = 4;

/**
 * @param {Group} group
 * @param {Case[]} cases Those of its cases that the filter lets through.
 * @param {() => void} isolate Shows only this group, or every group again.
 */
export function causeCard(group, cases, isolate) {
  const { cause } = group;
  const worst = cases.reduce((a, b) => (weight(b) > weight(a) ? b : a));
  const name = group.scene || "files";
  const action = filter.group === group ? "Show all causes" : `Show ${count(cases.length, "case")}`;
  const isolator = group.cases.length > 1 && button(action, isolate, { className: "link" });
  const tick = tickBox(
    cases.map(({ id }) => id),
    `Accept ${name}: ${group.headline}`,
  );
  return element(
    "article",
    { className: `card cause ${group.outcome}` },
    box("margin", tick),
    box(
      "text",
      element(
        "h3",
        {},
        element("a", { href: linkTo(worst.id) }, cases.length === 1 ? worst.id : name),
        cause && culpritTag(cause),
        group.outcome !== "failed" && badge(group.outcome),
        group.pattern && span("badge pattern", group.pattern),
      ),
      message(cause?.detail ?? group.headline),
      also(group.also),
      noteList(group.notes.slice(0, MOST_NOTES)),
      (cause || isolator) && box("foot", cause && pipeline(cause.stage), isolator),
    ),
    closeUp(worst),
  );
}

/** @param {Cause[]} causes The less likely ones, which each case gives in full. */
function also(causes) {
  const brief = (/** @type {Cause} */ cause) =>
    element("span", { title: cause.detail }, culpritTag(cause), ` ${cause.stage}`);
  const rest = causes.length - MOST_OTHER_CAUSES;
  const named = causes.slice(0, MOST_OTHER_CAUSES).map(brief);
  return (
    causes.length > 0 && box("also quiet", span("", "Also"), named, rest > 0 && `and ${rest} more`)
  );
}

/**
 * A lit frame tells a person more than a channel does.
 * @param {Case} result
 */
const weight = ({ axes, severity }) => ("channel" in axes ? -1 : (severity ?? 0));

/** @param {Case} result */
function closeUp({ id, artifacts, regions }) {
  if (!artifacts) return null;
  const style = cropStyle(artifacts.size, regions?.[0]);
  const figures = Object.entries(LAYERS).map(([layer, caption]) => {
    const path = artifacts[/** @type {Layer} */ (layer)];
    if (!path) return null;
    return element(
      "figure",
      {},
      box("crop", picture(path, style)),
      element("figcaption", {}, caption),
    );
  });
  return element(
    "a",
    { className: "close-up", href: linkTo(id), title: id, ariaLabel: `Open ${id}` },
    figures,
  );
}

/**
 * Places an image so that its box shows the region and a little around it.
 * @param {[number, number]} size
 * @param {Region | undefined} region
 */
function cropStyle([width, height], region) {
  const area = region ?? { x: 0, y: 0, width, height };
  const wanted = CROP_MARGIN * Math.max(area.width, area.height * CROP_ASPECT, SMALLEST_CROP);
  const across = Math.min(wanted, width, height * CROP_ASPECT);
  const down = across / CROP_ASPECT;
  const left = Math.max(0, Math.min(area.x + (area.width - across) / 2, width - across));
  const top = Math.max(0, Math.min(area.y + (area.height - down) / 2, height - down));
  const rendering = across < 100 ? "pixelated" : "auto";
  return `width: ${(100 * width) / across}%; height: ${(100 * height) / down}%;
    left: ${(-100 * left) / across}%; top: ${(-100 * top) / down}%; image-rendering: ${rendering}`;
}
