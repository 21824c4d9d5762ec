// Which cases the reader wants to see.

import { culprit, groupOf, outcomeOf } from "framecheck/run.js";

/** @type {{ text: string, outcome: Outcome | null, group: Group | null }} */
export const filter = { text: "", outcome: null, group: null };

export const isFiltering = () => Boolean(filter.text.trim() || filter.outcome || filter.group);

/** @param {Case} result */
function searchable({ id, message, causes }) {
  const blamed = causes.map((cause) => `${culprit(cause) ?? ""} ${cause.stage}`);
  return [id, causes.length === 0 ? message : "", ...blamed].join(" ").toLowerCase();
}

/** @param {Case} result */
export function matches(result) {
  if (filter.outcome && outcomeOf(result) !== filter.outcome) return false;
  if (filter.group && groupOf(result) !== filter.group) return false;
  if (filter.text === "") return true;
  const text = searchable(result);
  return filter.text
    .toLowerCase()
    .split(/\s+/)
    .every((word) => text.includes(word));
}
