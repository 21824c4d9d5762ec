// Ticked cases, and the command that accepts exactly those.

import { box, button, count, element, span } from "framecheck/dom.js";
import { caseById, run, sceneOf, scenes } from "framecheck/run.js";

const globs = new Map(run.acceptable.map(([id, scene, name]) => [id, { scene, name }]));

/** @type {Set<string>} */
const ticked = new Set();

/** @type {WeakMap<Element, string[]>} */
const casesOfBox = new WeakMap();

/**
 * Ticks the cases, or unticks them if all are ticked.
 * @param {string[]} ids
 */
export function toggle(ids) {
  const acceptable = ids.filter((id) => globs.has(id));
  const wereTicked = acceptable.every((id) => ticked.has(id));
  for (const id of acceptable) ticked[wereTicked ? "delete" : "add"](id);
  refresh();
}

/**
 * A checkbox for those of the cases that can be accepted, if any can.
 * @param {string[]} ids
 * @param {string} ariaLabel
 */
export function tickBox(ids, ariaLabel) {
  const acceptable = ids.filter((id) => globs.has(id));
  if (acceptable.length === 0) return null;
  const onchange = () => toggle(acceptable);
  const input = element("input", { type: "checkbox", className: "tick", ariaLabel, onchange });
  casesOfBox.set(input, acceptable);
  showState(input);
  return input;
}

/** @param {HTMLInputElement} input */
function showState(input) {
  const ids = casesOfBox.get(input) ?? [];
  input.checked = ids.every((id) => ticked.has(id));
  input.indeterminate = !input.checked && ids.some((id) => ticked.has(id));
}

/** @param {string} word */
const quote = (word) => (/^[\w./:-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

/** One glob for each scene. A bare id would not do: as a substring it also selects longer ids. */
function filters() {
  const cases = [...caseById.values()].filter(({ id }) => ticked.has(id));
  return [...Map.groupBy(cases, sceneOf)].map(([scene, chosen]) => {
    const parts = chosen.flatMap(({ id }) => globs.get(id) ?? []);
    const names = `{${parts.map(({ name }) => name).join(",")}}`;
    const unsettled = scenes.get(scene)?.filter(({ status }) => status !== "pass");
    const isWhole = chosen.length > 1 && chosen.length === unsettled?.length;
    return scene === "" ? names : `${parts[0].scene}/${isWhole ? "*" : names}`;
  });
}

/** The page's own folder, unless `accept` looks there anyway or the frames are not in it. */
function ownFolder() {
  if (run.embedded || location.protocol !== "file:") return "";
  const path = decodeURIComponent(new URL(".", location.href).pathname);
  return path.endsWith("/target/framecheck/") ? "" : path.replace(/^\/(?=\w:)|(?<=.)\/$/g, "");
}

const from = element("input", {
  value: ownFolder(),
  placeholder: "the last run",
  oninput: refresh,
});
const number = span("number");
const command = element("code", { className: "command" });
const copyButton = button("Copy command", copy, { className: "primary" });

export const acceptBar = element(
  "footer",
  { className: "accept", hidden: true, ariaLabel: "Accept" },
  number,
  command,
  element("label", { title: "The folder or zip of a CI artifact" }, "from", from),
  box(
    "buttons",
    copyButton,
    button("Untick all", () => toggle([...ticked])),
  ),
);

function refresh() {
  for (const input of document.querySelectorAll("input.tick")) {
    showState(/** @type {HTMLInputElement} */ (input));
  }
  const source = from.value === "" ? [] : ["--from", from.value];
  const words = ["framecheck", "accept", "--run", run.run, ...source, ...filters()];
  command.textContent = words.map(quote).join(" ");
  number.textContent = `${count(ticked.size, "case")} ticked`;
  copyButton.textContent = "Copy command";
  acceptBar.hidden = ticked.size === 0;
}

export async function copy() {
  if (ticked.size === 0) return;
  try {
    await navigator.clipboard.writeText(command.textContent);
    copyButton.textContent = "Copied";
  } catch {
    // Pages served over plain HTTP have no clipboard.
    getSelection()?.selectAllChildren(command);
    copyButton.textContent = "Selected: copy it";
  }
}
