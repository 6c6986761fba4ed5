// The page at / of `bzwhy serve`. It reads what viewer/page_cache.c wrote.
import { hasBundle, openBundle } from "#bundle";
import { chartView } from "#chart";
import { h, prose } from "#dom";
import { bytes, count, countOf, duration, percent } from "#format";
import { showPage } from "#frame";
import { readOverview } from "#overview";
import { note, reportView } from "#report";

/** @typedef {{time: number, hits: number, misses: number, size: number, evicted: number}} Sample */
/** @typedef {Record<string, number>} Figures */

const COLUMNS = 60;
const COLUMN_MINUTES = [1, 2, 5, 10, 30, 60, 180, 360, 720, 1440];
const DAY = 86400;

/**
 * Adds minutes up into columns of equal length, which end with the last sample.
 * @param {Sample[]} samples
 */
function toColumns(samples) {
  const times = samples.map(({ time }) => time);
  const last = Math.max(...times);
  const least = (last - Math.min(...times)) / (COLUMNS - 1) / 60;
  const step =
    60 * (COLUMN_MINUTES.find((each) => each >= least) ?? Math.ceil(least / 1440) * 1440);
  const first = (Math.floor(last / step) - COLUMNS + 1) * step;
  const clock = new Intl.DateTimeFormat(undefined, {
    ...(Date.now() / 1000 - first > DAY / 2 && { month: "short", day: "numeric" }),
    ...(step < DAY && { hour: "2-digit", minute: "2-digit" }),
  });
  const columns = Array.from({ length: COLUMNS }, (_, i) => {
    const when = clock.format(1000 * (first + i * step));
    return { when, hits: 0, misses: 0, evicted: 0, size: /** @type {number | null} */ (null) };
  });
  for (const { time, hits, misses, size, evicted } of samples) {
    const column = columns[Math.floor((time - first) / step)];
    column.hits += hits;
    column.misses += misses;
    column.evicted += evicted;
    column.size = size;
  }
  // A store that nobody uses keeps its size.
  columns.forEach((column, i) => (column.size ??= columns[i - 1]?.size ?? null));
  return { columns, each: duration(step * 1000).replace(/ 00[a-z]$/, "") };
}

/**
 * @param {Sample[]} samples
 * @param {Figures} figures
 */
function charts(samples, figures) {
  const { columns, each } = toColumns(samples);
  const inBytes = (/** @type {"size" | "evicted"} */ key) => ({
    most: 2 ** Math.ceil(Math.log2(Math.max(2048, ...columns.map((column) => column[key] ?? 0)))),
    format: bytes,
    columns: columns.map((column) => ({
      when: column.when,
      value: column[key] || null,
      text: bytes(column[key] ?? 0),
    })),
  });
  const rates = columns.map(({ when, hits, misses }) => ({
    when,
    value: hits + misses ? hits / (hits + misses) : null,
    text:
      hits + misses
        ? `${percent(hits, hits + misses)} of ${countOf(hits + misses, "lookup")}`
        : "No lookups",
  }));
  const format = (/** @type {number} */ rate) => percent(rate, 1);
  const width = `Each column is ${each}`;
  const evictions = columns.some(({ evicted }) => evicted) ? width : "None in this time";
  const all = [
    {
      title: "Hit rate",
      hint: width,
      colour: "c0 rate",
      most: 1,
      format,
      columns: rates,
    },
    { title: "Size", hint: `Limit ${bytes(figures.maxSize)}`, colour: "c3", ...inBytes("size") },
    { title: "Evictions", hint: evictions, colour: "c1", ...inBytes("evicted") },
  ];
  return h("div", "charts", all.map(chartView));
}

/** @param {Figures} figures */
function tiles(figures) {
  const { hits, misses, size, maxSize, evictedMisses } = figures;
  const tile = (/** @type {string[]} */ ...[title, value, text]) =>
    h("div", "panel", h("dt", "", title), h("dd", "figure", value), h("dd", "quiet", text));
  const missesText = (/** @type {number} */ number) => countOf(number, "miss", "misses");
  const rate = hits + misses ? percent(hits, hits + misses) : "–";
  const entries = countOf(figures.evictedEntries, "entry", "entries");
  return h(
    "dl",
    "tiles",
    tile("Hit rate", rate, `${countOf(hits, "hit")}, ${missesText(misses)}`),
    tile(
      "Size",
      bytes(size),
      `${percent(size, maxSize)} full, ${countOf(figures.results, "result")}`,
    ),
    tile(
      "Evicted",
      bytes(figures.evictedBytes),
      `${entries}, causing ${missesText(evictedMisses)}`,
    ),
    tile("Served", bytes(figures.served), `${bytes(figures.received)} received`),
    figures.hasUpstream > 0 &&
      tile(
        "Upstream",
        countOf(figures.upstreamHits, "hit"),
        `${count(figures.upstreamQueued)} queued`,
      ),
  );
}

/**
 * @param {Figures} figures
 * @param {string} upstreamProblem
 */
function alerts({ diskFull, tooSmallAt, upstreamFailing }, upstreamProblem) {
  const when = new Date(tooSmallAt * 1000).toLocaleString();
  return [
    diskFull > 0 && note("The disk is full, so uploads are refused."),
    tooSmallAt > Date.now() / 1000 - DAY &&
      note(`The store is too small: an upload was refused at ${when}. Raise --max-size.`),
    upstreamFailing > 0 && note(`The upstream is failing: ${upstreamProblem}`),
  ];
}

const bundle = await openBundle("cache");
/** @type {Figures} */
const figures = Object.fromEntries(bundle.list(() => [bundle.string(), bundle.number()]));
const upstreamProblem = bundle.string();
const samples = bundle.list(() => ({
  time: bundle.number(),
  hits: bundle.number(),
  misses: bundle.number(),
  size: bundle.number(),
  evicted: bundle.number(),
}));
const noMisses = bundle.string();
const misses = hasBundle("overview")
  ? reportView(await readOverview(), "h2")
  : [h("p", "panel quiet no-misses", prose(noMisses))];

showPage(
  "Build cache",
  [location.host],
  [
    h("h1", "verdict", "Build cache"),
    ...alerts(figures, upstreamProblem),
    tiles(figures),
    samples.length > 0 && charts(samples, figures),
    h("p", "eyebrow", "Recent misses"),
    ...misses,
  ],
);
