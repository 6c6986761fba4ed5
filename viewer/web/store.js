// The whole store's figures and charts, on the server's page.
import { chartView } from "#chart";
import { h } from "#dom";
import { bytes, count, countOf, percent, roundDuration } from "#format";
import { note } from "#report";

/** @typedef {{time: number, hits: number, misses: number, size: number, evicted: number}} Sample */

/**
 * What /status serves.
 * @typedef {Record<Figure, number> & {
 *   too_small: boolean,
 *   disk_full: boolean,
 *   upstream: {working: boolean, queued: number, last_problem: string | null} | null,
 * }} Status
 */

/**
 * @typedef {"size" | "max_size" | "results" | "results_stored" | "result_hits" | "result_misses"
 *   | "evicted_misses" | "evicted_entries" | "evicted_bytes" | "served_bytes" | "received_bytes"
 *   | "upstream_hits"} Figure
 */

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
  return { columns, each: roundDuration(step * 1000) };
}

/**
 * @param {Sample[]} samples
 * @param {Status} figures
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
      legend: ["Hits", "Misses"],
      most: 1,
      format,
      columns: rates,
    },
    {
      title: "Size",
      hint: `Limit ${bytes(figures.max_size)}`,
      colour: "c3",
      legend: ["In use"],
      ...inBytes("size"),
    },
    {
      title: "Evictions",
      hint: evictions,
      colour: "c1",
      legend: ["Evicted"],
      ...inBytes("evicted"),
    },
  ];
  return h("div", "charts", all.map(chartView));
}

/** @param {Status} figures */
function tiles(figures) {
  const { result_hits: hits, result_misses: misses, size, max_size: maxSize, upstream } = figures;
  const tile = (/** @type {string[]} */ ...[title, value, text]) =>
    h("div", "panel", h("dt", "", title), h("dd", "figure", value), h("dd", "quiet", text));
  const missesText = (/** @type {number} */ number) => countOf(number, "miss", "misses");
  const rate = hits + misses ? percent(hits, hits + misses) : "–";
  const entries = countOf(figures.evicted_entries, "entry", "entries");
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
      bytes(figures.evicted_bytes),
      `${entries}, causing ${missesText(figures.evicted_misses)}`,
    ),
    tile("Served", bytes(figures.served_bytes), `${bytes(figures.received_bytes)} received`),
    upstream &&
      tile("Upstream", countOf(figures.upstream_hits, "hit"), `${count(upstream.queued)} queued`),
  );
}

/** @param {Status} status */
export function storeAlerts({ disk_full: diskFull, too_small: tooSmall, upstream }) {
  return [
    diskFull && note("The disk is full, so uploads are refused."),
    tooSmall && note("The store is too small: it refused an upload this week. Raise --max-size."),
    upstream?.working === false && note(`The upstream is failing: ${upstream.last_problem}`),
  ];
}

/**
 * @param {Status} status
 * @param {number[][]} rows
 */
export function storeView(status, rows) {
  const samples = rows.map(([time, hits, misses, size, evicted]) => ({
    time,
    hits,
    misses,
    size,
    evicted,
  }));
  return [tiles(status), samples.length > 0 && charts(samples, status)];
}
