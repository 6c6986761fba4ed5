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
  marked: "", // the index of the action that the timeline points out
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
  return next;
}

/** @param {Selection} chosen */
const addressOf = (chosen) =>
  `#${new URLSearchParams(Object.entries(chosen).filter(([, value]) => value))}`;

// The theme is the reader's, whatever it was when that step was taken.
function followAddress() {
  const given = readAddress();
  adopt({ ...given, theme: selection.theme });
  if (given.theme !== selection.theme) history.replaceState(null, "", addressOf(selection));
}

/**
 * @param {Partial<Selection>} change
 * @param {{replace?: boolean, series?: string}} options `replace` leaves no step for Back, and the
 *   changes of one `series`, such as the letters of a word, leave one between them
 */
export function select(change, { replace = false, series } = {}) {
  const next = { ...selection, ...change };
  if (KEYS.every((key) => next[key] === selection[key])) return;
  adopt(next);
  if (replace || (series && history.state === series))
    history.replaceState(history.state, "", addressOf(next));
  else history.pushState(series, "", addressOf(next));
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

addEventListener("hashchange", followAddress);
adopt(readAddress());
