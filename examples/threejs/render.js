// Runs capture.js in a headless Chromium, and saves the files that it makes.

import { execSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { chromium } from "playwright-core";

await using browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? execSync("command -v chromium").toString().trim(),
  // SwiftShader draws the same on every machine, and needs no GPU.
  args: ["--use-angle=swiftshader", "--allow-file-access-from-files", "--disable-quic"],
});
const page = await browser.newPage();
page.on("console", (message) => console.log(message.text()));
await page.goto(import.meta.resolve("./index.html"));
const files = await page.evaluate(async () => (await import("./capture.js")).capture("noon"));
for (const [name, contents] of Object.entries(files)) {
  writeFileSync(join(process.env.FRAMECHECK_FRAMES ?? ".", name), contents);
}
