// Lays out how causes spread: four columns, in which each block divides the one to its left.
import { chosenCause } from "#filter";
import { countOf } from "#format";
import { selection } from "#selection";

/** @typedef {import("#overview").Action} Action */
/** @typedef {import("#overview").Report} Report */
/** @typedef {{name: string, actions: Action[], weight: number}} Group */
/** @typedef {Record<(typeof LEVELS)[number], string>} Zoom */

/**
 * @typedef {object} Block
 * @property {number} level
 * @property {number} cause
 * @property {string} name
 * @property {Action[]} actions
 * @property {number} top
 * @property {number} height
 * @property {Zoom} zoom the selection that it stands for
 * @property {boolean} isRest it holds all that were too small to draw
 */

export const LEVELS = /** @type {const} */ (["cause", "kind", "package", "target"]);
const NO_ZOOM = { cause: "", kind: "", package: "", target: "" };
const LABEL_HEIGHT = 18;
const NAMES_LISTED = 6;
const LARGEST_SHOWN = 10; // of the block that was zoomed to, however small they are
const CAUSE_HEIGHT = 26; // at least, however little it cost

/**
 * Where a log has no times, every action weighs the same.
 * @param {Action[]} actions
 */
const weigh = (actions) => actions.reduce((sum, action) => sum + (action.millis || 1), 0);

/**
 * @param {Action[]} actions
 * @param {(action: Action) => string} nameOf
 * @returns {Group[]}
 */
function groupBy(actions, nameOf) {
  const byName = Map.groupBy(actions, nameOf);
  return [...byName].map(([name, members]) => ({ name, actions: members, weight: weigh(members) }));
}

/**
 * The pattern for a package and its neighbours, one directory deeper than `prefix`.
 * @param {string} name
 * @param {string} prefix
 */
function widen(name, prefix) {
  if (prefix.length >= name.length) return name;
  const slash = `${name}/`.indexOf("/", prefix.length);
  return `${`${name}/`.slice(0, slash + (name[slash + 1] === "/" ? 2 : 1))}...`;
}

/**
 * A large build has more packages than pixels, so they stay together, as in //app/..., until
 * there is room to tell most of them apart.
 * @param {Action[]} actions
 * @param {number} legible the weight of a block that can hold a label
 * @returns {Group[]}
 */
function groupPackages(actions, legible, prefix = "") {
  const groups = groupBy(actions, (action) => widen(action.package, prefix));
  return groups.flatMap((group) => {
    const name = group.actions[0].package;
    if (group.actions.every((action) => action.package === name)) return [{ ...group, name }];
    if (groups.length > 1 && group.weight < 2 * legible) return [group];
    const parts = groupPackages(group.actions, legible, group.name.slice(0, -3));
    const shown = parts.reduce((sum, { weight }) => sum + (weight < legible ? 0 : weight), 0);
    return groups.length === 1 || shown > group.weight / 2 ? parts : [group];
  });
}

/** @param {Block} block */
export const isCurrent = (block) => LEVELS.every((key) => block.zoom[key] === selection[key]);

/**
 * The heights of the groups that get a block of their own. What they leave can hold a label too.
 * @param {Block} parent
 * @param {Group[]} groups largest first
 */
function allot(parent, groups) {
  const whole = weigh(parent.actions);
  const heights = groups.map(({ weight }) => (weight * parent.height) / whole);
  if (parent.isRest) return groups.length === 1 ? heights : [];
  if (isCurrent(parent) && heights.some((height) => height < LABEL_HEIGHT)) {
    const blocks = Math.min(groups.length, LARGEST_SHOWN + 1);
    const spare = 1 - (blocks * LABEL_HEIGHT) / parent.height;
    const shown = groups.length === blocks ? heights : heights.slice(0, LARGEST_SHOWN);
    return shown.map((height) => LABEL_HEIGHT + height * spare);
  }
  const legible = heights.filter((height) => height >= LABEL_HEIGHT);
  const left = parent.height - legible.reduce((sum, height) => sum + height, 0);
  if (legible.length === groups.length || left >= LABEL_HEIGHT || !legible.length)
    return groups.length === 1 ? heights : legible;
  const shrunk = legible.map(
    (height) => (height * (parent.height - LABEL_HEIGHT)) / (parent.height - left),
  );
  const kept = shrunk.filter((height) => height >= LABEL_HEIGHT);
  return kept.length === groups.length - 1 ? [...kept, LABEL_HEIGHT] : kept;
}

/**
 * @param {Block} parent
 * @returns {Block[]} all the blocks to its right
 */
function divide(parent) {
  const level = parent.level + 1;
  const key = LEVELS[level];
  if (!key || key === "cause") return [];
  // A zoom to //app/... has no block of its own: the kind's block stands for it.
  if (key === "package" && selection.package.endsWith("/..."))
    parent = { ...parent, zoom: { ...parent.zoom, package: selection.package } };
  const groups =
    key === "package" && !parent.isRest
      ? groupPackages(parent.actions, (weigh(parent.actions) * LABEL_HEIGHT) / parent.height)
      : groupBy(parent.actions, (action) => action[key]);
  groups.sort((a, b) => b.weight - a.weight);

  let top = parent.top;
  const blocks = allot(parent, groups).map((height, i) => {
    const { name, actions } = groups[i];
    const zoom = { ...parent.zoom, [key]: name };
    top += height;
    return { ...parent, level, name, actions, top: top - height, height, zoom, isRest: false };
  });
  const rest = groups.slice(blocks.length);
  if (rest.length) {
    const actions = rest.flatMap((group) => group.actions);
    const left = new Set(actions.map((action) => action[key])).size;
    const names = rest
      .slice(0, NAMES_LISTED)
      .map((group) => group.name)
      .join(", ");
    const name = left > NAMES_LISTED ? countOf(left, blocks.length ? `more ${key}` : key) : names;
    const height = parent.top + parent.height - top;
    blocks.push({ ...parent, level, name, actions, top, height, isRest: true });
  }
  return blocks.flatMap((block) => [block, ...divide(block)]);
}

/**
 * What a striped block gathers, largest first.
 * @param {Block} rest
 */
export function partsOf(rest) {
  const key = /** @type {"kind" | "package" | "target"} */ (LEVELS[rest.level]);
  return groupBy(rest.actions, (action) => action[key])
    .sort((a, b) => b.weight - a.weight)
    .map(({ name, actions }) => ({ name, actions, zoom: { ...rest.zoom, [key]: name } }));
}

/**
 * An action that has several causes is drawn under each, so blocks agree with the ranked bars.
 * @param {Report} report
 * @param {Uint8Array} matches
 * @param {number} height which grows if there are many causes
 */
export function layOut(report, matches, height) {
  const byCause = report.causes.map(() => /** @type {Action[]} */ ([]));
  for (const action of report.actions)
    if (action.ran && matches[action.index])
      for (const cause of action.causes) byCause[cause].push(action);
  const causes = report.causes.filter(
    ({ index }) => byCause[index].length && (!selection.cause || index === chosenCause()),
  );
  const whole = causes.reduce((sum, { index }) => sum + weigh(byCause[index]), 0);
  const spare = Math.max(height - causes.length * CAUSE_HEIGHT, height / 2);
  let top = 0;
  return causes.flatMap(({ index, title }) => {
    const actions = byCause[index];
    const zoom = { ...NO_ZOOM, cause: String(index + 1) };
    const size = CAUSE_HEIGHT + (spare * weigh(actions)) / whole;
    const block = { level: 0, cause: index, name: title, actions, top, height: size, zoom };
    top += size;
    return [{ ...block, isRest: false }, ...divide({ ...block, isRest: false })];
  });
}
