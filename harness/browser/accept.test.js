import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { repainted } from "./scene.js";
import { Project } from "./support.js";

/** Copies the command and runs it in a shell. Gives the ids whose goldens it wrote. */
async function accept(project, page) {
  await page.getByRole("button", { name: "Copy command" }).click();
  await page.getByRole("button", { name: "Copied" }).waitFor();
  const command = await page.evaluate(() => navigator.clipboard.readText());
  const { cases } = JSON.parse(project.shell(`${command} --json`));
  return cases
    .filter(({ written }) => written)
    .map(({ id }) => id)
    .sort();
}

const tick = (page, id) =>
  page.getByRole("checkbox", { name: `Accept ${id}`, exact: true }).check();

test("the command accepts the ticked cases alone, and then a whole cause", async (t) => {
  const { project } = repainted();
  const page = await project.open(t);
  // Each is also the start of the id of a failing case with MSAA.
  const ids = ["wall/sky01-ssaa1", "wall/sky16-ssaa1"];
  for (const id of ids) await tick(page, id);
  assert.equal(await page.locator(".cause .tick").evaluate((box) => box.indeterminate), true);
  assert.deepEqual(await accept(project, page), ids);

  await page.locator(".cause .tick").check();
  await accept(project, page);
  project.shell("framecheck test");
  await page.getByRole("button", { name: "Untick all" }).click();
  await page.locator(".accept").waitFor({ state: "hidden" });
});

test("a moved artifact is accepted from where it lies, whatever the names", async (t) => {
  const project = new Project();
  const name = "-it's {a,b} [$(x)] 50% #é";
  project.write(
    `scenes/${name}.toml`,
    "size = [32, 32]\nchannels = []\nmatrix.sky = [1, 2]\n[[objects]]\nshape = 'box'",
  );
  project.shell("framecheck test", 1);
  fs.renameSync(project.path("target/framecheck"), project.path("ci's $output"));

  const id = `${name}/sky02-ssaa2`;
  const page = await project.open(t, "ci's $output/report.html");
  await page.getByRole("link", { name: `${id}: new` }).click();
  await page.getByRole("img", { name: "Golden: none" }).waitFor();
  await page.getByRole("img", { name: "Actual", exact: true }).hover();
  await page.locator(".probe .swatch").waitFor();
  await page.keyboard.press("x");
  assert.deepEqual(await accept(project, page), [id]);
});
