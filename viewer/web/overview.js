// Reads what viewer/page_overview.c wrote. The summary is the JSON report; see
// docs/report.schema.json.
import { openBundle } from "#bundle";

/**
 * @typedef {object} Cause
 * @property {number} index
 * @property {string} kind
 * @property {string} title
 * @property {{name: string, before: string | null, after: string | null}[]} changes
 * @property {boolean} changesTold
 * @property {string[]} details
 * @property {{name: string, spawns: number, seconds: number | null}[]} shares
 * @property {string[]} example
 * @property {{text: string, bazelrc: string[]} | null} fix
 * @property {number} spawns
 * @property {number | null} seconds
 * @property {number | null} wall_seconds
 * @property {number} sole_spawns
 * @property {number | null} sole_seconds
 */

/**
 * @typedef {object} Totals
 * @property {number} spawns
 * @property {number} reran
 * @property {number} cache_hits
 * @property {number | null} seconds
 * @property {number | null} wall_seconds
 * @property {Record<string, number> | null} phase_seconds
 */

/**
 * @typedef {object} Summary
 * @property {string} verdict
 * @property {string | null} timing
 * @property {Totals} summary
 * @property {{name: string, seconds: number}[]} phases
 * @property {Cause[]} causes
 * @property {{kind: string, text: string}[]} warnings
 * @property {{name: string, format: string, spawns: number}[]} runs
 */

/** @typedef {ReturnType<typeof readAction>} Action */
/** @typedef {Awaited<ReturnType<typeof readOverview>>} Report */

/** @param {string} owner a label, or a path where the log has no labels */
function packageOf(owner) {
  const colon = /^(@|\/\/)/.test(owner) ? owner.indexOf(":") : -1;
  return colon >= 0 ? owner.slice(0, colon) : owner.replace(/(^|\/)(_objs\/.*|[^/]*)$/s, "") || ".";
}

/**
 * @param {import("#bundle").Bundle} bundle
 * @param {number} index
 */
function readAction(bundle, index) {
  const flags = bundle.number();
  const kind = bundle.string() || "Action";
  const target = bundle.string();
  return {
    index,
    ran: Boolean(flags & 1),
    hit: Boolean(flags & 2),
    sameOutputs: Boolean(flags & 4),
    selected: Boolean(flags & 8),
    failed: Boolean(flags & 16),
    buildsTool: Boolean(flags & 32),
    kind,
    target,
    package: packageOf(target),
    subject: bundle.string(),
    millis: bundle.number(),
    lane: bundle.number(), // from 1; 0 without a start time
    start: bundle.number(),
    causes: bundle.numbers(),
    upstream: bundle.number() - 1,
    onChain: false,
  };
}

export async function readOverview() {
  const bundle = await openBundle("overview");
  /** @type {Summary} */
  const summary = JSON.parse(bundle.string());
  const pattern = bundle.string();
  summary.causes.forEach((cause, index) => {
    cause.index = index;
    cause.changesTold = Boolean(bundle.number());
  });
  const actions = bundle.list((index) => readAction(bundle, index));
  const schedule = {
    lanes: bundle.number(),
    millis: bundle.number(),
    chain: bundle.numbers().map((index) => actions[index]),
    chainMillis: bundle.number(),
  };
  for (const action of schedule.chain) action.onChain = true;
  return { ...summary, timed: summary.summary.seconds !== null, pattern, actions, schedule };
}

/** @param {Action} action */
export function outcomeOf(action) {
  if (!action.ran) return action.hit ? "Cache hit" : "Unchanged";
  if (action.failed) return "Failed";
  return action.sameOutputs ? "Ran, same outputs" : "Ran";
}

/** @param {number | null} seconds */
export const toMillis = (seconds) => Math.round((seconds ?? 0) * 1000);
