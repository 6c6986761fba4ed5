// The page of `bzwhy hotspots`. It reads what viewer/page_hotspots.c wrote.
import { openBundle } from "#bundle";
import { button, fill, h, panel } from "#dom";
import { countOf, duration, percent } from "#format";
import { showPage } from "#frame";
import { select, selection, watch } from "#selection";
import { drawTreemap, gather } from "#treemap";

/** @typedef {{spawns: number, millis: number}} Cost */
/** @typedef {Cost & {path: string, edits: number, chain: (Cost & {target: string})[]}} File */

const LISTED = 15;

const bundle = await openBundle("hotspots");
const readCost = () => ({ spawns: bundle.number(), millis: bundle.number() });
const verdict = bundle.string();
const timed = bundle.number() > 0;
const notes = bundle.list(() => bundle.string());
/** @type {File[]} */
const files = bundle.list(() => ({
  path: bundle.string(),
  ...readCost(),
  edits: bundle.number(),
  chain: bundle.list(() => ({ target: bundle.string(), ...readCost() })),
}));
const fileByPath = new Map(files.map((file) => [file.path, file]));
const anyEdits = files.some(({ edits }) => edits);

const countsEdits = () => anyEdits && selection.show !== "one";
const weightOf = (/** @type {File} */ file) =>
  (timed ? file.millis : file.spawns) * (countsEdits() ? file.edits : 1);
const sayWeight = (/** @type {number} */ weight) =>
  timed ? duration(weight) : countOf(weight, "action");
const sayCost = (/** @type {Cost} */ { spawns, millis }) =>
  countOf(spawns, "action") + (timed ? `, ${duration(millis)}` : "");
const sayFile = (/** @type {File} */ file) =>
  `One edit: ${sayCost(file)}` + (anyEdits ? `. ${countOf(file.edits, "edit")} in git` : "");

const crumbs = h("nav", { class: "crumbs", "aria-label": "Folder" });
const measures = h("span", "measures");
const map = h("div", "treemap");
const ranking = h("ol", "ranking");
const chosen = h("div", { "aria-live": "polite" });

function drawControls() {
  const names = selection.package.split(/(?<=\/)/).filter(Boolean);
  const crumb = (/** @type {string} */ name, /** @type {number} */ depth) =>
    button("", () => select({ package: names.slice(0, depth).join("") }), name);
  fill(crumbs, ["//", ...names].map(crumb));
  const measure = (/** @type {string} */ show, /** @type {string} */ name) =>
    button({ "aria-pressed": String(selection.show === show) }, () => select({ show }), name);
  fill(measures, anyEdits && [measure("", "All edits"), measure("one", "One edit")]);
}

function drawFolder() {
  const weighed = files
    .filter(({ path }) => path.startsWith(selection.package))
    .map((file) => ({ path: file.path, weight: weightOf(file) }))
    .sort((a, b) => b.weight - a.weight);
  const root = gather(weighed, selection.package);
  drawTreemap(map, root, {
    describe: ({ path, weight }) => {
      const file = fileByPath.get(path);
      const share = `${sayWeight(weight)}, ${percent(weight, root.weight)} of this map`;
      return file ? [share, sayFile(file)] : [share];
    },
    choose: ({ path }) => select(fileByPath.has(path) ? { target: path } : { package: path }),
  });
  const row = (/** @type {{path: string, weight: number}} */ { path, weight }) =>
    h(
      "li",
      "",
      button("", () => select({ target: path }), h("code", "", path), sayWeight(weight)),
    );
  fill(ranking, weighed.slice(0, LISTED).map(row));
}

function drawFile() {
  const file = fileByPath.get(selection.target) ?? files[0];
  const steps = file.chain.map((step) =>
    h("li", "", h("code", "", step.target), h("span", "quiet", sayCost(step))),
  );
  fill(
    chosen,
    h("h3", "", file.path),
    h("p", "", `${sayFile(file)}.`),
    h(
      "p",
      "quiet",
      steps.length
        ? "Its costliest chain, with what it reaches by way of each target:"
        : "Only the costliest files have their chains; --target narrows the list.",
    ),
    h("ol", "steps", steps),
  );
}

showPage(
  "Hotspots",
  ["Hotspots"],
  [
    h("h1", "verdict", verdict),
    ...notes.map((note) => h("p", "quiet", note)),
    panel("hotspots", "Map", [crumbs, measures], map),
    h(
      "div",
      "hotspot-details",
      panel("hotspots", "Costliest files", [], ranking),
      panel("hotspots", "Why it is costly", [], chosen),
    ),
  ],
);
watch(["package", "show"], drawControls);
watch(["package", "show"], drawFolder);
watch(["target"], drawFile);
addEventListener("resize", drawFolder);
