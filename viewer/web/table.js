// Every action, in a table that filters and sorts.
import { badge } from "#causes";
import { button, fill, h, panel } from "#dom";
import { FILTER_KEYS, GROUPS } from "#filter";
import { count, countOf, duration } from "#format";
import { outcomeOf } from "#overview";
import { selection, select, watch } from "#selection";
import { showInTimeline } from "#timeline";
import { VirtualList } from "#virtual_list";

/** @typedef {import("#overview").Action} Action */
/** @typedef {import("#overview").Report} Report */

/**
 * @typedef {object} Column
 * @property {string} name
 * @property {string} title
 * @property {(action: Action) => string | number} key what it sorts by
 * @property {(action: Action) => import("#dom").Child | import("#dom").Child[]} cell
 */

// On a phone a row has two lines; see views.css.
const isNarrow = matchMedia("(width < 720px)");
const rowHeight = () => (isNarrow.matches ? 46 : 32);
const MOST_BADGES = 3;

/**
 * @param {Report} report
 * @param {Action} action
 */
function causeCell(report, action) {
  const causes = action.ran ? action.causes.map((index) => report.causes[index]) : [];
  const shown = causes.length > MOST_BADGES ? MOST_BADGES - 1 : MOST_BADGES;
  const title = causes.map((cause) => cause.title).join("\n");
  const more = causes.length > shown && `+${causes.length - shown}`;
  return h("span", { title }, causes.slice(0, shown).map(badge), more);
}

/**
 * The keyboard gets to the same place through the action's panel.
 * @param {Report} report
 * @param {Action} action
 */
function startLink(report, action) {
  const attributes = { class: "link", tabindex: -1, title: "Show in the timeline" };
  return button(attributes, () => showInTimeline(report, action), duration(action.start));
}

/**
 * @param {Report} report
 * @returns {Column[]}
 */
function columnsOf(report) {
  const name = (/** @type {string} */ text) => h("bdi", { title: text }, text);
  /** @type {Column[]} */
  const columns = [
    {
      name: "cause",
      title: "Cause",
      key: (action) => (action.ran ? (action.causes[0] ?? 98) : 99),
      cell: (action) => causeCell(report, action),
    },
    { name: "kind", title: "Kind", key: (action) => action.kind, cell: (action) => action.kind },
    { name: "target", title: "Target", key: (a) => a.target, cell: (a) => name(a.target) },
    { name: "file", title: "File", key: (a) => a.subject, cell: (a) => name(a.subject) },
    { name: "result", title: "Result", key: outcomeOf, cell: outcomeOf },
    {
      name: "start",
      title: "Start",
      key: (action) => action.start,
      cell: (action) => action.lane > 0 && startLink(report, action),
    },
    {
      name: "time",
      title: "Time",
      key: (action) => (action.ran ? action.millis : -1),
      cell: (action) => action.ran && duration(action.millis),
    },
  ];
  /** @type {Record<string, boolean>} */
  const isEmpty = {
    cause: report.causes.length === 0,
    start: report.schedule.lanes === 0,
    time: !report.summary.seconds,
  };
  return columns.filter((column) => !isEmpty[column.name]);
}

/**
 * Sorts the distinct keys, of which there are far fewer than actions. Equals keep the log's order.
 * @param {Action[]} actions
 * @param {Column} column
 * @param {boolean} descending
 */
function sorted(actions, column, descending) {
  const byKey = Map.groupBy(actions, column.key);
  const keys = [...byKey.keys()].sort((a, b) => (a < b === descending ? 1 : -1));
  return keys.flatMap((key) => byKey.get(key) ?? []);
}

/** @param {Report} report */
function controls(report) {
  const label = "Filter by target, file or kind";
  const find = h("input", { type: "search", placeholder: label, "aria-label": label });
  find.addEventListener("input", () => select({ find: find.value }, { series: "find" }));
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target === find || document.querySelector("dialog[open]"))
      return;
    event.preventDefault();
    find.focus();
  });
  const options = GROUPS.filter(({ test }) => report.actions.some(test)).map((group) =>
    h("option", { value: group.value }, group.label),
  );
  const all = h("option", { value: "" }, "All actions");
  const show = h("select", { "aria-label": "Which actions" }, all, options);
  show.addEventListener("change", () => select({ show: show.value }));
  watch(["find", "show"], () => {
    if (find.value !== selection.find) find.value = selection.find;
    show.value = selection.show;
  });
  return h("div", "tools", find, show);
}

/**
 * @param {Report} report
 * @param {Column[]} columns
 * @param {(order: Action[]) => void} onSorted
 */
function sortingHeader(report, columns, onSorted) {
  const usual = report.summary.seconds ? "-time" : columns[0].name;
  const cells = columns.map(({ name, title }) => {
    const [first, second] = name === "time" ? [`-${name}`, name] : [name, `-${name}`];
    const sort = () => select({ sort: (selection.sort || usual) === first ? second : first });
    return h("div", { class: name, role: "columnheader" }, button("", sort, title));
  });
  watch(["sort"], () => {
    const sort = selection.sort || usual;
    const descending = sort.startsWith("-");
    const column = columns.find(({ name }) => name === sort.replace("-", "")) ?? columns[0];
    const direction = descending ? "descending" : "ascending";
    cells.forEach((cell, i) => (cell.ariaSort = columns[i] === column ? direction : null));
    onSorted(sorted(report.actions, column, descending));
  });
  return h("div", { class: "row head", role: "row", "aria-rowindex": 1 }, cells);
}

/**
 * @param {Report} report
 * @param {Uint8Array} matches
 */
export function tableView(report, matches) {
  const columns = columnsOf(report);
  const total = h("p", { role: "status" });
  let order = report.actions;
  let rows = order;
  const open = (/** @type {number} */ position) => {
    list.cursor = position;
    if (rows[position]) select({ action: String(rows[position].index) });
  };
  /** @type {VirtualList} */
  const list = new VirtualList(rowHeight, (position) => {
    const id = position === list.cursor ? "cursor" : undefined;
    const row = h(
      "div",
      { class: "row", id, role: "row", "aria-rowindex": position + 2 },
      columns.map(({ name, cell }) =>
        h("div", { class: name, role: "gridcell" }, cell(rows[position])),
      ),
    );
    row.addEventListener("click", ({ target }) => {
      if (!(target instanceof HTMLButtonElement)) open(position);
    });
    return row;
  });

  const grid = h(
    "div",
    { role: "grid", tabindex: 0, "aria-label": "Actions", "aria-activedescendant": "cursor" },
    sortingHeader(report, columns, (actions) => (order = actions)),
    list.element,
  );
  grid.addEventListener("keydown", (event) => {
    if (event.target instanceof HTMLButtonElement) return;
    if (event.key === "Enter") open(list.cursor);
    if (event.key === "Enter" || list.move(event.key)) event.preventDefault();
  });
  watch([...FILTER_KEYS, "sort"], () => {
    rows = order.filter((action) => matches[action.index]);
    const all = countOf(order.length, "action");
    const millis = rows.reduce((sum, action) => sum + (action.ran ? action.millis : 0), 0);
    const time = millis > 0 && `, ${duration(millis)}`;
    fill(total, rows.length < order.length ? `${count(rows.length)} of ${all}` : all, time);
    grid.ariaRowCount = String(rows.length + 1);
    list.reset(rows.length);
  });
  list.reserve(report.actions.length);
  isNarrow.addEventListener("change", () => {
    list.reserve(report.actions.length);
    list.reset(rows.length);
  });
  return panel("actions", "Actions", [total, controls(report)], grid);
}
