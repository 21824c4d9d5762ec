// Golden and actual in panes that pan and zoom together.

import { Camera } from "framecheck/camera.js";
import { box, element, fill, span } from "framecheck/dom.js";
import { loadImage } from "framecheck/files.js";
import { paint } from "framecheck/paint.js";
import { LAYERS } from "framecheck/parts.js";

/** @typedef {"side" | "slider" | "flip" | "heat"} Mode */

const FLIP_MILLISECONDS = 600;
const WHEEL_PER_DOUBLING = 300;
const CLICK_SLACK = 4;

export class Viewer {
  element = box("viewer");
  camera = new Camera();
  isOutlining = true;
  /** @type {Point | null} */
  cursor = null;
  /** Whether a click or a key has fixed the cursor, so that the pointer can leave it. */
  isPinned = false;

  /** @type {Mode} */
  #mode = "side";
  /** @type {Pictures} */
  #pictures = {};
  /** @type {Partial<Record<Layer, HTMLImageElement | null>>} */
  #images = {};
  /** @type {Region[]} */
  #regions = [];
  /** @type {{ layer: Layer, canvas: HTMLCanvasElement, label: HTMLElement }[]} */
  #panes = [];
  #split = 0.5;
  #handle = this.#makeHandle();
  #flipTimer = 0;
  #onDraw;

  /** @param {() => void} onDraw */
  constructor(onDraw) {
    this.#onDraw = onDraw;
    new ResizeObserver(() => this.draw()).observe(this.element);
  }

  /**
   * Keeps the pan and zoom if the size stays, so that one spot can be followed through many cases.
   * @param {Pictures} pictures
   * @param {Region[]} regions
   * @param {Mode} mode
   */
  async show(pictures, regions, mode) {
    this.#pictures = pictures;
    const [golden, actual, heat_map] = await Promise.all(
      [pictures.golden, pictures.actual, pictures.heat_map].map(loadImage),
    );
    if (this.#pictures !== pictures) return;
    const width = Math.max(golden?.width ?? 1, actual?.width ?? 1);
    const height = Math.max(golden?.height ?? 1, actual?.height ?? 1);
    if (width !== this.camera.image.width || height !== this.camera.image.height) {
      this.camera.image = { width, height };
      this.camera.fit();
      this.cursor = null;
      this.isPinned = false;
    }
    this.#images = { golden, actual, heat_map };
    this.#regions = regions;
    this.#mode = mode;
    this.#buildPanes();
    this.draw();
  }

  stop() {
    clearInterval(this.#flipTimer);
  }

  /** Shows the other image, where the mode is flip. */
  flip() {
    if (this.#mode !== "flip") return;
    const [pane] = this.#panes;
    pane.layer = pane.layer === "golden" ? "actual" : "golden";
    this.draw();
  }

  /** @param {Point} by */
  nudge(by) {
    const from = this.cursor ?? this.camera.view;
    this.cursor = this.#pixelAt({ x: from.x + by.x, y: from.y + by.y }) ?? this.cursor;
    this.isPinned = true;
    if (this.cursor) this.camera.reveal(this.cursor);
    this.draw();
  }

  draw() {
    const first = this.#panes.at(0)?.canvas;
    if (!first?.clientWidth) return;
    this.camera.pane = { width: first.clientWidth, height: first.clientHeight };
    const from = this.#split * first.clientWidth;
    const wipe = this.#mode === "slider" ? { image: this.#images.actual ?? null, from } : undefined;
    const regions = this.isOutlining ? this.#regions : [];
    for (const { layer, canvas, label } of this.#panes) {
      const image = this.#images[layer] ?? null;
      const absence = this.#pictures[layer] ? "cannot be loaded" : "none";
      label.textContent = canvas.ariaLabel = image ? LAYERS[layer] : `${LAYERS[layer]}: ${absence}`;
      paint(canvas, this.camera, { image, wipe, regions, cursor: this.cursor });
    }
    this.#handle.style.left = `${from}px`;
    this.#handle.ariaValueNow = String(Math.round(100 * this.#split));
    this.#onDraw();
  }

  #buildPanes() {
    /** @type {Record<Mode, Layer[]>} */
    const layers = {
      side: ["golden", "actual"],
      slider: ["golden"],
      flip: ["golden"],
      heat: ["actual", "heat_map"],
    };
    this.#panes = layers[this.#mode].map((layer) => ({
      layer,
      canvas: this.#makeCanvas(),
      label: span("tag"),
    }));
    const slider = this.#mode === "slider" ? [span("tag right", LAYERS.actual), this.#handle] : [];
    fill(
      this.element,
      this.#panes.map(({ canvas, label }) => box("pane", canvas, label, slider)),
    );
    this.stop();
    if (this.#mode === "flip" && !matchMedia("(prefers-reduced-motion)").matches) {
      this.#flipTimer = setInterval(() => this.flip(), FLIP_MILLISECONDS);
    }
  }

  /** @param {Point} point */
  #pixelAt(point) {
    const [x, y] = [Math.floor(point.x), Math.floor(point.y)];
    const { width, height } = this.camera.image;
    return x >= 0 && y >= 0 && x < width && y < height ? { x, y } : null;
  }

  #makeCanvas() {
    const canvas = element("canvas", { role: "img" });
    const under = (/** @type {MouseEvent} */ { offsetX, offsetY }) =>
      this.camera.toImage({ x: offsetX, y: offsetY });
    let last = { x: 0, y: 0 };
    let dragged = 0;
    canvas.onpointerdown = (event) => {
      canvas.setPointerCapture(event.pointerId);
      last = event;
      dragged = 0;
    };
    canvas.onpointermove = (event) => {
      if (canvas.hasPointerCapture(event.pointerId)) {
        const by = { x: event.x - last.x, y: event.y - last.y };
        dragged += Math.hypot(by.x, by.y);
        last = event;
        this.camera.pan(by);
      } else if (!this.isPinned) {
        this.cursor = this.#pixelAt(under(event));
      }
      this.draw();
    };
    canvas.onclick = (event) => {
      if (dragged > CLICK_SLACK) return;
      this.cursor = this.#pixelAt(under(event));
      this.isPinned = !this.isPinned && this.cursor !== null;
      this.draw();
    };
    canvas.onwheel = (event) => {
      event.preventDefault();
      this.camera.zoom(2 ** (-event.deltaY / WHEEL_PER_DOUBLING), under(event));
      this.draw();
    };
    return canvas;
  }

  #makeHandle() {
    const handle = element("div", {
      className: "handle",
      role: "slider",
      ariaLabel: "Divider",
      tabIndex: 0,
    });
    const moveTo = (/** @type {number} */ split) => {
      this.#split = Math.min(Math.max(split, 0), 1);
      this.draw();
    };
    handle.onpointerdown = ({ pointerId }) => handle.setPointerCapture(pointerId);
    handle.onpointermove = ({ pointerId, x }) => {
      const { left, width } = this.element.getBoundingClientRect();
      if (handle.hasPointerCapture(pointerId)) moveTo((x - left) / width);
    };
    handle.onkeydown = (event) => {
      if (event.key !== "ArrowLeft" && event.key !== "ArrowRight") return;
      event.stopPropagation();
      moveTo(this.#split + (event.key === "ArrowLeft" ? -0.02 : 0.02));
    };
    return handle;
  }
}
