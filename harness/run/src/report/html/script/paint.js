// Draws one pane of the viewer.

/** @import { Camera } from "framecheck/camera.js" */

const OUTLINE = "#ff3d8b";
const SMALLEST_GRID = 16;
const CHEQUER = chequer();

/**
 * @typedef {object} Scene
 * @property {HTMLImageElement | null} image
 * @property {{ image: HTMLImageElement | null, from: number }} [wipe] Shown right of `from`.
 * @property {Region[]} regions
 * @property {Point | null} cursor
 */

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Camera} camera
 * @param {Scene} scene
 */
export function paint(canvas, camera, { image, wipe, regions, cursor }) {
  const { width, height } = camera.pane;
  canvas.width = Math.round(width * devicePixelRatio);
  canvas.height = Math.round(height * devicePixelRatio);
  const context = canvas.getContext("2d");
  if (!context) return;
  context.scale(devicePixelRatio, devicePixelRatio);
  drawImage(context, camera, image);
  if (wipe) {
    context.save();
    context.clearRect(wipe.from, 0, width, height);
    context.rect(wipe.from, 0, width, height);
    context.clip();
    drawImage(context, camera, wipe.image);
    context.restore();
  }
  if (camera.view.scale >= SMALLEST_GRID) drawGrid(context, camera);
  for (const region of regions) outline(context, camera, region, OUTLINE);
  if (cursor) outline(context, camera, { ...cursor, width: 1, height: 1 }, "#fff");
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Camera} camera
 * @param {HTMLImageElement | null} image
 */
function drawImage(context, camera, image) {
  if (!image) return;
  const { scale } = camera.view;
  const corner = camera.toPane({ x: 0, y: 0 });
  const onScreen = scale * devicePixelRatio;
  // Pixels are squares as soon as they are large enough to look alike.
  context.imageSmoothingEnabled = onScreen < 2 && !Number.isInteger(onScreen);
  context.imageSmoothingQuality = "high";
  const [width, height] = [image.width * scale, image.height * scale];
  context.fillStyle = context.createPattern(CHEQUER, "repeat") ?? "";
  context.fillRect(corner.x + 1, corner.y + 1, width - 2, height - 2);
  context.drawImage(image, corner.x, corner.y, width, height);
}

/** What shows where a frame is transparent. */
function chequer() {
  const tile = new OffscreenCanvas(16, 16);
  const context = tile.getContext("2d");
  if (!context) return tile;
  context.fillStyle = "rgb(128 128 128 / 35%)";
  context.fillRect(0, 0, 8, 8);
  context.fillRect(8, 8, 8, 8);
  return tile;
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Camera} camera
 */
function drawGrid(context, camera) {
  const { scale } = camera.view;
  const first = camera.toPane({ x: 0, y: 0 });
  context.save();
  context.globalCompositeOperation = "source-atop";
  context.fillStyle = "rgb(128 128 128 / 25%)";
  for (let x = first.x % scale; x < camera.pane.width; x += scale) {
    context.fillRect(Math.round(x), 0, 1, camera.pane.height);
  }
  for (let y = first.y % scale; y < camera.pane.height; y += scale) {
    context.fillRect(0, Math.round(y), camera.pane.width, 1);
  }
  context.restore();
}

/**
 * Runs just outside the area, so that it hides none of it, with a dark edge for light frames.
 * @param {CanvasRenderingContext2D} context
 * @param {Camera} camera
 * @param {Point & { width: number, height: number }} area
 * @param {string} colour
 */
function outline(context, camera, area, colour) {
  const { scale } = camera.view;
  const { x, y } = camera.toPane(area);
  const path = new Path2D();
  path.roundRect(x - 2, y - 2, area.width * scale + 4, area.height * scale + 4, 2);
  context.lineWidth = 3.5;
  context.strokeStyle = "rgb(0 0 0 / 50%)";
  context.stroke(path);
  context.lineWidth = 1.5;
  context.strokeStyle = colour;
  context.stroke(path);
}
