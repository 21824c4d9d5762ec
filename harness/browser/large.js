// A report with 2,000 failing cases, made by repeating a real run under other scene names.

import fs from "node:fs";
import { repainted } from "./scene.js";

export const FAILURES = 2000;

/** @param {number} casesInAScene How many skies, times two factors. */
export function largeRun(casesInAScene) {
  const { project, run } = repainted();
  const model = run.cases.find(({ id }) => id === "wall/sky01-ssaa1");
  const folder = project.path("target/framecheck");
  const cases = Array.from({ length: FAILURES }, (_, index) => {
    const axes = { sky: String(1 + ((index % casesInAScene) >> 1)), ssaa: String(1 + (index % 2)) };
    const id = `scene${Math.floor(index / casesInAScene)}/sky${axes.sky}-ssaa${axes.ssaa}`;
    const actual = `failures/${index}.png`;
    fs.copyFileSync(`${folder}/${model.artifacts.actual}`, `${folder}/${actual}`);
    return { ...model, id, axes, artifacts: { ...model.artifacts, actual } };
  });
  project.write("target/framecheck/results.json", JSON.stringify({ ...run, cases }));
  project.shell("framecheck merge target/framecheck --out large --single-file one.html", 1);
  return project;
}
