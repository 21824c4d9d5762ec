// The run that the page shows, indexed.

import { embedded } from "framecheck/dom.js";

/** @type {Page} */
export const run = embedded("data");

export const caseById = new Map(run.cases.map((result) => [result.id, result]));

const groupById = new Map(run.groups.flatMap((group) => group.cases.map((id) => [id, group])));

/** @param {Case} result */
export const groupOf = (result) => groupById.get(result.id);

/** @param {Case} result */
export const outcomeOf = (result) => groupOf(result)?.outcome ?? "passed";

/** @type {Record<Outcome, string>} */
export const OUTCOMES = {
  error: "not checked",
  failed: "failed",
  new: "new",
  skipped: "skipped",
  expected: "failed as expected",
  allowed: "skipped as allowed",
  written: "written",
  passed: "passed",
};

/** @param {Case} result */
export const sceneOf = ({ id }) => id.slice(0, Math.max(0, id.indexOf("/")));

/** @param {Case} result */
export const nameOf = ({ id }) => id.slice(id.indexOf("/") + 1);

/** @param {Cause} cause */
export const culprit = ({ object, part, instance }) =>
  object === null
    ? null
    : `${object}${part === null ? "" : `/${part}`}${instance === null ? "" : `[${instance}]`}`;

/** @param {Case} result */
export const channelsOf = ({ view }) =>
  view !== null && Object.hasOwn(run.channels, view) ? run.channels[view] : [];

/** @param {string} id */
export const linkTo = (id) => `#case=${encodeURIComponent(id).replaceAll("%2F", "/")}`;

export const scenes = Map.groupBy(run.cases, sceneOf);
