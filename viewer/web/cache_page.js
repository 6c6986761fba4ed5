// The page at / of `bzwhy serve`. It draws what analyzer/serve/overview.c sends, and keeps asking.
import { buildsView } from "#builds";
import { button, fill, h, panel, prose } from "#dom";
import { fleetView, ratesView } from "#fleet";
import { moment } from "#format";
import { showPage } from "#frame";
import { choose, chosen } from "#query";
import { note } from "#report";
import { storeAlerts, storeView } from "#store";

/**
 * Times are microseconds. What the reader may not see is absent.
 * @typedef {object} Overview
 * @property {string} user
 * @property {boolean} needs_token
 * @property {string} prefix
 * @property {string[]} prefixes
 * @property {import("#store").Status} [status]
 * @property {number[][]} [samples]
 * @property {import("#fleet").Fleet} [fleet]
 * @property {import("#builds").Build[]} [builds] absent while `version` stays the same
 * @property {string} [version]
 * @property {number} [uploaded]
 * @property {number} [missed]
 */

const REFRESH_MILLIS = 3000;
const PATIENCE_MILLIS = 10000;
const PERIODS = [1, 7, 30, 365];

/** @param {string} prefix */
const baseOf = (prefix) => location.origin + (prefix && `/${prefix}`);

/**
 * A part of the page that is drawn again only if its data changed, so that it keeps the focus.
 * @param {string} name its class
 */
function region(name) {
  const element = h("div", `region ${name}`);
  let drawn = "";
  /**
   * @param {unknown} data
   * @param {() => import("#dom").Child[]} draw
   */
  const update = (data, draw) => {
    if (drawn !== (drawn = JSON.stringify([data]))) fill(element, draw());
  };
  return { element, update };
}

/**
 * @param {string} label
 * @param {string[][]} options values and their names
 * @param {string} value
 * @param {(value: string) => void} onChange
 */
function chooser(label, options, value, onChange) {
  const items = options.map(([each, name]) =>
    h("option", { value: each, selected: each === value }, name),
  );
  const control = h("select", { "aria-label": label }, items);
  control.addEventListener("change", () => onChange(control.value));
  return h("label", "", `${label} `, control);
}

/** @param {Overview} overview */
function controls({ user, needs_token: needsToken, prefix, prefixes }) {
  if (!prefixes.length)
    return [
      h("span", "quiet", "Builds are shown only to a reader with a token."),
      needsToken &&
        h("a", { class: "link sign-in", href: `${location.origin}/sign-in` }, "Sign in"),
    ];
  const names = [...new Set([prefix, ...prefixes])].sort().map((each) => [each, `/${each}`]);
  const periods = PERIODS.map((days) => [String(days), days > 1 ? `${days} days` : "1 day"]);
  /** @param {string} key */
  const change = (key) => (/** @type {string} */ value) => {
    choose(key, key === "prefix" ? `/${value}` : value);
    refresh();
  };
  return [
    chooser("Prefix", names, prefix, change("prefix")),
    chooser("Period", periods, chosen("days") || "30", change("days")),
    user && h("span", "quiet", `Signed in as ${user}`),
  ];
}

/** @param {Overview} overview */
function setup({ prefix, needs_token: needsToken, fleet }) {
  const isUsed = fleet?.prefixes.some(({ name }) => name === prefix);
  const token = `machine ${location.hostname} login bzwhy password TOKEN`;
  const connect = [
    h("p", "", "To connect Bazel, put this in .bazelrc:"),
    h("pre", "", `build --remote_cache=${baseOf(prefix)}`),
    needsToken && h("p", "", prose("And in ~/.netrc, a token from `bzwhy cache token create`:")),
    needsToken && h("pre", "", token),
  ];
  return panel(
    "setup",
    isUsed ? "Publish builds" : "Get started",
    [],
    !isUsed && h("div", "", connect),
    h("p", "", "To see here which builds waste time, and why, publish them:"),
    h("pre", "", "BZWHY_PUBLISH=ci bzwhy bazel test //..."),
  );
}

/** @param {Overview} overview */
function misses({ prefix, status, uploaded = 0, missed = 0 }) {
  const href = `${baseOf(prefix)}/misses${uploaded ? `?until=${uploaded}` : ""}`;
  const when = uploaded ? `, of ${moment(uploaded / 1e6)},` : "";
  const isEmpty = status ? status.results === 0 : !uploaded;
  const wasUsed = uploaded > 0 || (status?.results_stored ?? 0) > 0;
  return panel(
    "misses",
    "Misses",
    [],
    isEmpty
      ? h("p", "quiet", wasUsed ? "The cache holds no results now." : "No result is uploaded yet.")
      : h("p", "", h("a", { class: "link", href }, `Why the latest upload${when} had missed`)),
    missed > uploaded &&
      h(
        "p",
        "quiet unexplained",
        `A client missed at ${moment(missed / 1e6)} and has uploaded nothing, so the cache `,
        prose("cannot say why. `bzwhy` on that machine can."),
      ),
  );
}

const regions = {
  stale: region("stale"),
  controls: region("controls"),
  alerts: region("alerts"),
  setup: region("start"),
  fleet: region("fleet"),
  store: region("store"),
  rates: region("rates"),
  misses: region("latest"),
};
const builds = buildsView();
let version = "";
let shownPrefix = "";
let shownAt = 0;
let requests = 0;

/** @param {Overview} overview */
function draw(overview) {
  const { user, prefix, prefixes, status, samples, fleet } = overview;
  const base = baseOf(prefix);
  if (overview.builds) builds.show(overview.builds, base);
  version = overview.version ?? "";
  shownPrefix = `/${prefix}`;
  const needsSetup = fleet && version.startsWith("0-");
  const figures = status && { ...status, ServerTime: 0 };
  regions.controls.update([user, prefix, [...prefixes].sort()], () => controls(overview));
  regions.alerts.update(figures, () => (status ? storeAlerts(status) : []));
  regions.setup.update([needsSetup, prefix, fleet?.prefixes.length], () => [
    needsSetup && setup(overview),
  ]);
  regions.fleet.update([needsSetup, fleet?.verdict, fleet?.causes, fleet?.conflicts], () =>
    fleet ? fleetView(fleet, base, !needsSetup) : [],
  );
  regions.store.update([figures, samples], () => (status ? storeView(status, samples ?? []) : []));
  regions.rates.update(fleet, () => (fleet ? ratesView(fleet) : []));
  regions.misses.update([prefix, overview.uploaded, overview.missed, status?.results], () => [
    fleet && misses(overview),
  ]);
}

/** @param {string} problem */
function staleNote(problem) {
  const since = shownAt ? ` This is how things stood at ${moment(shownAt / 1000)}. ` : " ";
  return note(problem, since, button("link", refresh, "Try again"));
}

async function ask() {
  // Once a prefix is on the screen it stays there, whichever is used next.
  const prefix = chosen("prefix") || shownPrefix;
  const query = new URLSearchParams({
    days: chosen("days") || "30",
    have: prefix === shownPrefix ? version : "",
    exact: prefix ? "1" : "",
  });
  const url = `${baseOf(prefix.slice(1))}/overview?${query}`;
  const reply = await fetch(url, { signal: AbortSignal.timeout(PATIENCE_MILLIS) });
  if (reply.ok) return /** @type {Overview} */ (await reply.json());
  return `The server refuses: ${(await reply.text()).replace(/^bzwhy: /, "").trim()}.`;
}

async function refresh() {
  const request = ++requests;
  const answer = await ask().catch(() => "The server does not answer.");
  if (request !== requests) return;
  const problem = typeof answer === "string" && answer;
  if (typeof answer !== "string") {
    draw(answer);
    shownAt = Date.now();
  }
  regions.stale.update(problem, () => [problem && staleNote(problem)]);
}

await refresh();
const { stale, alerts, fleet, store, rates } = regions;
showPage(
  "Build cache",
  [location.host],
  [
    h("h1", "verdict", "Build cache"),
    ...[stale, regions.controls, alerts, regions.setup, fleet].map(({ element }) => element),
    builds.element,
    ...[store, rates, regions.misses].map(({ element }) => element),
  ],
);
for (;;) {
  await new Promise((resolve) => setTimeout(resolve, REFRESH_MILLIS));
  if (!document.hidden) await refresh();
}
