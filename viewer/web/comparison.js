// Before and after, side by side, with what did not change folded away. Which words, variables
// and files differ is the engine's finding; this only lines them up.
import { button, expander, h } from "#dom";
import { count, countOf } from "#format";
import { select } from "#selection";

/** @typedef {import("#details").Details} Details */
/** @typedef {import("#dom").Child} Child */

/**
 * One side is null for something that came or went. A "moved" row differs only in what the engine
 * does not count: its place in the list, or the configuration in a path.
 * @typedef {object} Row
 * @property {"same" | "changed" | "moved"} state
 * @property {string | null} before
 * @property {string | null} after
 * @property {number} [producer] the action that wrote it
 */

const CONTEXT = 2;
const CHANGES_SHOWN = 40;
const ROWS_ADDED = 500;

/** @type {(text: string) => Row} */
const same = (text) => ({ state: "same", before: text, after: text });

/**
 * @param {ReturnType<Details["command"]>} command
 * @returns {Row[]}
 */
export function argumentRows({ args, oldArgs }) {
  if (!oldArgs) return args.map(same);
  const [removed, added] = [new Set(oldArgs.removed), new Set(oldArgs.added)];
  /** @type {Row[]} */
  const rows = [];
  for (let i = 0, j = 0; i < oldArgs.words.length || j < args.length;) {
    const changed = removed.has(i) || added.has(j);
    const before = !changed || removed.has(i) ? oldArgs.words[i++] : null;
    const after = !changed || added.has(j) ? args[j++] : null;
    rows.push({ state: changed ? "changed" : before === after ? "same" : "moved", before, after });
  }
  return rows;
}

/**
 * @param {{name: string, value: string}[]} pairs
 * @param {import("#details").Change[]} changes
 * @returns {Row[]}
 */
export function pairRows(pairs, changes) {
  const changed = new Set(changes.map(({ name }) => name));
  return [
    ...changes.map(({ name, before, after }) => ({
      state: /** @type {const} */ ("changed"),
      before: before === null ? null : `${name}=${before}`,
      after: after === null ? null : `${name}=${after}`,
    })),
    ...pairs.filter(({ name }) => !changed.has(name)).map((p) => same(`${p.name}=${p.value}`)),
  ];
}

/**
 * @param {ReturnType<Details["inputs"]>} inputs
 * @returns {Row[]}
 */
export function inputRows({ changed, unchanged }) {
  /** @type {Row[]} */
  const rows = changed.map(({ name, oldName, before, after, producer }) => ({
    state: before === after ? "moved" : "changed",
    before: before === null ? null : `${oldName}  ${before}`,
    after: after === null ? null : `${name}  ${after}`,
    producer: producer < 0 ? undefined : producer,
  }));
  return rows.concat(unchanged.map(same));
}

/**
 * Marks the whole words in which `text` parts from `other`.
 * @param {string} text
 * @param {string | null} other
 * @returns {Child[]}
 */
function highlight(text, other) {
  if (other === null || other === text) return [text];
  const [own, others] = [text, other].map((each) => each.split(/([^\p{L}\p{N}_])/u));
  if (own.length === others.length)
    return own.map((word, i) => (word === others[i] ? word : h("mark", "", word)));
  const most = Math.min(own.length, others.length);
  let [head, tail] = [0, 0];
  while (head < most && own[head] === others[head]) head++;
  while (head + tail < most && own.at(-1 - tail) === others.at(-1 - tail)) tail++;
  const middle = own.slice(head, own.length - tail).join("");
  const end = own.slice(own.length - tail).join("");
  return [own.slice(0, head).join(""), middle && h("mark", "", middle), end];
}

/** @param {Row} row */
function drawRow({ state, before, after, producer }) {
  const side = (/** @type {string | null} */ text, /** @type {"removed" | "added"} */ change) => {
    const other = change === "added" ? before : after;
    const classes = text === null ? "absent" : state === "changed" ? change : "";
    return h("div", classes, text === null ? [] : highlight(text, other));
  };
  const right = side(after, "added");
  if (producer !== undefined)
    right.append(button("link", () => select({ action: String(producer) }), "Open its action"));
  return h("div", `pair ${state}`, side(before, "removed"), right);
}

/**
 * @param {Row[]} rows
 * @param {string} noun
 * @returns {HTMLElement[]}
 */
function fold(rows, noun) {
  if (rows.length <= 1) return rows.map(drawRow);
  const unfold = () => [
    ...rows.slice(0, ROWS_ADDED).map(drawRow),
    ...fold(rows.slice(ROWS_ADDED), noun),
  ];
  return [expander("fold", countOf(rows.length, noun), unfold)];
}

/**
 * @param {Row[]} rows
 * @param {string} noun
 * @param {number} context how many unchanged rows to keep beside a change
 */
function drawFolded(rows, noun, context) {
  const parts = [];
  for (let start = 0, end = 0; start < rows.length; start = end) {
    const isSame = rows[start].state === "same";
    while (end < rows.length && (rows[end].state === "same") === isSame) end++;
    const run = rows.slice(start, end);
    const head = isSame ? (start > 0 ? context : 0) : CHANGES_SHOWN;
    const tail = Math.max(head, run.length - (isSame && end < rows.length ? context : 0));
    parts.push(
      run.slice(0, head).map(drawRow),
      fold(run.slice(head, tail), `${isSame ? "unchanged" : "more changed"} ${noun}`),
      run.slice(tail).map(drawRow),
    );
  }
  return parts.flat();
}

/**
 * @param {{title: string, noun: string, rows: Row[], isCompared: boolean}} part
 */
export function comparisonView({ title, noun, rows, isCompared }) {
  if (rows.length === 0) return null;
  const changes = rows.filter(({ state }) => state !== "same").length;
  const note = changes ? `${count(changes)} of ${count(rows.length)} changed` : "unchanged";
  const context = noun === "argument" ? CONTEXT : 0;
  return h(
    "section",
    { class: isCompared ? "comparison" : "comparison single", "aria-label": title },
    h("h3", "", title, isCompared && h("span", changes ? "count" : "quiet", note)),
    h("div", "pairs", isCompared ? drawFolded(rows, noun, context) : fold(rows, noun)),
  );
}
