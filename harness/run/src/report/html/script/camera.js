// The pan and zoom that every pane shares.

const LARGEST_SCALE = 96;
const MARGIN = 16;

/** @typedef {{ width: number, height: number }} Size */

export class Camera {
  /** @type {Size} */
  image = { width: 1, height: 1 };
  /** @type {Size} */
  pane = { width: 1, height: 1 };
  /**
   * The image point in the middle of a pane, and the screen pixels to an image pixel.
   * Without one, the whole image fits, whatever the size of the window.
   * @type {(Point & { scale: number }) | null}
   */
  #chosen = null;

  get view() {
    return this.#chosen ?? this.#around({ x: 0, y: 0, ...this.image }, 1);
  }

  fit() {
    this.#chosen = null;
  }

  /** @param {Point & Size} area */
  frame(area) {
    const view = this.#around(area, 2);
    this.#choose({
      ...view,
      scale: Math.min(Math.max(view.scale, this.#whole()), LARGEST_SCALE / 4),
    });
  }

  /**
   * @param {number} factor
   * @param {Point} fixed The image point that stays where it is.
   */
  zoom(factor, fixed = this.view) {
    const { x, y, scale } = this.view;
    const next = Math.min(Math.max(scale * factor, Math.min(1, this.#whole() / 2)), LARGEST_SCALE);
    const kept = scale / next;
    this.#choose({
      x: fixed.x + (x - fixed.x) * kept,
      y: fixed.y + (y - fixed.y) * kept,
      scale: next,
    });
  }

  /** @param {Point} by In screen pixels. */
  pan(by) {
    const { x, y, scale } = this.view;
    this.#choose({ x: x - by.x / scale, y: y - by.y / scale, scale });
  }

  /** @param {Point} pixel */
  reveal(pixel) {
    const { x, y } = this.toPane({ x: pixel.x + 0.5, y: pixel.y + 0.5 });
    if (x < 0 || y < 0 || x > this.pane.width || y > this.pane.height)
      this.#choose({ ...this.view, ...pixel });
  }

  /** @param {Point} point */
  toPane(point) {
    const { x, y, scale } = this.view;
    return {
      x: (point.x - x) * scale + this.pane.width / 2,
      y: (point.y - y) * scale + this.pane.height / 2,
    };
  }

  /** @param {Point} point */
  toImage(point) {
    const { x, y, scale } = this.view;
    return {
      x: (point.x - this.pane.width / 2) / scale + x,
      y: (point.y - this.pane.height / 2) / scale + y,
    };
  }

  /** @param {Point & { scale: number }} view */
  #choose({ x, y, scale }) {
    const { width, height } = this.image;
    this.#chosen = {
      x: Math.min(Math.max(x, 0), width),
      y: Math.min(Math.max(y, 0), height),
      scale,
    };
  }

  #whole() {
    return this.#around({ x: 0, y: 0, ...this.image }, 1).scale;
  }

  /**
   * @param {Point & Size} area
   * @param {number} room How many times its size to show.
   */
  #around({ x, y, width, height }, room) {
    const scale = Math.min(
      (this.pane.width - 2 * MARGIN) / width,
      (this.pane.height - 2 * MARGIN) / height,
    );
    return {
      x: x + width / 2,
      y: y + height / 2,
      scale: Math.min(Math.max(scale / room, 1e-3), LARGEST_SCALE),
    };
  }
}
