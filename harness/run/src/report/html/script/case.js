// One case: its pictures, its channels and its diagnosis. The address holds what is on show.

/** @import { Mode } from "framecheck/viewer.js" */

import { tickBox, toggle } from "framecheck/accept.js";
import { diagnosis, measurements, panel } from "framecheck/details.js";
import { box, button, element, fill, segments, span } from "framecheck/dom.js";
import { matches } from "framecheck/filter.js";
import { badge } from "framecheck/parts.js";
import { Probe } from "framecheck/probe.js";
import { caseById, channelsOf, linkTo, outcomeOf, run, sceneOf, scenes } from "framecheck/run.js";
import { Viewer } from "framecheck/viewer.js";

/** @type {[Mode, string][]} */
const MODES = [
  ["side", "Side by side"],
  ["slider", "Slider"],
  ["flip", "Flip"],
  ["heat", "Heat map"],
];

/** @type {Record<string, Point>} */
const ARROWS = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};

/** @typedef {{ result: Case, channel: string | null, mode: Mode }} Place */

/** @type {Place} */
let place;
let regionIndex = -1;

const probe = new Probe();
const viewer = new Viewer(showReadings);
const zoomLevel = button("", () => move(() => viewer.camera.fit()), {
  className: "zoom",
  title: "Fit the frame",
});
const outlines = button("Outlines", toggleOutlines, { ariaPressed: "true" });
const probeHint = element("p", { className: "quiet" });
const legend = element("div", { className: "legend", ariaLabel: "Legend" });
const title = box("title");
const tools = box("tools");
const stage = box("stage");
const aside = element("aside");

export const caseView = element("main", { className: "case" }, title, stage, aside);

/**
 * @param {Case} result
 * @param {URLSearchParams} address
 */
export async function showCase(result, address) {
  const channel =
    channelsOf(result).find(({ name }) => name === address.get("channel"))?.name ?? null;
  const mode = MODES.find(([mode]) => mode === address.get("mode"))?.[0] ?? "side";
  const isAnother = place?.result !== result || !title.hasChildNodes();
  place = { result, channel, mode };
  const hasPictures = Boolean(result.artifacts?.actual ?? result.artifacts?.golden);
  if (isAnother) {
    regionIndex = -1;
    showTitle();
    const readings = hasPictures && panel("Pixel probe", probe.element, probeHint);
    fill(aside, diagnosis(result), readings, measurements(result, showRegion));
  }
  if (!hasPictures) {
    viewer.stop();
    fill(
      stage,
      box("empty", "Pictures are kept only for a frame that differs from its golden or has none."),
    );
    return;
  }
  if (!viewer.element.isConnected) fill(stage, tools, viewer.element, legend);
  showTools();
  const twin = twinOf(place);
  const pictures = channelsOf(result).find(({ name }) => name === channel) ?? result.artifacts;
  const shown = { ...pictures, heat_map: twin?.artifacts?.heat_map };
  await Promise.all([
    viewer.show(shown, twin?.regions ?? result.regions ?? [], mode),
    probe.load(result),
  ]);
  fill(legend, probe.legend(place.channel ?? place.result.axes.channel ?? null));
  showReadings();
}

export function hideCase() {
  viewer.stop();
  title.replaceChildren();
}

/**
 * The case that judged what is on show: a channel is a case of its own.
 * @param {Place} place
 */
function twinOf({ result, channel }) {
  if (channel === null) return result;
  return scenes
    .get(sceneOf(result))
    ?.find(({ view, axes }) => view === result.view && axes.channel === channel);
}

/** The cases to step through, by cause. */
function sequence() {
  const troubled = run.groups.flatMap(({ cases }) => cases.flatMap((id) => caseById.get(id) ?? []));
  const lists = [troubled.filter(matches), troubled];
  return lists.find((list) => list.includes(place.result)) ?? run.cases;
}

/** @param {Partial<Place>} change */
function go(change) {
  const { result, channel, mode } = { ...place, ...change };
  const options = `${channel === null ? "" : `&channel=${encodeURIComponent(channel)}`}${mode === "side" ? "" : `&mode=${mode}`}`;
  // Back then leads to the overview, and not through every case that was seen.
  history.replaceState(null, "", linkTo(result.id) + options);
  const label = (/** @type {Element | null} */ control) =>
    control?.ariaLabel ?? control?.textContent;
  const focused = label(caseView.querySelector("button:focus-visible"));
  dispatchEvent(new HashChangeEvent("hashchange"));
  // The buttons have been made anew, and the keyboard keeps its place among them.
  [...caseView.querySelectorAll("button")].find((control) => label(control) === focused)?.focus();
}

/**
 * @template Item
 * @param {Item[]} items
 * @param {Item} current
 * @param {number} step
 */
const neighbour = (items, current, step) =>
  items[(items.indexOf(current) + step + items.length) % items.length];

/** @param {number} step */
const stepCase = (step) => go({ result: neighbour(sequence(), place.result, step) });

/** @param {number} step */
function stepChannel(step) {
  const names = [null, ...channelsOf(place.result).map(({ name }) => name)];
  go({ channel: neighbour(names, place.channel, step) });
}

function showTitle() {
  const { result } = place;
  const cases = sequence();
  const tick = tickBox([result.id], `Accept ${result.id}`);
  fill(
    title,
    element("a", { className: "back", href: "#" }, "← Overview"),
    element("h1", {}, result.id),
    badge(outcomeOf(result)),
    box(
      "end",
      tick && element("label", {}, tick, "Accept"),
      button("‹", () => stepCase(-1), { className: "icon", ariaLabel: "Previous case" }),
      span("quiet figure", `${cases.indexOf(result) + 1} of ${cases.length}`),
      button("›", () => stepCase(1), { className: "icon", ariaLabel: "Next case" }),
    ),
  );
}

function showTools() {
  const tab = (/** @type {string | null} */ channel, changed = false) =>
    button(channel ?? "Frame", () => go({ channel }), {
      role: "tab",
      className: changed ? "changed" : "",
      title: changed ? "Changed" : "",
      ariaSelected: String(channel === place.channel),
    });
  const tabs = channelsOf(place.result).map(({ name, changed }) => tab(name, changed));
  const zoom = (
    /** @type {string} */ sign,
    /** @type {string} */ ariaLabel,
    /** @type {number} */ factor,
  ) => button(sign, () => zoomBy(factor), { ariaLabel });
  fill(
    tools,
    tabs.length > 0 && element("div", { className: "tabs", role: "tablist" }, tab(null), tabs),
    box(
      "bar",
      segments("Comparison", MODES, place.mode, (mode) => go({ mode })),
      box(
        "end",
        box("segments", outlines),
        box("segments", zoom("−", "Zoom out", 0.5), zoomLevel, zoom("+", "Zoom in", 2)),
      ),
    ),
  );
}

function showReadings() {
  probe.show(viewer.cursor);
  probeHint.textContent = viewer.isPinned
    ? "Pinned. Click the frame to let go."
    : "Point at the frame. Click to pin a pixel.";
  zoomLevel.textContent = `${Math.round(100 * viewer.camera.view.scale)}%`;
}

/** @param {() => void} change */
function move(change) {
  change();
  viewer.draw();
}

/** @param {number} factor */
function zoomBy(factor) {
  const { cursor, isPinned, camera } = viewer;
  move(() =>
    camera.zoom(
      factor,
      cursor && isPinned ? { x: cursor.x + 0.5, y: cursor.y + 0.5 } : camera.view,
    ),
  );
}

function toggleOutlines() {
  move(() => (viewer.isOutlining = !viewer.isOutlining));
  outlines.ariaPressed = String(viewer.isOutlining);
}

/** @param {number} index */
function showRegion(index) {
  const regions = place.result.regions ?? [];
  if (regions.length === 0) return;
  regionIndex = index % regions.length;
  move(() => viewer.camera.frame(regions[regionIndex]));
}

function flipByHand() {
  viewer.stop();
  if (place.mode === "flip") viewer.flip();
  else go({ mode: "flip" });
}

/** @type {Shortcut[]} */
export const caseShortcuts = [
  { keys: ["j"], help: ["j k", "Next and previous case"], run: () => stepCase(1) },
  { keys: ["k"], run: () => stepCase(-1) },
  { keys: ["]"], help: ["] [", "Next and previous channel"], run: () => stepChannel(1) },
  { keys: ["["], run: () => stepChannel(-1) },
  {
    keys: ["1", "2", "3", "4"],
    help: ["1 2 3 4", "Side by side, slider, flip, heat map"],
    run: ({ key }) => go({ mode: MODES[Number(key) - 1][0] }),
  },
  { keys: [" "], help: ["Space", "Flip by hand"], run: flipByHand },
  { keys: ["+", "="], help: ["+ - 0", "Zoom in, zoom out, fit"], run: () => zoomBy(2) },
  { keys: ["-"], run: () => zoomBy(0.5) },
  { keys: ["0"], run: () => move(() => viewer.camera.fit()) },
  {
    keys: ["r"],
    help: ["r", "Zoom to the next changed region"],
    run: () => showRegion(regionIndex + 1),
  },
  { keys: ["o"], help: ["o", "Outlines on or off"], run: toggleOutlines },
  {
    keys: Object.keys(ARROWS),
    help: ["← ↑ ↓ →", "Move the probe by a pixel; with Shift, by ten"],
    run: ({ key, shiftKey }) => {
      const distance = shiftKey ? 10 : 1;
      viewer.nudge({ x: distance * ARROWS[key].x, y: distance * ARROWS[key].y });
    },
  },
  { keys: ["x"], help: ["x", "Tick the case"], run: () => toggle([place.result.id]) },
  { keys: ["Escape"], help: ["Esc", "Back to the overview"], run: () => location.assign("#") },
];
