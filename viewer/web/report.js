// A whole report, as both pages show it.
import { actionView } from "#action";
import { causesView } from "#causes";
import { h, icon, prose } from "#dom";
import { filterBar, trackMatches } from "#filter";
import { phasesView } from "#phases";
import { spreadView } from "#spread";
import { tableView } from "#table";
import { timelineView } from "#timeline";

const NO_TIMELINE =
  "There is no timeline, since this evidence does not say when each action started. " +
  "The compact log of Bazel 7.1 and later does.";

// These only say what kind of evidence the report is from.
const ROUTINE = ["misses_only", "reconstructed"];

/** @param {import("#dom").Child[]} text */
export const note = (...text) => h("p", { class: "note", role: "note" }, text);

/** @param {string} reason */
function allClear(reason) {
  const title = h("h2", "", "Nothing to fix");
  return h("section", "panel clear", icon("tick"), title, h("p", "", reason));
}

/**
 * @param {import("#overview").Report} report
 * @param {"h1" | "h2"} heading
 */
export function reportView(report, heading) {
  const { causes, actions, schedule } = report;
  const matches = trackMatches(report);
  const isClear = causes.length === 0 && report.warnings.length === 0 && !report.pattern;
  const reason = actions.length
    ? "No work was repeated."
    : "An execution log lists only what Bazel ran or took from a cache, and this one is empty.";
  return [
    h(heading, "verdict", report.verdict),
    ...report.warnings.map((warning) =>
      ROUTINE.includes(warning.kind)
        ? h("p", { class: "quiet routine", role: "note" }, prose(warning.text))
        : note(...prose(warning.text)),
    ),
    report.timing !== null && phasesView(report),
    isClear && allClear(reason),
    causes.length > 0 && causesView(report),
    causes.some((cause) => cause.spawns > 0) && actions.length > 0 && spreadView(report, matches),
    schedule.lanes > 0 && timelineView(report, matches),
    schedule.lanes === 0 && actions.length > 0 && h("p", "untimed quiet", NO_TIMELINE),
    actions.length > 0 && tableView(report, matches),
    filterBar(),
    actionView(report),
  ];
}
