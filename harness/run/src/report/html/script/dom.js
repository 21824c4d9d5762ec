// Builds elements. Text only ever becomes a text node, so no name can turn into markup.

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<Omit<HTMLElementTagNameMap[Tag], "style">> & { style?: string }} properties
 * @param {...(Child | Child[])} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, properties = {}, ...children) {
  return fill(Object.assign(document.createElement(tag), properties), ...children);
}

/**
 * Replaces what `parent` holds, leaving out the children that are not there.
 * @template {Element} Parent
 * @param {Parent} parent
 * @param {...(Child | Child[])} children
 */
export function fill(parent, ...children) {
  parent.replaceChildren();
  for (const child of children.flat()) if (child) parent.append(child);
  return parent;
}

/**
 * @param {string} className
 * @param {...(Child | Child[])} children
 */
export const box = (className, ...children) => element("div", { className }, ...children);

/**
 * @param {string} className
 * @param {...(Child | Child[])} children
 */
export const span = (className, ...children) => element("span", { className }, ...children);

/**
 * @param {Child} label
 * @param {() => void} onclick
 * @param {Partial<Omit<HTMLButtonElement, "style">>} properties
 */
export const button = (label, onclick, properties = {}) =>
  element("button", { type: "button", onclick, ...properties }, label);

/**
 * Buttons of which one is pressed.
 * @template {string} Value
 * @param {string} label
 * @param {[Value, string][]} choices
 * @param {Value} chosen
 * @param {(value: Value) => void} choose
 */
export function segments(label, choices, chosen, choose) {
  const buttons = choices.map(([value, text]) => {
    const press = () => {
      for (const other of buttons) other.ariaPressed = String(other.value === value);
      choose(value);
    };
    return button(text, press, { value, ariaPressed: String(value === chosen) });
  });
  return element("div", { className: "segments", role: "group", ariaLabel: label }, buttons);
}

/**
 * Elements for the first `size` items, then a button for more, so that no run is too large to open.
 * @template Item
 * @param {Item[]} items
 * @param {number} size
 * @param {(item: Item) => HTMLElement} render
 * @returns {HTMLElement[]}
 */
export function paged(items, size, render) {
  const rest = items.slice(size);
  const showMore = () => more.replaceWith(...paged(rest, size, render));
  const more = button(`Show more (${rest.length} left)`, showMore, { className: "more" });
  return items
    .slice(0, size)
    .map(render)
    .concat(rest.length > 0 ? [more] : []);
}

/**
 * @param {number} number
 * @param {string} noun
 */
export const count = (number, noun) =>
  `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

/**
 * The JSON that the page carries under `id`, if any.
 * @param {string} id
 */
export const embedded = (id) => JSON.parse(document.getElementById(id)?.textContent ?? "null");
