// The causes, as ranked bars with their fixes.
import { button, fill, firstRows, goTo, h, icon, prose, withOptions } from "#dom";
import { NO_FILTERS } from "#filter";
import { countOf, duration, percent } from "#format";
import { toMillis } from "#overview";
import { select } from "#selection";

/** @typedef {import("#overview").Cause} Cause */
/** @typedef {import("#overview").Report} Report */

export const COLOURS = 5;
const OPEN_CAUSES = 3;

/**
 * The class that gives an element the colour of a cause. Minor causes share one.
 * @param {number | undefined} index
 */
export const colourOf = (index) => `c${Math.min(index ?? COLOURS, COLOURS)}`;

/**
 * Colour is never the only sign of a cause.
 * @param {Cause} cause
 */
export function badge(cause) {
  return h("span", { class: `badge ${colourOf(cause.index)}` }, String(cause.index + 1));
}

/**
 * @param {Report} report
 * @param {Cause} cause
 */
function measure(report, cause) {
  const { seconds, reran, wall_seconds: wall } = report.summary;
  if (wall) {
    const total = cause.wall_seconds ?? 0;
    const part = cause.spawns ? cause.sole_spawns / cause.spawns : 1;
    return { sole: total * part, total, whole: wall, unit: "wall time" };
  }
  const total = cause.seconds ?? 0;
  if (seconds || total)
    return {
      sole: cause.sole_seconds ?? 0,
      total,
      whole: Math.max(seconds ?? 0, total),
      unit: "time",
    };
  const whole = reran || cause.spawns;
  return { sole: cause.sole_spawns, total: cause.spawns, whole, unit: "actions" };
}

/**
 * @param {Report} report
 * @param {Cause} cause
 */
function bar(report, cause) {
  const { sole, total, whole, unit } = measure(report, cause);
  const shared = total > sole && report.actions.length > 0;
  const title =
    `${percent(total, whole)} of the ${unit}` +
    (shared ? "; other causes share the hatched part" : "");
  return h(
    "span",
    { class: "bar", role: "img", title, "aria-label": title },
    h(
      "span",
      { style: `width: ${(100 * total) / whole}%` },
      shared && h("span", { class: "shared", style: `width: ${100 - (100 * sole) / total}%` }),
    ),
  );
}

/** @param {Cause["changes"][number]} change */
function changeRow({ name, before, after }) {
  // A flag spells its own name.
  const prefix = (after ?? before)?.startsWith(name) ? "" : `${name}: `;
  return h(
    "div",
    "change",
    before !== null && h("div", "removed", prefix + before),
    after !== null && h("div", "added", prefix + after),
  );
}

/** @param {Cause["shares"][number]} share */
function shareRow({ name, spawns, seconds }) {
  return h(
    "div",
    "share",
    h("code", "", name),
    h("span", "quiet", countOf(spawns, "action")),
    seconds !== null && h("span", "", duration(toMillis(seconds))),
  );
}

/**
 * Takes the text as it is shown, so that no control character reaches a terminal.
 * @param {HTMLElement} source
 * @param {HTMLElement} control
 */
async function copy(source, control) {
  try {
    await navigator.clipboard.writeText(source.textContent);
  } catch {
    // Browsers withhold the clipboard from pages that came over plain HTTP.
    getSelection()?.selectAllChildren(source);
    if (!document.execCommand("copy")) return;
  }
  fill(control, icon("tick"), "Copied");
  setTimeout(() => fill(control, icon("copy"), "Copy"), 2000);
}

/** @param {NonNullable<Cause["fix"]>} fix */
export function fixBox(fix) {
  const lines = fix.bazelrc.map((line) => h("span", "", withOptions(line), "\n"));
  const source = h("pre", "", lines);
  const onCopy = (/** @type {HTMLElement} */ control) => copy(source, control);
  return h(
    "div",
    "fix",
    h("p", "", h("strong", "", "Fix "), prose(fix.text)),
    lines.length > 0 &&
      h("div", "snippet", source, button("tool copy", onCopy, icon("copy"), "Copy")),
  );
}

/**
 * @param {Report} report
 * @param {Cause} cause
 */
function explanation(report, cause) {
  const showActions = () => {
    select({ ...NO_FILTERS, cause: String(cause.index + 1) });
    goTo(".spread");
  };
  const untold = cause.changesTold ? [] : cause.changes;
  const rows = cause.shares.length
    ? firstRows(cause.shares, shareRow)
    : firstRows(untold, changeRow);
  const hasActions = report.actions.length > 0 && cause.spawns > 0;
  const steps = cause.example.map((name) => h("li", "", h("code", "", name)));
  return h(
    "div",
    "explanation",
    rows.length > 0 && h("div", "rows", rows),
    cause.details.map((detail) => h("p", "", prose(detail))),
    steps.length > 0 && h("ol", { class: "example", "aria-label": "For example" }, steps),
    hasActions && button("link focus", showActions, "Show only this cause"),
  );
}

/**
 * @param {Report} report
 * @param {Cause} cause
 */
function causeCard(report, cause) {
  const actions = countOf(cause.spawns, "action");
  const seconds = cause.wall_seconds ?? cause.seconds;
  const isPriced = cause.spawns > 0 || Boolean(seconds);
  const cost =
    seconds === null
      ? [h("strong", "", actions)]
      : [
          cause.spawns > 0 && h("span", "quiet", actions),
          h("strong", "", duration(toMillis(seconds))),
        ];
  return h(
    "details",
    { class: `cause ${colourOf(cause.index)}`, open: cause.index < OPEN_CAUSES },
    h(
      "summary",
      "",
      badge(cause),
      h("span", "title", withOptions(cause.title)),
      h("span", "cost", isPriced ? cost : []),
      icon("unfold"),
      isPriced && bar(report, cause),
    ),
    h("div", "body", explanation(report, cause), cause.fix && fixBox(cause.fix)),
  );
}

/** @param {Report} report */
export function causesView(report) {
  const cards = firstRows(report.causes, (cause) => causeCard(report, cause));
  return h("section", { class: "panel causes", "aria-label": "Causes" }, cards);
}
