import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { AWKWARD, repainted } from "./scene.js";

const { project, run } = repainted();
const failed = run.cases.filter(({ status }) => status === "fail");
const litLinks = (page) => page.locator(".matrix .thumbnail a");

test("one card states the cause, with the object's name as text", async (t) => {
  const page = await project.open(t);
  const heading = `${failed.length} of ${run.cases.length} cases did not pass`;
  assert.equal(await page.getByRole("heading", { level: 1 }).innerText(), heading);
  assert.equal(await page.locator(".cause .culprit").innerText(), AWKWARD);
  assert.equal(await page.locator(".cause [aria-current]").innerText(), "material");
  await page.waitForFunction(() => {
    const closeUps = [...document.querySelectorAll(".crop img")];
    return closeUps.length === 3 && closeUps.every((image) => image.naturalWidth === 100);
  });
});

test("the JUnit file is XML that keeps the name", async (t) => {
  const page = await project.open(t);
  const messages = await page.evaluate(
    (xml) =>
      [...new DOMParser().parseFromString(xml, "text/xml").querySelectorAll("failure")].map(
        (failure) => failure.getAttribute("message"),
      ),
    fs.readFileSync(project.path("target/framecheck/junit.xml"), "utf8"),
  );
  assert.equal(messages.length, failed.length);
  assert.ok(messages.every((message) => message.includes(AWKWARD)));
});

test("skies run across the grid and factors down", async (t) => {
  const page = await project.open(t);
  assert.deepEqual(await page.locator(".matrix .head span").allInnerTexts(), [
    "sky",
    "1",
    "7",
    "16",
  ]);
  const place = (id) => page.locator(`.matrix a[href="#case=wall/${id}"]`).boundingBox();
  const [first, across, down] = await Promise.all(
    ["sky01-ssaa1", "sky16-ssaa1", "sky01-ssaa2"].map(place),
  );
  assert.ok(across.y === first.y && across.x > first.x);
  assert.ok(down.x === first.x && down.y > first.y);

  await page.getByRole("button", { name: "Heat map" }).click();
  await page.locator('.matrix img[src$="sky01-ssaa1.heat.png"]').waitFor();
});

test("search and the totals narrow the cases", async (t) => {
  const page = await project.open(t);
  assert.equal(await litLinks(page).count(), 9);
  await page.keyboard.press("/");
  await page.keyboard.type("sky07 MATERIAL");
  assert.equal(await litLinks(page).count(), 3);
  await page.keyboard.type(" nonesuch");
  await page.getByText("No case matches.").waitFor();
  await page.getByRole("button", { name: "Clear the filter" }).click();
  await page.locator(".total.passed").click();
  assert.equal(await page.locator(".cause, .thumbnail").count(), 0);
  assert.equal(await page.locator(".chip").count(), run.cases.length - failed.length);
});

test("the keyboard opens a case, steps on and comes back", async (t) => {
  const page = await project.open(t);
  const title = page.locator(".case h1");
  const [, second] = await litLinks(page).evaluateAll((links) => links.map((link) => link.hash));
  for (const key of ["j", "j", "Enter"]) await page.keyboard.press(key);
  await title.waitFor();
  assert.equal(`#case=${await title.innerText()}`, second);
  await page.keyboard.press("j");
  const next = await title.innerText();
  assert.notEqual(`#case=${next}`, second);
  await page.keyboard.press("Escape");
  await page.locator(`a[href="#case=${next}"]:focus`).waitFor();
  await page.keyboard.press("?");
  await page.getByRole("dialog").getByText("Copy the accept command").waitFor();
});

test("the theme follows the system until it is switched", async (t) => {
  const page = await project.open(t, undefined, { colorScheme: "dark" });
  const isDark = () =>
    page.evaluate(() => getComputedStyle(document.body).backgroundColor.match(/\d+/)[0] < 128);
  assert.equal(await isDark(), true);
  await page.keyboard.press("t");
  assert.equal(await isDark(), false);
  await page.reload();
  assert.equal(await isDark(), false);
});

test("a narrow window needs no sideways scrolling", async (t) => {
  const page = await project.open(t, undefined, { viewport: { width: 380, height: 700 } });
  assert.equal(await page.locator(".overview").evaluate((main) => main.scrollWidth), 380);
});
