// The whole run: its totals, its causes, and a grid for each scene.

import { tickBox, toggle } from "framecheck/accept.js";
import { causeCard } from "framecheck/causes.js";
import { box, button, count, element, fill, paged, segments, span } from "framecheck/dom.js";
import { filter, isFiltering, matches } from "framecheck/filter.js";
import { sceneGrid } from "framecheck/grid.js";
import { LAYERS, badge, facts, message, timingBars } from "framecheck/parts.js";
import { OUTCOMES, caseById, linkTo, outcomeOf, run, scenes } from "framecheck/run.js";

const CAUSES_AT_ONCE = 8;
const SCENES_AT_ONCE = 40;
const ORPHANS_AT_ONCE = 60;

/** @type {Layer} */
let layer = "actual";

const search = element("input", {
  type: "search",
  placeholder: "Search cases, objects and stages",
  ariaLabel: "Search",
  oninput: () => narrow({ text: search.value }),
  onkeydown: ({ key }) => {
    if (key === "Enter" || (key === "Escape" && search.value === "")) search.blur();
  },
});

/** @param {Case[]} cases */
function byOutcome(cases) {
  const groups = Map.groupBy(cases, outcomeOf);
  const outcomes = /** @type {Outcome[]} */ (Object.keys(OUTCOMES));
  return outcomes.flatMap((outcome) => {
    const number = groups.get(outcome)?.length;
    return number ? [{ outcome, number }] : [];
  });
}

const totals = byOutcome(run.cases);

const outcomeButtons = totals.map(({ outcome, number }) => {
  const label = span("", element("b", {}, number.toLocaleString("en")), ` ${OUTCOMES[outcome]}`);
  const choose = () => narrow({ outcome: filter.outcome === outcome ? null : outcome });
  return button(label, choose, { className: `total ${outcome}`, value: outcome });
});

const causeList = element("section", { ariaLabel: "Causes" });
const sceneList = element("section", { ariaLabel: "Scenes" });

/**
 * @param {string} title
 * @param {...(Node | false)} beside
 */
const heading = (title, ...beside) => box("heading", element("h2", {}, title), beside);

export const overview = element(
  "main",
  { className: "overview" },
  summary(),
  box("controls", outcomeButtons, search),
  run.errors.map((error) =>
    element("article", { className: "card problem error" }, message(error)),
  ),
  causeList,
  sceneList,
  run.timings.length > 0 &&
    element(
      "section",
      {},
      heading("GPU time", span("quiet", "the mean for a case")),
      box("card", timingBars(run.timings)),
    ),
  run.orphans.length > 0 && orphans(),
);

function summary() {
  const part = (/** @type {(typeof totals)[number]} */ { outcome, number }) =>
    element("span", { className: outcome, style: `flex-grow: ${number}` });
  return box(
    "summary",
    element("h1", {}, verdict()),
    facts([
      ["Adapter", run.adapter],
      ["Tolerance", run.tolerances.join("\n")],
      ["Shard", run.shard && `${run.shard.index} of ${run.shard.count}`],
      ["Time", run.seconds > 0 && `${run.seconds.toFixed(1)} s`],
    ]),
    box("proportions", totals.map(part)),
  );
}

function verdict() {
  const failing = totals.filter(({ outcome }) =>
    ["error", "failed", "new", "skipped"].includes(outcome),
  );
  const number = failing.reduce((sum, { number }) => sum + number, 0);
  const cases = count(run.cases.length, "case");
  if (number > 0) return `${number.toLocaleString("en")} of ${cases} did not pass`;
  return run.errors.length > 0 ? "The check could not be completed" : `No failure in ${cases}`;
}

function orphans() {
  const hint = span(
    "quiet",
    "No case claims these. ",
    element("code", {}, "framecheck prune"),
    " removes them.",
  );
  const names = paged(run.orphans, ORPHANS_AT_ONCE, (name) => span("chip", name));
  return element("section", {}, heading("Orphaned goldens", hint), box("card chips", names));
}

/** @param {Partial<typeof filter>} change */
export function narrow(change) {
  Object.assign(filter, change);
  search.value = filter.text;
  for (const each of outcomeButtons) each.ariaPressed = String(each.value === filter.outcome);
  showCauses();
  showScenes();
}

const clearFilter = () => narrow({ text: "", outcome: null, group: null });

function showCauses() {
  const groups = run.groups
    .map((group) => ({
      group,
      cases: group.cases.flatMap((id) => caseById.get(id) ?? []).filter(matches),
    }))
    .filter(({ cases }) => cases.length > 0);
  const ids = groups.flatMap(({ cases }) => cases.map(({ id }) => id));
  const tickAll = tickBox(ids, "Accept all that is shown");
  const cards = paged(groups, CAUSES_AT_ONCE, ({ group, cases }) =>
    causeCard(group, cases, () => narrow({ group: filter.group === group ? null : group })),
  );
  const all = tickAll !== null && element("label", { className: "end" }, tickAll, "Tick all");
  fill(
    causeList,
    groups.length > 0 && [heading("Causes", span("quiet", String(groups.length)), all), ...cards],
  );
}

/** The scenes that the filter lets through, those with something to see first. */
function visibleScenes() {
  const all = [...scenes].map(([name, cases]) => {
    const shown = cases.filter(matches);
    return { name, cases, shown, isClean: shown.every((result) => outcomeOf(result) === "passed") };
  });
  return all
    .filter(({ shown }) => shown.length > 0)
    .sort((a, b) => Number(a.isClean) - Number(b.isClean));
}

function showScenes() {
  const cards = paged(visibleScenes(), SCENES_AT_ONCE, ({ name, cases, shown, isClean }) => {
    const counts = byOutcome(shown).map(({ outcome, number }) =>
      fill(badge(outcome), `${number} ${OUTCOMES[outcome]}`),
    );
    const title = element("summary", {}, element("h3", {}, name || "files"), counts);
    const card = element(
      "details",
      { className: "card scene", open: !isClean || isFiltering() },
      title,
    );
    const build = () => {
      if (card.open && card.children.length === 1)
        card.append(box("grids", sceneGrid(cases, layer)));
    };
    card.ontoggle = build;
    build();
    return card;
  });
  const layers = /** @type {[Layer, string][]} */ (Object.entries(LAYERS));
  const chooser = segments("Thumbnails", layers, layer, (chosen) => {
    layer = chosen;
    showScenes();
  });
  const clear = isFiltering() && button("Clear the filter", clearFilter, { className: "link" });
  const nothing =
    cards.length === 0 && element("p", { className: "card quiet" }, "No case matches.");
  fill(sceneList, heading("Scenes", clear, box("end", chooser)), cards, nothing);
}

const links = () =>
  /** @type {HTMLAnchorElement[]} */ ([
    ...sceneList.querySelectorAll(":is(.thumbnail:not(.passed) a, .chip:not(.passed))"),
  ]);

/** @param {number} step */
function moveFocus(step) {
  const all = links();
  const index = all.findIndex(
    (link) => link.parentElement?.matches(".thumbnail:focus-within") || link.matches(":focus"),
  );
  all.at(index < 0 && step < 0 ? -1 : (index + step) % all.length)?.focus();
}

/** @param {string} id */
export function focusCase(id) {
  links()
    .find((link) => link.getAttribute("href") === linkTo(id))
    ?.focus();
}

function tickFocused() {
  const href = document.activeElement?.getAttribute("href");
  toggle(run.cases.map(({ id }) => id).filter((id) => linkTo(id) === href));
}

/** @type {Shortcut[]} */
export const overviewShortcuts = [
  { keys: ["/"], help: ["/", "Search"], run: () => search.focus() },
  {
    keys: ["j"],
    help: ["j k", "Next and previous failure; Enter opens it"],
    run: () => moveFocus(1),
  },
  { keys: ["k"], run: () => moveFocus(-1) },
  { keys: ["x"], help: ["x", "Tick the case"], run: tickFocused },
  { keys: ["Escape"], help: ["Esc", "Clear the filter"], run: clearFilter },
];
