// Builds elements. Strings only ever become text nodes or attribute values.
import { count } from "#format";

/** @typedef {Node | string | false | null | undefined} Child */
/** @typedef {Record<string, string | number | boolean | undefined>} Attributes */

const ROWS_SHOWN = 5;
const ROWS_ADDED = 200;

// Characters that would be invisible, or would reorder the text around them.
const UNPRINTABLE = /(?![\n\t])[\p{Cc}\u2028-\u202e\u2066-\u2069]/gu;

/** @param {string} text */
export function printable(text) {
  return text.replace(UNPRINTABLE, (character) => {
    const code = character.charCodeAt(0).toString(16);
    return character < "\x80" ? `\\x${code.padStart(2, "0")}` : `\\u${code.padStart(4, "0")}`;
  });
}

/**
 * Replaces the children of `element`.
 * @template {Element} E
 * @param {E} element
 * @param {(Child | Child[])[]} children
 */
export function fill(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat())
    if (child) element.append(typeof child === "string" ? printable(child) : child);
  return element;
}

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes | string} attributes a string is the class
 */
function set(element, attributes) {
  const named = typeof attributes === "string" ? { class: attributes || undefined } : attributes;
  for (const [name, value] of Object.entries(named))
    if (value !== undefined && value !== false)
      element.setAttribute(name, value === true ? "" : printable(String(value)));
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes | string} attributes
 * @param {(Child | Child[])[]} children
 */
export function h(tag, attributes = "", ...children) {
  return fill(set(document.createElement(tag), attributes), ...children);
}

/**
 * @param {string} tag
 * @param {Attributes | string} attributes
 * @param {(Child | Child[])[]} children
 */
export function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  return fill(set(element, attributes), ...children);
}

/**
 * @param {Attributes | string} attributes
 * @param {(element: HTMLButtonElement) => void} onClick
 * @param {(Child | Child[])[]} children
 */
export function button(attributes, onClick, ...children) {
  const element = h("button", attributes, ...children);
  element.addEventListener("click", () => onClick(element));
  return element;
}

/**
 * A button that gives its place, and the focus, to what it stands for.
 * @param {string} classes
 * @param {string} label
 * @param {() => HTMLElement[]} draw
 */
export function expander(classes, label, draw) {
  const expand = (/** @type {HTMLElement} */ control) => {
    const shown = draw();
    control.replaceWith(...shown);
    focusOn(shown[0]);
  };
  return button(classes, expand, label);
}

/**
 * The first few rows, and a button that puts more in its place.
 * @template T
 * @param {T[]} items
 * @param {(item: T) => HTMLElement} row
 * @returns {HTMLElement[]}
 */
export function firstRows(items, row, limit = ROWS_SHOWN) {
  if (items.length <= limit + 1) return items.map(row);
  const rest = items.slice(limit);
  const more = expander("link", `and ${count(rest.length)} more`, () =>
    firstRows(rest, row, ROWS_ADDED),
  );
  return [...items.slice(0, limit).map(row), more];
}

/**
 * Tab goes on from `element`, which need not be a control.
 * @param {HTMLElement} element
 */
function focusOn(element) {
  element.tabIndex = -1;
  element.focus({ preventScroll: true });
}

/**
 * Takes the window and the keyboard to another panel.
 * @param {string} selector
 */
export function goTo(selector) {
  const target = document.querySelector(selector);
  if (!(target instanceof HTMLElement)) return;
  target.scrollIntoView();
  focusOn(target);
}

const ICONS = {
  close: "M4 4l8 8M12 4l-8 8",
  copy: "M5.5 5.5h8v8h-8zM10.5 3V2.5h-8v8H3",
  minus: "M3.5 8h9",
  plus: "M3.5 8h9M8 3.5v9",
  theme: "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2v12M8 5h5M8 8h6M8 11h5",
  tick: "M3 8.5l3.5 3.5L13 4.5",
  unfold: "M4 6l4 4 4-4",
};

/** @param {keyof ICONS} name */
export function icon(name) {
  const attributes = { class: `icon ${name}`, viewBox: "0 0 16 16", "aria-hidden": "true" };
  return svg("svg", attributes, svg("path", { d: ICONS[name] }));
}

/**
 * @param {keyof ICONS} name
 * @param {string} label
 * @param {() => void} onClick
 */
export function iconButton(name, label, onClick) {
  return button({ class: "tool", "aria-label": label, title: label }, onClick, icon(name));
}

/**
 * A titled card.
 * @param {string} name its class
 * @param {string} title
 * @param {Child[]} beside what follows the title
 * @param {(Child | Child[])[]} children
 */
export function panel(name, title, beside, ...children) {
  const attributes = { class: `panel ${name}`, "aria-label": title };
  return h("section", attributes, h("header", "", h("h2", "", title), beside), ...children);
}

/**
 * Keeps a line from breaking between an option's dashes and its name.
 * @param {string} text
 */
export function withOptions(text) {
  return text.split(/(?<=^| )(-\S+)/).map((part, i) => (i % 2 ? h("span", "option", part) : part));
}

/**
 * The engine's sentences put commands in backticks.
 * @param {string} text
 */
export function prose(text) {
  const parts = text.split(/(?<=^| )`([^`]+)`(?=$|[ .,:;)])/);
  return parts.flatMap((part, i) => (i % 2 ? [h("code", "", part)] : withOptions(part)));
}

/**
 * @param {number} value
 * @param {number} low
 * @param {number} high
 */
export const clamp = (value, low, high) => Math.max(low, Math.min(value, high));
