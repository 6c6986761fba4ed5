// The page of `bzwhy --format html`.
import { h } from "#dom";
import { countOf } from "#format";
import { showPage } from "#frame";
import { readOverview } from "#overview";
import { reportView } from "#report";
import { select } from "#selection";

const report = await readOverview();
if (!location.hash && report.actions.some((action) => action.selected))
  select({ show: "matched" }, { replace: true });

// The directory that all the logs are in does not tell them apart.
const first = report.runs[0].name;
const directory = [...first.matchAll(/\//g)]
  .map(({ index }) => first.slice(0, index + 1))
  .findLast((start) => report.runs.every(({ name }) => name.startsWith(start) && name !== start));

const runs = report.runs.map(({ name, format, spawns }) => {
  const title = `${name}\n${format}, ${countOf(spawns, "action")}`;
  return h("span", { class: "run", title }, h("bdi", "", name.slice(directory?.length)));
});
const subject = runs.flatMap((run, index) => [index > 0 && "→", run]);
showPage(report.causes[0]?.title ?? report.verdict, subject, reportView(report, "h1"));
