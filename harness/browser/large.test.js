import assert from "node:assert/strict";
import { test } from "node:test";
import { FAILURES, largeRun } from "./large.js";

for (const casesInAScene of [1, 40, FAILURES]) {
  test(`2,000 failures in scenes of ${casesInAScene} load only what is in view`, async (t) => {
    const page = await largeRun(casesInAScene).open(t, "large/report.html");
    await page.getByRole("heading", { name: "2,000 of 2,000 cases did not pass" }).waitFor();
    await page.locator("img[src]").first().waitFor();
    assert.ok((await page.locator("img[src]").count()) < FAILURES / 4);
    await page.getByLabel("Accept all that is shown").check();
    await page.getByText("2,000 cases ticked").waitFor();

    await page
      .getByRole("button", { name: /Show more/ })
      .last()
      .click();
    const links = await page
      .locator(".thumbnail a")
      .evaluateAll((links) => links.map((link) => link.hash));
    assert.equal(new Set(links).size, links.length);
    assert.ok(links.length >= 80);
  });
}
