import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { AWKWARD, repainted } from "./scene.js";
import { pixelsOf } from "./support.js";

const { project } = repainted();
const hash = "#case=wall/sky01-ssaa1";
const ON_THE_BOX = { x: 30, y: 25 };

/** Where a pixel's middle is in a pane that fits the whole frame. */
async function inPane(page, { x, y }) {
  const { width, height } = await page.locator("canvas").first().boundingBox();
  const scale = Math.min((width - 32) / 100, (height - 32) / 60);
  return { x: width / 2 + (x + 0.5 - 50) * scale, y: height / 2 + (y + 0.5 - 30) * scale };
}

async function colourOnScreen(page, pane, pixel) {
  const { x, y } = await inPane(page, pixel);
  return (await pixelsOf(page, await page.locator("canvas").nth(pane).screenshot()))(x, y);
}

async function colourInFile(page, role, { x, y }) {
  const path = project.path(`target/framecheck/failures/wall/sky01-ssaa1.${role}.png`);
  return (await pixelsOf(page, fs.readFileSync(path)))(x, y);
}

async function probe(page) {
  await page.locator(".probe .swatch").first().waitFor();
  const rows = await page
    .locator(".probe tr")
    .evaluateAll((rows) => rows.map((row) => [...row.cells].map((cell) => cell.textContent)));
  return Object.fromEntries(rows.map(([name, ...values]) => [name, values]));
}

const position = (page) => page.locator(".probe th").first().innerText();

// The single file lies where no image is beside it.
project.shell("framecheck test --out scratch --single-file sent/one.html; rm -r scratch");

for (const file of ["target/framecheck/report.html", "sent/one.html"]) {
  test(`the probe decodes every channel in ${file}`, async (t) => {
    const page = await project.open(t, file, { hash });
    await page
      .locator("canvas")
      .last()
      .hover({ position: await inPane(page, ON_THE_BOX) });
    const { colour, uv, shadow, ...values } = await probe(page);
    const both = (value) => [value, value];
    assert.deepEqual(values, {
      "30, 25": ["Golden", "Actual"],
      object: both(AWKWARD),
      material: both("paint"),
      normal: both("0.00 0.00 1.00"),
      mip: both("–"),
      depth: both("5.000"),
      albedo: ["1.00 0.00 0.00", "0.00 0.00 1.00"],
      texture: both("–"),
      roughness: ["0.40", "0.80"],
      metallic: both("0.00"),
    });
    assert.deepEqual(uv, both("0.525 0.275"));
    assert.equal(shadow[0], shadow[1]);
    assert.equal(colour[0], (await colourInFile(page, "golden", ON_THE_BOX)).join(" "));
    assert.equal(colour[1], (await colourInFile(page, "actual", ON_THE_BOX)).join(" "));
    assert.deepEqual(await page.locator(".probe .changed th").allInnerTexts(), [
      "colour",
      "albedo",
      "roughness",
    ]);
  });
}

test("each mode shows the right image", async (t) => {
  const page = await project.open(t, undefined, { hash, reducedMotion: "reduce" });
  const shows = async (pane, role) =>
    assert.deepEqual(
      await colourOnScreen(page, pane, ON_THE_BOX),
      await colourInFile(page, role, ON_THE_BOX),
    );
  await shows(0, "golden");
  await shows(1, "actual");

  await page.getByRole("button", { name: "Slider" }).click();
  await page.getByRole("slider").hover();
  await shows(0, "golden");
  await page.mouse.down();
  await page.mouse.move(30, 500);
  await page.mouse.up();
  await shows(0, "actual");

  await page.keyboard.press("3");
  await page.getByRole("slider").waitFor({ state: "detached" });
  await shows(0, "golden");
  await page.keyboard.press(" ");
  await shows(0, "actual");

  await page.keyboard.press("4");
  await page.getByRole("img", { name: "Heat map" }).waitFor();
  await shows(1, "heat");
});

test("a tab chosen by keyboard keeps the focus", async (t) => {
  const page = await project.open(t, undefined, { hash });
  await page.getByRole("tab", { name: "Frame" }).focus();
  for (const key of ["Tab", "Enter", "Tab", "Enter"]) await page.keyboard.press(key);
  assert.equal(await page.getByRole("tab", { selected: true }).innerText(), "normal");
});

test("flip alternates by itself", async (t) => {
  const page = await project.open(t, undefined, { hash: `${hash}&mode=flip` });
  for (const name of ["Golden", "Actual", "Golden"])
    await page.getByRole("img", { name }).waitFor();
});

test("the panes pan and zoom together, down to single pixels", async (t) => {
  const page = await project.open(t, undefined, { hash });
  const [left, right] = [0, 1].map((index) => page.locator("canvas").nth(index));
  const spot = await inPane(page, { x: 70, y: 30 });
  await left.hover({ position: spot });
  await page.mouse.wheel(0, -3000);
  await page.getByRole("button", { name: "9600%" }).waitFor();
  await right.hover({ position: spot });
  assert.equal(await position(page), "70, 30");

  const corner = await right.boundingBox();
  await page.mouse.down();
  await page.mouse.move(corner.x + spot.x - 2 * 96, corner.y + spot.y + 96);
  await page.mouse.up();
  await left.hover({ position: spot });
  assert.equal(await position(page), "72, 29");
  const onScreen = await pixelsOf(page, await left.screenshot());
  for (const offset of [-30, 30]) {
    assert.deepEqual(
      onScreen(spot.x + offset, spot.y),
      await colourInFile(page, "golden", { x: 72, y: 29 }),
    );
  }

  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("Shift+ArrowDown");
  assert.equal(await position(page), "73, 39");
});

test("the changed region is outlined, and no other place", async (t) => {
  const page = await project.open(t, undefined, { hash });
  const outlined = async ({ from, to }) => {
    const [start, end] = await Promise.all([from, to].map((x) => inPane(page, { x, y: 30 })));
    const colour = await pixelsOf(page, await page.locator("canvas").first().screenshot());
    const row = Array.from({ length: end.x - start.x }, (_, offset) =>
      colour(start.x + offset, start.y),
    );
    return row.some(([red, green, blue]) => red > 180 && green < 70 && blue > 90);
  };
  assert.equal(await outlined({ from: 12, to: 21 }), true);
  assert.equal(await outlined({ from: 55, to: 99 }), false);
  await page.keyboard.press("o");
  assert.equal(await outlined({ from: 12, to: 21 }), false);
});

test("a channel's tab has its pictures, a legend and a link of its own", async (t) => {
  const page = await project.open(t, undefined, { hash });
  assert.equal(await page.getByRole("tab").count(), 12);
  assert.deepEqual(await page.locator(".tabs .changed").allInnerTexts(), ["albedo", "roughness"]);
  await page.getByRole("tab", { name: "object" }).click();
  await page.reload();
  const swatch = page.locator(".legend .entry", { hasText: AWKWARD }).locator(".swatch");
  const key = await swatch.evaluate(({ style }) => style.background.match(/\d+/g).map(Number));
  assert.deepEqual(await colourOnScreen(page, 1, ON_THE_BOX), key);
});

test("a case with no pictures says so", async (t) => {
  const page = await project.open(t, undefined, { hash: "#case=calm/sky01-ssaa2" });
  await page.getByText("Pictures are kept only").waitFor();
  for (const key of ["3", " ", "r", "]", "+", "x", "ArrowUp", "j"]) await page.keyboard.press(key);
  assert.notEqual(await page.locator(".case h1").innerText(), "calm/sky01-ssaa2");
});

test("timings are shown for the run and for the case", async (t) => {
  const [{ id, timings }] = JSON.parse(
    project.shell("framecheck test calm --timings --out timed --json"),
  ).cases;
  const page = await project.open(t, "timed/report.html");
  await page.locator(".overview .timings").getByText(timings[0][0], { exact: true }).waitFor();
  await page.goto(`${page.url()}#case=${id}`);
  await page.locator(".case .timings").waitFor();
  assert.deepEqual(
    await page.locator(".case .timings .figure").allInnerTexts(),
    timings.map(([, time]) => `${time.toFixed(2)} ms`),
  );
});
