// The list of published builds, with its filters. Any two can be compared.
import { button, fill, h, panel } from "#dom";
import { costOf } from "#fleet";
import { count, countOf, moment, percent } from "#format";
import { choose, chosen } from "#query";

/**
 * @typedef {object} Build
 * @property {string} id
 * @property {string} name
 * @property {string | null} machine
 * @property {string | null} commit
 * @property {string | null} branch
 * @property {string | null} command
 * @property {string | null} cause
 * @property {string[]} metadata
 * @property {boolean} failed
 * @property {number} time
 * @property {number} cache_hits
 * @property {number} spawns
 * @property {number} seconds
 */

const PAGE = 25;
const HEADINGS = ["Compare", "Finished", "Name", "Machine", "Commit", "Hits", "Ran", "Top cause"];
const FILTERS = /** @type {const} */ (["name", "machine", "branch"]);

/** @param {Build} build */
function matches(build) {
  const { id, commit, command, cause, metadata, failed } = build;
  const words = [id, commit, command, cause, failed && "failed", ...metadata];
  const text = [...FILTERS.map((key) => build[key]), ...words].filter(Boolean).join(" ");
  return (
    FILTERS.every((key) => !chosen(key) || chosen(key) === build[key]) &&
    text.toLowerCase().includes(chosen("find").toLowerCase())
  );
}

/**
 * @param {Build} build
 * @param {string} base
 */
function cells(build, base) {
  const { id, name, machine, commit, branch, cache_hits: hits, spawns } = build;
  const title = [build.command, ...build.metadata].filter(Boolean).join("\n");
  return [
    h("td", "", h("a", { class: "link", href: `${base}/builds/${id}`, title }, moment(build.time))),
    h("td", "", name, build.failed && h("span", "quiet", " failed")),
    h("td", "", machine),
    h("td", "", h("code", "", commit?.slice(0, 8)), branch && ` ${branch}`),
    h("td", "number", hits + spawns ? percent(hits, hits + spawns) : "–"),
    h("td", "number", spawns ? costOf(build) : "–"),
    h("td", "why", build.cause),
  ];
}

/** @param {() => void} onChange */
function filtersView(onChange) {
  const selects = FILTERS.map((key) => h("select", { "aria-label": key, name: key }));
  const find = h("input", {
    type: "search",
    name: "find",
    "aria-label": "Find",
    placeholder: "Find",
  });

  /** @param {Build[]} builds */
  function offer(builds) {
    FILTERS.forEach((key, index) => {
      const values = new Set([chosen(key), ...builds.map((build) => build[key] ?? "")]);
      const options = [...values.add("")]
        .sort()
        .map((value) =>
          h("option", { value, selected: value === chosen(key) }, value || `Any ${key}`),
        );
      fill(selects[index], options);
    });
  }

  find.value = chosen("find");
  for (const control of [...selects, find])
    control.addEventListener(control === find ? "input" : "change", () => {
      choose(control.name, control.value);
      onChange();
    });
  return { element: h("div", "controls", selects, find), offer };
}

export function buildsView() {
  /** @type {Build[]} */
  let builds = [];
  /** @type {Build[]} */
  let picked = [];
  let base = "";
  let limit = PAGE;
  const body = h("tbody");
  const total = h("p");
  const compare = h("p", { class: "compare", "aria-live": "polite" });
  const more = button("link", () => ((limit += 4 * PAGE), drawRows()), "Show more");
  const filters = filtersView(drawRows);

  function drawCompare() {
    const [before, after] = [...picked].sort((a, b) => a.time - b.time);
    const href = after && `${base}/builds/${after.id}?against=${before.id}`;
    fill(
      compare,
      href ? h("a", { class: "link", href }, "Compare these two") : "Tick two to compare",
    );
    for (const box of body.querySelectorAll("input"))
      box.checked = picked.some(({ id }) => id === box.value);
  }

  /** @param {Build} build */
  function row(build) {
    const label = `Compare ${build.name} ${build.id.slice(0, 8)}`;
    const box = h("input", { type: "checkbox", value: build.id, "aria-label": label });
    box.addEventListener("change", () => {
      const others = picked.filter(({ id }) => id !== build.id);
      picked = box.checked ? [...others.slice(-1), build] : others;
      drawCompare();
    });
    return h("tr", "", h("td", "", box), cells(build, base));
  }

  function drawRows() {
    const shown = builds.filter(matches);
    fill(body, shown.slice(0, limit).map(row));
    fill(total, `${count(shown.length)} of ${countOf(builds.length, "build")}`);
    more.hidden = shown.length <= limit;
    drawCompare();
  }

  const head = h(
    "tr",
    "",
    HEADINGS.map((name) => h("th", { scope: "col" }, name)),
  );
  const table = h("div", "scrolls", h("table", "", h("thead", "", head), body));
  const element = panel("builds", "Builds", [total, compare], filters.element, table, more);
  element.hidden = true;

  /**
   * @param {Build[]} newest the latest first
   * @param {string} url of their prefix
   */
  function show(newest, url) {
    picked = url === base ? picked : [];
    [builds, base] = [newest, url];
    element.hidden = builds.length === 0;
    filters.offer(builds);
    drawRows();
  }
  return { element, show };
}
