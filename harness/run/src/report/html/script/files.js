// The images, whether they lie beside the page or inside it.

import { element, embedded } from "framecheck/dom.js";
import { run } from "framecheck/run.js";

/** @param {string} path */
const beside = (path) => path.split("/").map(encodeURIComponent).join("/");

/** The images come last in a single file, and the overview shows before they have been read. */
const wholeFile = new Promise((resolve) => {
  if (document.readyState === "loading") addEventListener("DOMContentLoaded", resolve);
  else resolve(null);
});

/**
 * @param {string} path
 * @returns {Promise<Payload | null>}
 */
const inside = (path) => wholeFile.then(() => embedded(path));

/**
 * @param {HTMLImageElement} image
 * @param {string} path
 */
async function setSource(image, path) {
  image.src = run.embedded ? ((await inside(path))?.url ?? "") : beside(path);
}

const nearViewport = new IntersectionObserver(
  (entries) => {
    for (const { target, isIntersecting } of entries) {
      if (!isIntersecting || !(target instanceof HTMLImageElement)) continue;
      setSource(target, target.dataset.path ?? "");
      nearViewport.unobserve(target);
    }
  },
  { rootMargin: "300px" },
);

/**
 * An image that loads once it is about to be seen.
 * @param {string} path
 * @param {string} [style]
 */
export function picture(path, style = "") {
  const image = element("img", { alt: "", decoding: "async", style });
  image.dataset.path = path;
  nearViewport.observe(image);
  return image;
}

/**
 * @param {string | null | undefined} path
 * @returns {Promise<HTMLImageElement | null>}
 */
export function loadImage(path) {
  return new Promise((resolve) => {
    if (!path) return resolve(null);
    const image = element("img", { onload: () => resolve(image), onerror: () => resolve(null) });
    setSource(image, path);
  });
}

/**
 * A local page may show a neighbouring image but not read it, so each comes again as a script.
 * @param {string} path
 * @returns {Promise<Payload | null>}
 */
function loadPayload(path) {
  return new Promise((resolve) => {
    if (run.embedded) return resolve(inside(path));
    const finish = () => {
      resolve(Reflect.get(script, "payload") ?? null);
      script.remove();
    };
    const script = element("script", {
      src: `probe/${beside(path)}.js`,
      onload: finish,
      onerror: finish,
    });
    document.head.append(script);
  });
}

/** @typedef {{ image: ImageData, channel: Payload["channel"] }} Pixels */

/**
 * @param {string | null | undefined} path
 * @returns {Promise<Pixels | null>}
 */
export async function loadPixels(path) {
  const payload = path && (await loadPayload(path));
  if (!payload) return null;
  const file = await (await fetch(payload.url)).blob();
  const bitmap = await createImageBitmap(file, { colorSpaceConversion: "none" });
  const { width, height } = bitmap;
  const canvas = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
  if (!canvas) return null;
  canvas.drawImage(bitmap, 0, 0);
  return { image: canvas.getImageData(0, 0, width, height), channel: payload.channel };
}
