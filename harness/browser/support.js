// A scratch project, the real command run inside it, and its report open in Chromium.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { after } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const BINARY = path.resolve(
  process.env.FRAMECHECK ??
    fileURLToPath(new URL("../../target/debug/framecheck", import.meta.url)),
);

function onPath(name) {
  const found = process.env.PATH.split(path.delimiter)
    .map((folder) => path.join(folder, name))
    .find(fs.existsSync);
  return (
    found ?? assert.fail(`${name} is not on PATH: install it, or set CHROMIUM to a browser's path`)
  );
}

const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? onPath("chromium"),
  args: [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
  ],
});
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "framecheck browser #"));

after(async () => {
  await browser.close();
  fs.rmSync(scratch, { recursive: true });
});

export class Project {
  root = fs.mkdtempSync(path.join(scratch, "project-"));

  path(file) {
    return path.join(this.root, file);
  }

  write(file, contents) {
    fs.mkdirSync(path.dirname(this.path(file)), { recursive: true });
    fs.writeFileSync(this.path(file), contents);
  }

  /** Runs a line in a shell that has `framecheck` on its path, and gives its standard output. */
  shell(line, expectedCode = 0) {
    const PATH = `${path.dirname(BINARY)}${path.delimiter}${process.env.PATH}`;
    const env = { ...process.env, PATH, GITHUB_ACTIONS: undefined, GITHUB_STEP_SUMMARY: undefined };
    const { status, stdout, stderr } = spawnSync("bash", ["-c", line], {
      cwd: this.root,
      env,
      encoding: "utf8",
      maxBuffer: Infinity,
    });
    assert.equal(status, expectedCode, `${line}\n${stdout}${stderr}`);
    return stdout;
  }

  /** A page that fails the test `t` on any script error, missing file or use of the network. */
  async open(t, file = "target/framecheck/report.html", { hash = "", ...options } = {}) {
    const page = await browser.newPage({
      viewport: { width: 1440, height: 900 },
      permissions: ["clipboard-read", "clipboard-write"],
      ...options,
    });
    const problems = [];
    page.on("pageerror", (error) => problems.push(error.stack));
    page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
    page.on(
      "request",
      (request) => /^(file|data):/.test(request.url()) || problems.push(request.url()),
    );
    t.after(async () => {
      await page.close();
      assert.deepEqual(problems, []);
    });
    page.setDefaultTimeout(15_000);
    await page.goto(pathToFileURL(this.path(file)) + hash);
    return page;
  }
}

/** The pixels of a PNG file, by the browser's own decoder, as a function of x and y. */
export async function pixelsOf(page, bytes) {
  const { width, data } = await page.evaluate(async (base64) => {
    const bitmap = await createImageBitmap(
      await (await fetch(`data:image/png;base64,${base64}`)).blob(),
    );
    const canvas = new OffscreenCanvas(bitmap.width, bitmap.height).getContext("2d");
    canvas.drawImage(bitmap, 0, 0);
    return {
      width: bitmap.width,
      data: new Uint8Array(canvas.getImageData(0, 0, bitmap.width, bitmap.height).data),
    };
  }, bytes.toString("base64"));
  return (x, y) => {
    const start = 4 * (Math.floor(y) * width + Math.floor(x));
    return [...data.subarray(start, start + 3)];
  };
}
