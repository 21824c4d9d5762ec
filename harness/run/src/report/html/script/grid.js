// A scene's cases as thumbnails, laid out by the axes of its matrix.

import { tickBox } from "framecheck/accept.js";
import { box, element, paged, span } from "framecheck/dom.js";
import { picture } from "framecheck/files.js";
import { matches } from "framecheck/filter.js";
import { OUTCOMES, linkTo, nameOf, outcomeOf } from "framecheck/run.js";

/** The value of an axis that a case lacks, as one without MSAA does. */
const OFF = "off";
const MOST_COLUMNS = 32;
const ROWS_AT_ONCE = 30;
const TILES_AT_ONCE = 240;

/** @type {Record<Outcome, string>} */
const MARKS = {
  error: "!",
  failed: "✕",
  new: "+",
  skipped: "–",
  expected: "✕",
  allowed: "–",
  written: "✓",
  passed: "✓",
};

const natural = new Intl.Collator("en", { numeric: true }).compare;

/**
 * @param {Case[]} cases All of a scene's.
 * @param {Layer} layer What the thumbnails show.
 */
export function sceneGrid(cases, layer) {
  const lit = cases.filter(({ axes }) => !("channel" in axes));
  const table = matrix(lit, layer);
  const loose = (table ? cases.filter(({ axes }) => "channel" in axes) : cases).filter(matches);
  const hasPicture = (/** @type {Case} */ result) => Boolean(result.artifacts?.actual);
  const tile = (/** @type {Case} */ result) =>
    element("figure", {}, thumbnail(result, layer), element("figcaption", {}, nameOf(result)));
  const chip = (/** @type {Case} */ result) => {
    const outcome = outcomeOf(result);
    const properties = {
      className: `chip ${outcome}`,
      href: linkTo(result.id),
      title: OUTCOMES[outcome],
    };
    return element("a", properties, span("mark", MARKS[outcome]), nameOf(result));
  };
  return [
    table,
    box("tiles", paged(loose.filter(hasPicture), TILES_AT_ONCE, tile)),
    box(
      "chips",
      paged(
        loose.filter((result) => !hasPicture(result)),
        TILES_AT_ONCE,
        chip,
      ),
    ),
  ];
}

/**
 * The axis with the most values runs across, and each mix of the others is a row.
 * Cases that make no such table get none.
 * @param {Case[]} cases
 * @param {Layer} layer
 */
function matrix(cases, layer) {
  const axes = [...new Set(cases.flatMap(({ axes }) => Object.keys(axes)))]
    .map((name) => ({ name, values: [...new Set(cases.map(({ axes }) => axes[name] ?? OFF))] }))
    .filter(({ values }) => values.length > 1)
    .sort((a, b) => b.values.length - a.values.length);
  const across = axes.find(({ values }) => values.length <= MOST_COLUMNS);
  if (!across) return null;
  const down = axes.filter((axis) => axis !== across);
  const rowName = (/** @type {Case} */ { axes }) =>
    down.flatMap(({ name }) => (name in axes ? `${name} ${axes[name]}` : [])).join(", ");
  const rows = [...Map.groupBy(cases, rowName)]
    .map(([name, row]) => ({
      name,
      row,
      cells: new Map(row.map((result) => [result.axes[across.name] ?? OFF, result])),
    }))
    .sort((a, b) => natural(a.name, b.name));
  if (rows.some(({ row, cells }) => cells.size < row.length)) return null;

  const columns = across.values.sort(natural);
  const head = box(
    "row head",
    span("label", across.name),
    columns.map((value) => span("", value)),
  );
  const body = paged(
    rows.filter(({ row }) => row.some(matches)),
    ROWS_AT_ONCE,
    ({ name, cells }) => {
      const results = columns.map((value) => cells.get(value));
      const thumbnails = results.map((result) =>
        result && matches(result) ? thumbnail(result, layer) : box("vacant"),
      );
      return box("row", span("label", name), thumbnails);
    },
  );
  if (body.length === 0) return null;
  const [width, height] = cases.find(({ artifacts }) => artifacts?.actual)?.artifacts?.size ?? [
    16, 9,
  ];
  const style = `--columns: ${columns.length}; --aspect: ${Math.min(2.5, Math.max(1, width / height))}`;
  return element("div", { className: "matrix", style }, head, body);
}

/**
 * @param {Case} result
 * @param {Layer} layer
 */
function thumbnail(result, layer) {
  const { id, artifacts } = result;
  const outcome = outcomeOf(result);
  const path = artifacts?.[layer] ?? artifacts?.actual;
  const title = `${id}: ${OUTCOMES[outcome]}`;
  const link = element(
    "a",
    { href: linkTo(id), title, ariaLabel: title },
    path ? picture(path) : MARKS[outcome],
  );
  return box(`thumbnail ${outcome}`, link, tickBox([id], `Accept ${id}`));
}
