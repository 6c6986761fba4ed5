// The picture of how each cause spread. A click zooms in, and filters the views below it too.
import { badge, colourOf } from "#causes";
import { button, fill, firstRows, h, panel, withOptions } from "#dom";
import { FILTER_KEYS } from "#filter";
import { countOf, duration } from "#format";
import { selection, select, watch } from "#selection";
import { LEVELS, isCurrent, layOut, partsOf } from "#spread_layout";
import { hideTooltip, showTooltip } from "#tooltip";

/** @typedef {import("#overview").Report} Report */
/** @typedef {import("#spread_layout").Block} Block */

const HEADINGS = ["Cause", "Kind of action", "Package", "Target"];
const TWO_LINES = 46;
const PARTS_SHOWN = 24;

/** @param {Block} block */
const isChosen = (block) =>
  !block.isRest &&
  LEVELS.slice(0, block.level + 1).every((key) => block.zoom[key] === selection[key]);

/**
 * @param {Report} report
 * @param {Block["actions"]} members
 */
function costOf(report, members) {
  const actions = countOf(members.length, "action");
  const time = report.timed && duration(members.reduce((sum, a) => sum + a.millis, 0));
  return { whole: time ? `${time}, ${actions}` : actions, brief: time || actions };
}

/**
 * @param {Report} report
 * @param {Block} rest
 * @param {HTMLElement} list
 */
function listParts(report, rest, list) {
  const row = (/** @type {ReturnType<typeof partsOf>[number]} */ { name, actions, zoom }) =>
    h(
      "div",
      "",
      button("link", () => select(zoom), name),
      h("span", "quiet", costOf(report, actions).whole),
    );
  fill(list, firstRows(partsOf(rest), row, PARTS_SHOWN));
  list.querySelector("button")?.focus();
}

/**
 * @param {Report} report
 * @param {Block} block
 * @param {HTMLElement} list for the parts of a striped block
 */
function drawBlock(report, block, list) {
  const choose = () => {
    if (block.isRest) listParts(report, block, list);
    else select(isCurrent(block) ? { [LEVELS[block.level]]: "" } : block.zoom);
  };
  const { whole: cost, brief } = costOf(report, block.actions);
  const isTall = block.height >= TWO_LINES;
  const classes = [
    colourOf(block.cause),
    block.isRest && "rest",
    isTall && "tall",
    block.height >= 2 * TWO_LINES && "roomy",
  ];
  const element = button(
    {
      class: `block ${classes.filter(Boolean).join(" ")}`,
      style: `top: ${block.top}px; height: ${Math.max(block.height - 1, 0)}px`,
      tabindex: -1,
      "aria-label": `${block.name}: ${cost}`,
      "aria-pressed": String(isChosen(block)),
    },
    choose,
    block.level === 0 && badge(report.causes[block.cause]),
    h("span", "name", h("bdi", "", withOptions(block.name))),
    h("span", "cost", isTall ? cost : brief),
  );
  element.addEventListener("pointermove", (event) => showTooltip(event, block.name, cost));
  return element;
}

/**
 * The block that an arrow key leads to.
 * @param {Block[]} blocks
 * @param {Block} from
 * @param {string} key
 */
function neighbour(blocks, from, key) {
  const column = (/** @type {number} */ step) =>
    blocks.filter(({ level }) => level === from.level + step);
  if (key === "ArrowUp" || key === "ArrowDown")
    return column(0)[column(0).indexOf(from) + (key === "ArrowUp" ? -1 : 1)];
  if (key === "ArrowLeft" || key === "ArrowRight")
    return column(key === "ArrowLeft" ? -1 : 1).findLast(({ top }) => top < from.top + 1);
  return undefined;
}

/**
 * @param {Report} report
 * @param {Uint8Array} matches
 */
export function spreadView(report, matches) {
  const list = h("div", "parts");
  const picture = h("div", "picture");
  const height = report.summary.reran <= 8 ? 180 : report.causes.length > 2 ? 380 : 280;
  /** @type {Map<Block, HTMLElement>} */
  let drawn = new Map();
  const focused = () => [...drawn].find(([, element]) => element === document.activeElement)?.[0];

  watch(FILTER_KEYS, () => {
    const level = list.contains(document.activeElement) ? LEVELS.length - 1 : focused()?.level;
    fill(list);
    const blocks = layOut(report, matches, height);
    drawn = new Map(blocks.map((block) => [block, drawBlock(report, block, list)]));
    const elements = (/** @type {number} */ column) =>
      [...drawn].flatMap(([block, element]) => (block.level === column ? [element] : []));
    const bottom = Math.max(height, ...blocks.map((block) => block.top + block.height));
    const columns = HEADINGS.map((heading, column) => {
      const stack = h("div", { class: "stack", style: `height: ${bottom}px` }, elements(column));
      return h("div", { role: "group", "aria-label": heading }, h("h3", "", heading), stack);
    });
    fill(picture, blocks.length ? columns : h("p", "empty", "No action that ran matches."));
    elements(0)[0]?.setAttribute("tabindex", "0");
    if (level !== undefined) elements(level)[0]?.focus({ preventScroll: true });
  });

  picture.addEventListener("pointerleave", hideTooltip);
  picture.addEventListener("keydown", (event) => {
    const from = focused();
    const to = from && neighbour([...drawn.keys()], from, event.key);
    if (!to) return;
    event.preventDefault();
    drawn.get(to)?.focus();
  });
  const hint = `Sized by ${report.timed ? "time" : "number of actions"}. Click a block to zoom.`;
  return panel("spread", "How it spread", [h("p", "", hint)], picture, list);
}
