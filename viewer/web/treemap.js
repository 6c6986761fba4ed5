// Files as tiles inside their folders, each as large as its weight.
import { button, fill, h } from "#dom";
import { hideTooltip, showTooltip } from "#tooltip";
import { divide } from "#treemap_layout";

/** @typedef {{name: string, path: string, weight: number, children: Map<string, Part>}} Part */
/** @typedef {import("#treemap_layout").Box} Box */
/** @typedef {{describe: (part: Part) => string[], choose: (part: Part) => void}} Handlers */

const HEADING = 22;
const MARGIN = 3;
const SMALLEST_OPEN = 72; // a narrower folder is drawn as one tile
const SMALLEST_AREA = 60; // smaller parts are left as their folder's background
const COLOURS = 5;
const DOMINANT = 0.8; // a folder with this share leaves the colours to its own parts

/**
 * @param {{path: string, weight: number}[]} files
 * @param {string} folder the root, with its final slash; or ""
 */
export function gather(files, folder) {
  /** @type {Part} */
  const root = { name: folder, path: folder, weight: 0, children: new Map() };
  for (const { path, weight } of files) {
    if (!weight || !path.startsWith(folder)) continue;
    let part = root;
    root.weight += weight;
    for (const name of path.slice(folder.length).split(/(?<=\/)/)) {
      const child = part.children.get(name) ?? {
        name,
        path: part.path + name,
        weight: 0,
        children: new Map(),
      };
      part.children.set(name, child);
      child.weight += weight;
      part = child;
    }
  }
  return root;
}

/**
 * A folder that holds only another is drawn as one with it.
 * @param {Part} part
 * @returns {Part}
 */
function joined(part) {
  const [only] = part.children.values();
  return part.children.size === 1 && only.children.size
    ? joined({ ...only, name: part.name + only.name })
    : part;
}

/**
 * @param {Part} part
 * @param {Box} box
 * @param {string} classes
 * @param {Handlers} handlers
 */
function tile(part, box, classes, { describe, choose }) {
  const attributes = { class: classes, "aria-label": part.path };
  const named = box.width > 40 && box.height > 18;
  const element = button(attributes, () => choose(part), named && h("span", "", part.name));
  element.style.cssText = `left:${box.x}px;top:${box.y}px;width:${box.width}px;height:${box.height}px`;
  element.addEventListener("pointermove", (at) => showTooltip(at, part.path, ...describe(part)));
  element.addEventListener("pointerleave", hideTooltip);
  return element;
}

/**
 * @param {Part} folder
 * @param {Box} box
 * @param {string} colour of the folder; "" at the top, where each part has its own
 * @param {Handlers} handlers
 * @returns {HTMLElement[]}
 */
function tilesOf(folder, box, colour, handlers) {
  const parts = [...folder.children.values()].map(joined).sort((a, b) => b.weight - a.weight);
  const weights = parts.map(({ weight }) => weight);
  return divide(weights, box).flatMap((inner, i) => {
    const { x, y, width, height } = inner;
    const own = colour || `c${i % COLOURS}`;
    if (!(width * height >= SMALLEST_AREA)) return [];
    if (!parts[i].children.size || Math.min(width, height) < SMALLEST_OPEN)
      return [tile(parts[i], inner, `tile ${own}`, handlers)];
    const dominates = parts[i].weight > DOMINANT * folder.weight;
    const room = {
      x: x + MARGIN,
      y: y + HEADING,
      width: width - 2 * MARGIN,
      height: height - HEADING - MARGIN,
    };
    return [
      tile(parts[i], inner, `tile folder ${own}`, handlers),
      ...tilesOf(parts[i], room, dominates ? colour : own, handlers),
    ];
  });
}

/**
 * @param {HTMLElement} element which is in the page, and so has its size
 * @param {Part} root
 * @param {Handlers} handlers
 */
export function drawTreemap(element, root, handlers) {
  const box = { x: 0, y: 0, width: element.clientWidth, height: element.clientHeight };
  fill(element, tilesOf(root, box, "", handlers));
}
