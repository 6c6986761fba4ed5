// Paints a stretch of the build: the longest chain on top, and below it a row for each lane.
import { COLOURS } from "#causes";
import { clamp, printable } from "#dom";
import { chosenCause } from "#filter";
import { roundDuration } from "#format";
import { selection } from "#selection";

/** @typedef {import("#overview").Action} Action */
/** @typedef {import("#overview").Report} Report */
/** @typedef {{from: number, to: number}} Span */
/** @typedef {{left: number, top: number, width: number, height: number}} Bar */

const AXIS = 22;
const ROW = 24;
const LABEL = 20;
const MOST_HEIGHT = 320; // of all the lanes together
const TICK_PIXELS = 90;
const LEAST_MARK = 4; // of an action that must be seen, however short it was
const REACH = 4; // of the pointer
const STEPS = [1, 2, 5, 10, 20, 50, 100, 200, 500, 1e3, 2e3, 5e3, 1e4, 3e4].concat(
  [1, 2, 5, 10, 30, 60, 120, 360, 720, 1440].map((minutes) => minutes * 6e4),
);

/**
 * Unlike a duration, a point on the axis must differ from its neighbours.
 * @param {number} millis
 * @param {number} step
 */
function tickLabel(millis, step) {
  if (millis === 0) return "0";
  if (step >= 6e4) return roundDuration(millis);
  const seconds = `${(millis % 6e4) / 1000}s`;
  const minutes = `${Math.floor(millis / 6e4)}m`;
  return millis < 6e4 ? seconds : millis % 6e4 ? `${minutes} ${seconds}` : minutes;
}

export class TimelineCanvas {
  #canvas;
  #report;
  #matches;
  #lanesTop;
  #laneHeight;

  /** @type {Span} */
  span;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Report} report
   * @param {Uint8Array} matches
   */
  constructor(canvas, report, matches) {
    const { lanes, chain, millis } = report.schedule;
    this.#canvas = canvas;
    this.#report = report;
    this.#matches = matches;
    this.#lanesTop = AXIS + LABEL + (chain.length ? ROW + LABEL + 4 : 0);
    this.#laneHeight = Math.min(ROW, MOST_HEIGHT / lanes);
    this.span = { from: 0, to: millis };
    canvas.style.height = `${Math.ceil(this.#lanesTop + lanes * this.#laneHeight)}px`;
  }

  /** @param {number} x */
  timeAt(x) {
    const { from, to } = this.span;
    return from + clamp(x / this.#canvas.clientWidth, 0, 1) * (to - from);
  }

  /** Those that pass the filters, in the order that they started. */
  actionsInView() {
    const { from, to } = this.span;
    return this.#report.actions
      .filter(({ lane, index }) => lane && this.#matches[index])
      .filter(({ start, millis }) => start <= to && start + millis >= from)
      .sort((a, b) => a.start - b.start);
  }

  /**
   * The nearest action that passes the filters, if one is within reach of a point.
   * @param {number} x
   * @param {number} y
   */
  actionAt(x, y) {
    let [nearest, least] = [/** @type {Action | undefined} */ (undefined), REACH];
    this.#eachBar((action, bar) => {
      if (!this.#matches[action.index]) return;
      const across = x - clamp(x, bar.left, bar.left + bar.width);
      const distance = Math.hypot(across, y - clamp(y, bar.top, bar.top + bar.height));
      if (distance <= least) [nearest, least] = [action, distance];
    });
    return nearest;
  }

  /**
   * Visits the bars in view. An action of the longest chain has two.
   * @param {(action: Action, bar: Bar) => void} visit
   */
  #eachBar(visit) {
    const { from, to } = this.span;
    const whole = this.#canvas.clientWidth;
    const scale = whole / (to - from);
    const isFiltered = this.#matches.includes(0);
    /** @type {(action: Action, top: number, room: number) => void} */
    const place = (action, top, room) => {
      const left = Math.max((action.start - from) * scale, 0);
      const right = Math.min((action.start + action.millis - from) * scale, whole);
      if (right < left) return;
      const standsOut = action.onChain || (isFiltered && this.#matches[action.index]);
      const least = standsOut ? LEAST_MARK : 0.6;
      const width = Math.max(right - left > 3 ? right - left - 1 : right - left, least);
      const height = Math.max(room > 6 ? room - 2 : room, least);
      visit(action, { left: Math.min(left, whole - width), top, width, height });
    };
    for (const action of this.#report.schedule.chain) place(action, AXIS + LABEL, ROW);
    for (const action of this.#report.actions)
      if (action.lane)
        place(action, this.#lanesTop + (action.lane - 1) * this.#laneHeight, this.#laneHeight);
  }

  draw() {
    const { clientWidth: width, clientHeight: height } = this.#canvas;
    const context = this.#canvas.getContext("2d");
    if (!context || !width) return;
    this.#canvas.width = width * devicePixelRatio;
    this.#canvas.height = height * devicePixelRatio;
    context.scale(devicePixelRatio, devicePixelRatio);
    const style = getComputedStyle(this.#canvas);
    context.font = `11px ${style.fontFamily}`;
    context.textBaseline = "middle";

    const { schedule } = this.#report;
    this.#drawAxis(context, style, width, height);
    if (schedule.chain.length) context.fillText("Longest chain", 0, AXIS + LABEL / 2);
    context.fillText("All actions", 0, this.#lanesTop - LABEL / 2);
    if (schedule.chain.length) this.#drawLinks(context, width);
    // What passes the filters is painted last, so that nothing covers it.
    const paint = this.#barPainter(context, style);
    for (const pass of this.#matches.includes(0) ? [0, 1] : [1])
      this.#eachBar((action, bar) => this.#matches[action.index] === pass && paint(action, bar));
    if (selection.marked) this.#outline(context, style, Number(selection.marked));
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {CSSStyleDeclaration} style
   * @param {number} index
   */
  #outline(context, style, index) {
    context.strokeStyle = style.getPropertyValue("--text");
    context.lineWidth = 2;
    this.#eachBar((action, { left, top, width, height }) => {
      if (action.index === index) context.strokeRect(left - 1, top - 1, width + 2, height + 2);
    });
  }

  /**
   * Joins the chain's actions, which had to wait for their turns.
   * @param {CanvasRenderingContext2D} context
   * @param {number} width
   */
  #drawLinks(context, width) {
    const { from, to } = this.span;
    const { chain } = this.#report.schedule;
    const [left, right] = [chain[0], chain[chain.length - 1]].map(({ start }) =>
      clamp(((start - from) * width) / (to - from), 0, width),
    );
    context.fillRect(left, AXIS + LABEL + ROW / 2 - 2, right - left, 1);
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {CSSStyleDeclaration} style
   * @param {number} width
   * @param {number} height
   */
  #drawAxis(context, style, width, height) {
    const { from, to } = this.span;
    const least = ((to - from) * TICK_PIXELS) / width;
    const step = STEPS.find((each) => each >= least) ?? Math.ceil(least / 864e5) * 864e5;
    for (let time = Math.ceil(from / step) * step; time < to; time += step) {
      const x = Math.round(((time - from) * width) / (to - from));
      const label = tickLabel(time, step);
      context.fillStyle = style.getPropertyValue("--line");
      context.fillRect(x, 2, 1, x < TICK_PIXELS ? AXIS - 8 : height);
      context.fillStyle = style.getPropertyValue("--quiet");
      if (x + 5 + context.measureText(label).width <= width) context.fillText(label, x + 5, 9);
    }
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {CSSStyleDeclaration} style
   * @returns {(action: Action, bar: Bar) => void}
   */
  #barPainter(context, style) {
    const colour = (/** @type {string} */ name) => style.getPropertyValue(`--${name}`);
    const fills = Array.from({ length: COLOURS + 1 }, (_, i) => colour(`c${i}`));
    const inks = Array.from({ length: COLOURS + 1 }, (_, i) => colour(`on-c${i}`));
    const [hit, dimmed, text] = ["hit", "dimmed", "text"].map(colour);
    const chosen = chosenCause();
    return (action, { left, top, width: size, height: tall }) => {
      const isMatch = this.#matches[action.index];
      const cause = Math.min(chosen >= 0 ? chosen : (action.causes[0] ?? COLOURS), COLOURS);
      context.fillStyle = !isMatch ? dimmed : action.ran ? fills[cause] : hit;
      context.fillRect(left, top, size, tall);
      if (isMatch && action.ran && chosen < 0 && action.causes.length > 1) {
        context.fillStyle = fills[Math.min(action.causes[1], COLOURS)];
        context.fillRect(left, top, size, tall / 5);
      }
      if (action.onChain && isMatch) {
        context.fillStyle = text;
        context.fillRect(
          left,
          top + tall - Math.min(3, tall),
          Math.max(size, 1),
          Math.min(3, tall),
        );
      }
      if (size < 44 || tall < 14 || !isMatch) return;
      context.save();
      context.beginPath();
      context.rect(left, top, size - 4, tall);
      context.clip();
      context.fillStyle = action.ran ? inks[cause] : text;
      const name = action.subject.slice(action.subject.lastIndexOf("/") + 1);
      context.fillText(printable(name), left + 5, top + tall / 2 + 1);
      context.restore();
    };
  }
}
