// What every page has: the header, the theme, and keyboard shortcuts with their help.

import { box, button, element, span } from "framecheck/dom.js";

const THEME_KEY = "framecheck-theme";
const root = document.documentElement;

/** @param {() => void} action Uses storage, which a browser may deny to a local file. */
function ifPermitted(action) {
  try {
    action();
  } catch {
    // The theme then lasts only as long as the page.
  }
}

function switchTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const theme = (root.dataset.theme ?? system) === "dark" ? "light" : "dark";
  root.dataset.theme = theme;
  ifPermitted(() => localStorage.setItem(THEME_KEY, theme));
}

/**
 * Listens for keys, and returns the page's header.
 * @param {() => Shortcut[]} current The shortcuts of what is on show.
 */
export function shell(current) {
  ifPermitted(() => {
    const theme = localStorage.getItem(THEME_KEY);
    if (theme) root.dataset.theme = theme;
  });
  /** @returns {Shortcut[]} */
  const shortcuts = () => [
    ...current(),
    { keys: ["t"], help: ["t", "Light or dark"], run: switchTheme },
    { keys: ["?"], help: ["?", "This list"], run: () => showHelp(shortcuts()) },
  ];
  addEventListener("keydown", (event) => {
    if (isForBrowser(event)) return;
    const shortcut = shortcuts().find(({ keys }) => keys.includes(event.key));
    if (!shortcut) return;
    event.preventDefault();
    shortcut.run(event);
  });
  const icon = (/** @type {string} */ name) => ({
    className: "icon",
    title: name,
    ariaLabel: name,
  });
  return element(
    "header",
    { className: "top" },
    element("a", { className: "brand", href: "#" }, span("logo"), "framecheck"),
    button(span("half-moon"), switchTheme, icon("Light or dark")),
    button("?", () => showHelp(shortcuts()), icon("Keyboard shortcuts")),
  );
}

/** @param {KeyboardEvent} event */
function isForBrowser(event) {
  const target = /** @type {Element} */ (event.target);
  return (
    event.ctrlKey ||
    event.metaKey ||
    event.altKey ||
    target.matches("input:not([type=checkbox]), dialog, dialog *") ||
    (event.key === " " && target.matches("input, button:focus-visible"))
  );
}

/** @param {Shortcut[]} shortcuts */
function showHelp(shortcuts) {
  const lines = shortcuts.flatMap(({ help }) => (help ? [help] : []));
  const entries = lines.flatMap(([keys, action]) => [
    element(
      "dt",
      {},
      keys.split(" ").map((key) => element("kbd", {}, key)),
    ),
    element("dd", {}, action),
  ]);
  const dialog = element(
    "dialog",
    {
      ariaLabel: "Keyboard shortcuts",
      onclick: () => dialog.close(),
      onclose: () => dialog.remove(),
    },
    box("help", element("h2", {}, "Keyboard shortcuts"), element("dl", {}, entries)),
  );
  document.body.append(dialog);
  dialog.showModal();
}
