// The build over time: drag to zoom, click to open an action.
import { COLOURS, badge } from "#causes";
import { button, clamp, goTo, h, iconButton, panel } from "#dom";
import { FILTER_KEYS, NO_FILTERS } from "#filter";
import { countOf, duration } from "#format";
import { outcomeOf } from "#overview";
import { selection, select, watch } from "#selection";
import { TimelineCanvas } from "#timeline_canvas";
import { hideTooltip, showTooltip } from "#tooltip";

/** @typedef {import("#overview").Action} Action */
/** @typedef {import("#overview").Report} Report */

const SHORTEST_SPAN = 10;
const DRAG_PIXELS = 5;
const MARGIN = 4; // on each side of an action that is pointed out, in its own lengths

/**
 * The selection's `time` for that span, moved to lie within the build.
 * @param {Report} report
 * @param {number} from
 * @param {number} to
 */
function timeOf(report, from, to) {
  const whole = report.schedule.millis;
  const length = Math.round(Math.max(to - from, SHORTEST_SPAN));
  const start = Math.round(clamp(from, 0, whole - length));
  return length >= whole ? "" : `${start}-${start + length}`;
}

/**
 * @param {Report} report
 * @param {Action} action
 */
export function showInTimeline(report, { index, start, millis }) {
  const time = timeOf(report, start - MARGIN * millis, start + (MARGIN + 1) * millis);
  select({ action: "", marked: String(index), time });
  goTo(".timeline");
  document.querySelector("canvas")?.focus({ preventScroll: true });
}

/**
 * @param {Report} report
 * @param {TimelineCanvas} painter
 * @param {HTMLCanvasElement} canvas
 * @param {HTMLElement} brush
 */
function followPointer(report, painter, canvas, brush) {
  /** @type {number | undefined} */
  let pressedAt;
  canvas.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    pressedAt = event.offsetX;
    canvas.setPointerCapture(event.pointerId);
  });
  canvas.addEventListener("pointermove", (event) => {
    const x = clamp(event.offsetX, 0, canvas.clientWidth);
    const action = pressedAt === undefined && painter.actionAt(x, event.offsetY);
    canvas.style.cursor = action ? "pointer" : "";
    if (pressedAt !== undefined) {
      brush.hidden = false;
      brush.style.left = `${Math.min(x, pressedAt)}px`;
      brush.style.width = `${Math.abs(x - pressedAt)}px`;
    }
    if (!action) return hideTooltip();
    const cause = action.ran && report.causes[action.causes[0]];
    const outcome = `${outcomeOf(action)}, ${duration(action.millis)}`;
    showTooltip(
      event,
      action.subject,
      `${action.kind} ${action.target}`,
      outcome,
      cause && cause.title,
    );
  });
  canvas.addEventListener("pointerup", ({ offsetX: x, offsetY: y }) => {
    if (pressedAt === undefined) return;
    const action = painter.actionAt(x, y);
    const [left, right] = [Math.min(x, pressedAt), Math.max(x, pressedAt)];
    if (right - left >= DRAG_PIXELS)
      select({ time: timeOf(report, painter.timeAt(left), painter.timeAt(right)) });
    else if (action) select({ action: String(action.index), marked: String(action.index) });
  });
  canvas.addEventListener("lostpointercapture", () => {
    pressedAt = undefined;
    brush.hidden = true;
  });
  canvas.addEventListener("pointerleave", hideTooltip);
}

/** @param {Report} report */
function legend(report) {
  const { chain, chainMillis } = report.schedule;
  const listChain = () => {
    select({ ...NO_FILTERS, show: "chain", sort: "start" });
    goTo(".actions");
  };
  const entry = (/** @type {Node} */ mark, /** @type {Node | string} */ text) =>
    h("li", "", mark, h("span", "", text));
  const chainText = `Longest chain: ${countOf(chain.length, "action")}, ${duration(chainMillis)}`;
  return h(
    "ul",
    "legend",
    report.causes.slice(0, COLOURS).map((cause) => entry(badge(cause), cause.title)),
    report.causes.length > COLOURS && entry(h("span", `swatch c${COLOURS}`), "Other causes"),
    report.summary.cache_hits > 0 && entry(h("span", "swatch hit"), "Cache hit"),
    chain.length > 0 && entry(h("span", "swatch chain"), button("link", listChain, chainText)),
  );
}

/**
 * @param {Report} report
 * @param {TimelineCanvas} painter
 * @returns {Record<string, () => void>} what each key does
 */
function keyMoves(report, painter) {
  const series = { series: "timeline" };
  /** Moves each end by a part of the length in view. */
  const mover = (/** @type {number} */ left, /** @type {number} */ right) => () => {
    const { from, to } = painter.span;
    select({ time: timeOf(report, from + left * (to - from), to + right * (to - from)) }, series);
  };
  const neighbour = (/** @type {number} */ step) => {
    const shown = painter.actionsInView();
    const at = shown.findIndex(({ index }) => String(index) === selection.marked);
    return String(shown[at < 0 ? 0 : clamp(at + step, 0, shown.length - 1)]?.index ?? "");
  };
  return {
    "+": mover(0.25, -0.25),
    "=": mover(0.25, -0.25),
    "-": mover(-0.5, 0.5),
    0: () => select({ time: "" }, series),
    ArrowLeft: mover(-0.25, -0.25),
    ArrowRight: mover(0.25, 0.25),
    ArrowUp: () => select({ marked: neighbour(-1) }, series),
    ArrowDown: () => select({ marked: neighbour(1) }, series),
    Enter: () => select({ marked: neighbour(0), action: neighbour(0) }),
  };
}

/**
 * @param {Report} report
 * @param {Uint8Array} matches
 */
export function timelineView(report, matches) {
  const whole = report.schedule.millis;
  const label =
    "Timeline. Plus and minus zoom, left and right move, up and down choose an action, Enter opens it.";
  const canvas = h("canvas", { tabindex: 0, role: "img", "aria-label": label });
  const brush = h("div", { class: "brush", hidden: true });
  const painter = new TimelineCanvas(canvas, report, matches);
  followPointer(report, painter, canvas, brush);

  const moves = keyMoves(report, painter);
  canvas.addEventListener("keydown", (event) => {
    if (!moves[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    moves[event.key]();
  });

  const reset = button("tool", moves[0], "Whole build");
  watch([...FILTER_KEYS, "time", "marked"], () => {
    const [from, to] = selection.time.split("-").map(Number);
    painter.span = from < to && to <= whole ? { from, to } : { from: 0, to: whole };
    if (!selection.time && document.activeElement === reset) canvas.focus();
    reset.hidden = !selection.time;
    painter.draw();
  });
  new ResizeObserver(() => painter.draw()).observe(canvas);
  addEventListener("themechange", () => painter.draw());

  const zoomOut = iconButton("minus", "Zoom out", moves["-"]);
  const zoomIn = iconButton("plus", "Zoom in", moves["+"]);
  const hint = h("p", "", `${duration(whole)} from the first action to the last. Drag to zoom.`);
  const beside = [hint, h("div", "tools", reset, zoomOut, zoomIn)];
  return panel("timeline", "Timeline", beside, h("div", "plot", canvas, brush), legend(report));
}
