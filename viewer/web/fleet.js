// What `bzwhy fleet` reports, on the server's page. It reads what viewer/fleet_json.c wrote.
import { colourOf, fixBox } from "#causes";
import { h, panel, prose, withOptions } from "#dom";
import { count, countOf, duration, moment, percent } from "#format";

/** @typedef {{spawns: number, seconds: number}} Cost */
/** @typedef {{id: string, machine: string | null, time: number}} Sighting */
/** @typedef {{name: string, hits: number, misses: number}} Rate */

/**
 * @typedef {object} FleetCause
 * @property {string | null} title
 * @property {number} spawns
 * @property {number} seconds
 * @property {number} builds
 * @property {(Cost & {name: string | null})[]} machines
 * @property {Sighting} first
 * @property {Sighting} last
 * @property {string} trend
 * @property {{text: string, bazelrc: string[]} | null} fix
 */

/**
 * @typedef {object} Fleet
 * @property {string} verdict
 * @property {FleetCause[]} causes
 * @property {{output: string, times: number, time: number}[]} conflicts
 * @property {Rate[]} machines
 * @property {Rate[]} tokens
 * @property {Rate[]} prefixes
 * @property {{text: string | null}} eviction
 */

const MOST_ROWS = 20;

/** @param {Cost} cost */
export const costOf = ({ spawns, seconds }) =>
  seconds ? duration(seconds * 1000) : countOf(spawns, "action");

/**
 * @param {FleetCause} cause
 * @param {number} index
 * @param {string} base
 */
function causeView(cause, index, base) {
  const link = (/** @type {Sighting} */ { id, time }) =>
    h("a", { class: "link", href: `${base}/builds/${id}` }, moment(time));
  const machines = cause.machines.slice(0, 6).map((each) => `${each.name} (${costOf(each)})`);
  const reach = `${countOf(cause.spawns, "action")} in ${countOf(cause.builds, "build")}`;
  const seen =
    cause.builds > 1
      ? ["First ", link(cause.first), ", last ", link(cause.last), `. Trend: ${cause.trend}.`]
      : ["Seen ", link(cause.first), "."];
  return h(
    "li",
    "waste",
    h(
      "h3",
      "",
      h("span", `badge ${colourOf(index)}`, String(index + 1)),
      h("span", "title", withOptions(cause.title ?? "")),
      h("strong", "", costOf(cause)),
    ),
    h("p", "", `${reach}, on ${machines.join(", ")}.`),
    h("p", "quiet", seen),
    cause.fix && fixBox(cause.fix),
  );
}

/**
 * @param {Fleet} fleet
 * @param {string} base the URL of the prefix
 * @param {boolean} hasBuilds
 */
export function fleetView({ verdict, causes, conflicts }, base, hasBuilds) {
  const list = causes.slice(0, MOST_ROWS).map((cause, index) => causeView(cause, index, base));
  const outputs = conflicts.map(({ output, times, time }) =>
    h("li", "", h("code", "", output), ` ${countOf(times, "time")}, last ${moment(time)}`),
  );
  const hint = h("p", "", "Two uploads for one key differed in these");
  return [
    hasBuilds &&
      panel("hours", "Where the time goes", [], h("p", "", prose(verdict)), h("ol", "", list)),
    outputs.length > 0 && panel("conflicts", "Not reproducible", [hint], h("ul", "", outputs)),
  ];
}

/**
 * @param {string} title
 * @param {Rate[]} rates
 * @param {(name: string) => string} show
 */
function rateTable(title, rates, show) {
  const rows = rates
    .slice(0, MOST_ROWS)
    .map(({ name, hits, misses }) =>
      h(
        "tr",
        "",
        h("th", { scope: "row" }, show(name)),
        h("td", "number", percent(hits, hits + misses)),
        h("td", "number quiet", `of ${count(hits + misses)}`),
      ),
    );
  return rows.length > 0 && panel("rate", title, [], h("table", "", h("tbody", "", rows)));
}

/** @param {Fleet} fleet */
export function ratesView({ machines, tokens, prefixes, eviction }) {
  return [
    rateTable("Hit rate by machine", machines, (name) => name),
    rateTable("Hit rate by token", tokens, (name) => name || "No token"),
    rateTable("Hit rate by prefix", prefixes, (name) => `/${name}`),
    eviction.text && panel("eviction", "Eviction", [], h("p", "", prose(eviction.text))),
  ];
}
