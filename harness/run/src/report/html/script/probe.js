// The values under the cursor, before and after, and the legend of a channel.

/** @import { Pixels } from "framecheck/files.js" */

import { box, element, fill, span } from "framecheck/dom.js";
import { loadPixels } from "framecheck/files.js";
import { channelsOf } from "framecheck/run.js";

const NO_VALUE = 0;
const NOT_A_NUMBER = 0xffffff;
const FIRST = ["object", "material"];
const MOST_SWATCHES = 40;

/** @param {number[]} rgb */
const swatch = (rgb) =>
  element("span", { className: "swatch", style: `background: rgb(${rgb.slice(0, 3).join(" ")})` });

/**
 * The inverse of `Channel::encode`.
 * @param {number[]} rgb
 * @param {NonNullable<Payload["channel"]>} channel
 */
function decode([red, green, blue], { encoding, names }) {
  const code = (red << 16) | (green << 8) | blue;
  if (code === NO_VALUE) return "–";
  if (code === NOT_A_NUMBER) return "NaN";
  const { scale, components, min, step } = encoding;
  if (scale === "id") return names[code - 1] ?? `id ${code}`;
  const bits = 24 / components;
  const values = Array.from({ length: components }, (_, index) => {
    const field = (code >> (bits * (components - 1 - index))) & (2 ** bits - 1);
    const value = min + (field - 1) * step;
    return scale === "log2" ? (2 ** value).toPrecision(4) : value.toFixed(components === 2 ? 3 : 2);
  });
  return values.join(" ").replace(/-(?=0\.0+\b)/g, "");
}

/**
 * The inverse of `as_bytes` in payload.rs.
 * @param {number[]} bytes Three RGBA pixels.
 * @param {Encoding} encoding
 */
function decodeFloats(bytes, { components }) {
  if (bytes.every((byte) => byte === 255)) return "–";
  const view = new DataView(Uint8Array.from(bytes, (byte, at) => (at % 4 < 3 ? byte : 0)).buffer);
  const value = (/** @type {number} */ index) => Number(view.getFloat32(4 * index).toPrecision(4));
  return Array.from({ length: components }, (_, index) => value(index)).join(" ");
}

/**
 * @param {Pixels | null} pixels
 * @param {Point | null} at
 */
function read(pixels, at) {
  if (!pixels || !at) return [""];
  const wide = pixels.channel?.floats ? 3 : 1;
  if (at.x * wide >= pixels.image.width || at.y >= pixels.image.height) return [""];
  const start = 4 * (at.y * pixels.image.width + at.x * wide);
  const rgba = [...pixels.image.data.subarray(start, start + 4 * wide)];
  if (pixels.channel?.floats) return [decodeFloats(rgba, pixels.channel.encoding)];
  if (pixels.channel) return [decode(rgba, pixels.channel)];
  return [swatch(rgba), rgba.slice(0, rgba[3] === 255 ? 3 : 4).join(" ")];
}

export class Probe {
  element = element("table", { className: "probe", ariaLabel: "Pixel probe" });
  /** @type {{ name: string, sides: (Pixels | null)[] }[]} */
  #rows = [];
  /**
   * Neighbouring cases share their channels, so those of the last case are kept.
   * @type {Map<string | null | undefined, Promise<Pixels | null>>}
   */
  #loaded = new Map();

  /** @param {Case} result */
  async load(result) {
    const rank = (/** @type {Channel} */ { name }) =>
      FIRST.includes(name) ? FIRST.indexOf(name) : FIRST.length;
    const channels = channelsOf(result).toSorted((a, b) => rank(a) - rank(b));
    const sources = channels.map(({ name, golden_data, actual_data }) => ({
      name,
      paths: [golden_data, actual_data],
    }));
    if (result.artifacts && !("channel" in result.axes)) {
      sources.unshift({
        name: "colour",
        paths: [result.artifacts.golden ?? null, result.artifacts.actual ?? null],
      });
    }
    const paths = sources.flatMap(({ paths }) => paths);
    const loaded = new Map(paths.map((path) => [path, this.#loaded.get(path) ?? loadPixels(path)]));
    this.#loaded = loaded;
    this.#rows = sources.map(({ name }) => ({ name, sides: [null, null] }));
    const rows = sources.map(async ({ name, paths }) => ({
      name,
      sides: await Promise.all(paths.map((path) => loaded.get(path) ?? null)),
    }));
    const ready = await Promise.all(rows);
    if (this.#loaded === loaded) this.#rows = ready;
  }

  /** @param {Point | null} at */
  show(at) {
    const heads = [at ? `${at.x}, ${at.y}` : "x, y", "Golden", "Actual"];
    const rows = this.#rows.map(({ name, sides }) => {
      const cells = sides.map((pixels) => element("td", {}, read(pixels, at)));
      const [before, after] = cells.map((cell) => cell.textContent);
      const className = before && after && before !== after ? "changed" : "";
      return element("tr", { className }, element("th", { scope: "row" }, name), cells);
    });
    fill(
      this.element,
      element(
        "tr",
        {},
        heads.map((head) => element("th", { scope: "col" }, head)),
      ),
      rows,
    );
  }

  /**
   * What the colours of a channel's pictures stand for, in golden and actual together.
   * @param {string | null} name
   */
  legend(name) {
    const sides = this.#rows.findLast((row) => row.name === name)?.sides ?? [];
    const entries = [...new Map(sides.flatMap((pixels) => pixels?.channel?.legend ?? []))];
    const shown = entries
      .slice(0, MOST_SWATCHES)
      .map(([label, rgb]) => box("entry", swatch(rgb), label));
    const rest = entries.length - shown.length;
    return [...shown, rest > 0 && span("quiet", `and ${rest} more, which the probe names`)];
  }
}
