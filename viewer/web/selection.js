// What the reader has chosen. It lives in the address, so a link keeps it and Back undoes it.

const NOTHING = {
  cause: "", // its number, from 1
  kind: "",
  package: "", // may end in "..."
  target: "",
  show: "",
  find: "",
  sort: "", // a column, after "-" if descending
  time: "", // "FROM-TO" in milliseconds
  action: "", // its index
  theme: "",
};

/** @typedef {typeof NOTHING} Selection */
/** @typedef {keyof Selection} Key */

const KEYS = /** @type {Key[]} */ (Object.keys(NOTHING));

/** @type {{keys: Key[], draw: () => void}[]} */
const watchers = [];

export const selection = { ...NOTHING };

/** @param {Selection} next */
function adopt(next) {
  const changed = KEYS.filter((key) => next[key] !== selection[key]);
  Object.assign(selection, next);
  for (const { keys, draw } of watchers) if (keys.some((key) => changed.includes(key))) draw();
}

function readAddress() {
  const given = new URLSearchParams(location.hash.slice(1));
  const next = { ...NOTHING };
  for (const key of KEYS) next[key] = given.get(key) ?? "";
  adopt(next);
}

/**
 * @param {Partial<Selection>} change
 * @param {{replace?: boolean}} options `replace` leaves no step for Back, as when typing
 */
export function select(change, { replace = false } = {}) {
  const next = { ...selection, ...change };
  if (KEYS.every((key) => next[key] === selection[key])) return;
  const query = new URLSearchParams(Object.entries(next).filter(([, value]) => value));
  adopt(next);
  history[replace ? "replaceState" : "pushState"](null, "", `#${query}`);
}

/**
 * Calls `draw` now, and whenever one of `keys` changes. Earlier watchers are called first.
 * @param {Key[]} keys
 * @param {() => void} draw
 */
export function watch(keys, draw) {
  watchers.push({ keys, draw });
  draw();
}

addEventListener("hashchange", readAddress);
readAddress();
