// Where the wall time went, as one strip from the start of the command to its end.
import { h } from "#dom";
import { duration, percent } from "#format";
import { toMillis } from "#overview";

/** @type {Record<string, string>} */
const NAMES = {
  lock: "Waiting for the lock",
  startup: "Startup",
  fetching: "Fetching",
  analysis: "Analysis",
  downloads: "Downloads",
  actions: "Actions",
  other: "Other",
};

/** @param {import("#overview").Report} report */
export function phasesView(report) {
  const whole = toMillis(report.summary.wall_seconds);
  const spans = report.phases.map(({ name, seconds }) =>
    h("span", {
      class: `phase-${name}`,
      style: `flex-grow: ${toMillis(seconds)}`,
      title: `${NAMES[name]}, ${duration(toMillis(seconds))}`,
    }),
  );
  const totals = Object.entries(report.summary.phase_seconds ?? {})
    .filter(([, seconds]) => seconds > 0)
    .map(([name, seconds]) =>
      h(
        "li",
        `phase-${name}`,
        NAMES[name],
        h("strong", "", duration(toMillis(seconds))),
        h("span", "quiet", percent(toMillis(seconds), whole)),
      ),
    );
  return h(
    "section",
    { class: "panel phases", "aria-label": "Wall time" },
    h("p", "", report.timing),
    spans.length > 0 && h("div", { class: "strip", "aria-hidden": "true" }, spans),
    totals.length > 0 && h("ul", "", totals),
  );
}
