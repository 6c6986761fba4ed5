// The picture of how each cause spread. A click zooms in, and filters the views below it too.
import { badge, colourOf } from "#causes";
import { button, fill, goTo, h, panel, withOptions } from "#dom";
import { countOf, duration } from "#format";
import { selection, select, watch } from "#selection";
import { LEVELS, isCurrent, layOut } from "#spread_layout";
import { hideTooltip, showTooltip } from "#tooltip";

/** @typedef {import("#overview").Report} Report */
/** @typedef {import("#spread_layout").Block} Block */

const HEADINGS = ["Cause", "Kind of action", "Package", "Target"];
const TWO_LINES = 46;

/** @param {Block} block */
const isChosen = (block) =>
  !block.isRest &&
  LEVELS.slice(0, block.level + 1).every((key) => block.zoom[key] === selection[key]);

/** @param {Block} block */
function choose(block) {
  if (!isCurrent(block)) select(block.zoom);
  else if (block.isRest) goTo(".actions");
  else select({ [LEVELS[block.level]]: "" });
}

/**
 * @param {Report} report
 * @param {Block} block
 */
function drawBlock(report, block) {
  const actions = countOf(block.actions.length, "action");
  const time = report.timed && duration(block.actions.reduce((sum, a) => sum + a.millis, 0));
  const cost = time ? `${time}, ${actions}` : actions;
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
    () => choose(block),
    block.level === 0 && badge(report.causes[block.cause]),
    h("span", "name", h("bdi", "", withOptions(block.name))),
    h("span", "cost", isTall ? cost : time || actions),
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

/** @param {Report} report */
export function spreadView(report) {
  const picture = h("div", "picture");
  const height = report.summary.reran <= 8 ? 180 : report.causes.length > 2 ? 380 : 280;
  /** @type {Map<Block, HTMLElement>} */
  let drawn = new Map();
  const focused = () => [...drawn].find(([, element]) => element === document.activeElement)?.[0];

  watch([...LEVELS], () => {
    const level = focused()?.level;
    const blocks = layOut(report, height);
    drawn = new Map(blocks.map((block) => [block, drawBlock(report, block)]));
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
  return panel("spread", "How it spread", [h("p", "", hint)], picture);
}
