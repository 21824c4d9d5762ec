// How long a report with 2,000 failing cases takes to show its overview.

import { test } from "node:test";
import { FAILURES, largeRun } from "./large.js";

const REPEATS = 5;

for (const casesInAScene of [1, 40, FAILURES]) {
  const project = largeRun(casesInAScene);
  for (const file of ["large/report.html", "one.html"]) {
    test(`${file}, in scenes of ${casesInAScene}`, async (t) => {
      const times = [];
      while (times.length < REPEATS) {
        const page = await project.open(t, file);
        // The page paints nothing until its script has built the overview.
        const paint = await page.waitForFunction(
          () => performance.getEntriesByName("first-contentful-paint")[0]?.startTime,
        );
        times.push(Math.round(await paint.jsonValue()));
        await page.close();
      }
      t.diagnostic(`${times.sort((a, b) => a - b).join(", ")} ms`);
    });
  }
}
