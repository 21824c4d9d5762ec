// Lists the mutated files, and shows one of them with its mutants under their lines.

import { box, count, element, embedded, fill, segments, span } from "framecheck/dom.js";
import { shell } from "framecheck/shell.js";

/** @import { Data, Mutant, Outcome } from "./types" */

/**
 * From the least noticed to the most.
 * @type {Outcome[]}
 */
const OUTCOMES = ["unseen", "tolerated", "caught", "invalid"];

/** @type {Data} */
const { run, sources } = embedded("data");
const byFile = Map.groupBy(run.mutants, (mutant) => mutant.file);
/** @param {string} file */
const mutantsOf = (file) => byFile.get(file) ?? [];
/** @param {Mutant} mutant */
const survives = ({ outcome }) => outcome === "unseen" || outcome === "tolerated";
/** @param {string} file */
const survivors = (file) => mutantsOf(file).filter(survives).length;
const files = [...byFile.keys()].sort((a, b) => survivors(b) - survivors(a));
/** @param {number} score */
const percent = (score) => `${(Math.floor(score * 10) / 10).toFixed(1)}%`;
/** @param {string} file */
const address = (file) => `#${encodeURIComponent(file)}`;
const chosen = () => files.find((file) => address(file) === location.hash) ?? files[0];

const list = element("nav", { className: "card", ariaLabel: "Files" });
const listing = box("card listing");
let shown = "survivors";

function summary() {
  const { totals, portable } = run;
  const heading =
    totals.score === null
      ? "No mutant to judge"
      : `${percent(totals.score)} of the mutants that compile were caught`;
  const facts = [
    `${count(run.mutants.length, "mutant")} on ${run.adapter}`,
    ...run.tolerances,
    ...(typeof portable?.score === "number" ? [`${percent(portable.score)} under portable`] : []),
  ];
  /** @type {[string, string][]} */
  const choices = [
    ["survivors", "Survivors"],
    ["all", "All mutants"],
  ];
  /** @param {string} value */
  const choose = (value) => {
    shown = value;
    show();
  };
  return box(
    "summary",
    element("h1", {}, heading),
    element("p", { className: "quiet" }, facts.join(" · ")),
    box(
      "totals",
      OUTCOMES.map((outcome) => span(`badge ${outcome}`, `${totals[outcome]} ${outcome}`)),
      box("end", segments("Mutants to list", choices, shown, choose)),
    ),
  );
}

/** @param {string} file */
function link(file) {
  const groups = Map.groupBy(mutantsOf(file), (mutant) => mutant.outcome);
  /** @param {Outcome} outcome */
  const share = (outcome) =>
    groups.has(outcome) &&
    element("span", { className: outcome, style: `flex: ${groups.get(outcome)?.length}` });
  return element(
    "a",
    { href: address(file), ariaCurrent: String(file === chosen()) },
    span("name", file.replace(/^shaders\//, "")),
    span("quiet figure", survivors(file) > 0 && String(survivors(file))),
    span("shares", OUTCOMES.slice(0, 3).map(share)),
  );
}

/** @param {Mutant} mutant */
function note(mutant) {
  const reason = [mutant.case, mutant.message?.split("\n")[0]].filter(Boolean).join(": ");
  return box(
    `mutant ${mutant.outcome}`,
    span("badge", mutant.outcome),
    !mutant.replacement && span("quiet", "drop"),
    element("code", {}, mutant.original),
    mutant.replacement && [span("quiet", "→"), element("code", {}, mutant.replacement)],
    span("quiet", `column ${mutant.column}`, reason && ` · ${reason}`),
  );
}

/**
 * The line's text, with the code of its survivors marked.
 * @param {string} text
 * @param {Mutant[]} mutants
 */
function code(text, mutants) {
  /** @type {(index: number) => (mutant: Mutant) => boolean} */
  const covers = (index) => (mutant) =>
    index >= mutant.column - 1 && index < mutant.column - 1 + [...mutant.original].length;
  const marked = mutants.filter(survives);
  const characters = [...text].map((character, index) =>
    marked.some(covers(index)) ? element("mark", {}, character) : character,
  );
  return element("code", {}, characters);
}

/**
 * @param {string} text
 * @param {number} number
 * @param {Mutant[]} mutants
 */
function line(text, number, mutants = []) {
  const worst = OUTCOMES.find((outcome) => mutants.some((mutant) => mutant.outcome === outcome));
  return box(
    `line ${worst ?? "plain"}`,
    span("number", String(number)),
    code(text, mutants),
    mutants.filter((mutant) => shown === "all" || survives(mutant)).map(note),
  );
}

function show() {
  const file = chosen();
  if (!file) return;
  const byLine = Map.groupBy(mutantsOf(file), (mutant) => mutant.line);
  const lines = sources[file].trimEnd().split("\n");
  fill(list, files.map(link));
  fill(
    listing,
    element("h2", {}, file),
    lines.map((text, index) => line(text, index + 1, byLine.get(index + 1))),
  );
}

/** @param {number} by */
function step(by) {
  const file = files[files.indexOf(chosen()) + by];
  if (file) location.hash = address(file);
}

document.body.append(
  shell(() => [
    { keys: ["j"], help: ["j k", "Next or previous file"], run: () => step(1) },
    { keys: ["k"], run: () => step(-1) },
  ]),
  element("main", {}, summary(), files.length > 0 && box("columns", list, listing)),
);
addEventListener("hashchange", show);
show();
