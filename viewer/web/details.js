// Reads what viewer/page_details.c wrote, and spells out one action's part of it.
import { openBundle } from "#bundle";

/** @typedef {import("#bundle").Bundle} Bundle */
/** @typedef {{name: string, before: string | null, after: string | null}} Change */

const LACKS_COMMANDS = 1;
const LACKS_INPUTS = 2;

/** @param {Bundle} bundle */
const readValue = (bundle) => (bundle.number() ? bundle.stringId() : -1);

/** @param {Bundle} bundle */
function readDifferences(bundle) {
  const differences = [];
  for (let section; (section = bundle.string());) {
    const name = bundle.stringId();
    differences.push({ section, name, before: readValue(bundle), after: readValue(bundle) });
  }
  return differences;
}

/** @param {Bundle} bundle */
function readAction(bundle) {
  return {
    baselineRun: bundle.number() - 1,
    runner: bundle.stringId(),
    changedOutput: bundle.stringId(),
    through: bundle.stringId(),
    args: bundle.numbers(),
    oldArgs: bundle.number()
      ? { ranges: bundle.numbers(), removed: bundle.numbers(), added: bundle.numbers() }
      : null,
    env: bundle.numbers(),
    platform: bundle.numbers(),
    differences: readDifferences(bundle),
    inputs: bundle.number(),
    delta: bundle.number(),
  };
}

/**
 * The nodes below `root`, each once.
 * @template {{members: number[]}} T
 * @param {T[]} nodes
 * @param {number} root
 */
function walk(nodes, root) {
  const seen = new Set([root]);
  for (const index of seen) for (const member of nodes[index].members) seen.add(member);
  return [...seen].map((index) => nodes[index]);
}

export class Details {
  #bundle;
  #lacks;
  #actions;
  #words;
  #changes;
  #deltas;
  #sets;

  /**
   * @param {Bundle} bundle
   * @param {import("#overview").Report} report
   */
  constructor(bundle, report) {
    this.#bundle = bundle;
    this.#lacks = report.runs.map(() => bundle.number());
    this.#actions = report.actions.map(() => readAction(bundle));
    this.#words = bundle.list(() => bundle.stringId());
    this.#changes = bundle.list(() => ({
      name: bundle.stringId(),
      oldName: bundle.stringId(),
      before: readValue(bundle),
      after: readValue(bundle),
      producer: bundle.number() - 1,
    }));
    this.#deltas = bundle.list(() => ({ changes: bundle.numbers(), members: bundle.numbers() }));
    this.#sets = bundle.list((index) => ({
      files: bundle.list(() => bundle.stringId()),
      members: bundle.list(() => index - bundle.number()),
    }));
  }

  /** @param {import("#overview").Report} report */
  static async read(report) {
    return new Details(await openBundle("details"), report);
  }

  /** @param {number[]} ranges see viewer/phrases.h */
  #spell(ranges) {
    const words = [];
    for (let i = 0; i < ranges.length; i += 2)
      for (let at = ranges[i]; at < ranges[i] + ranges[i + 1]; at++)
        words.push(this.#bundle.text(this.#words[at]));
    return words;
  }

  /** @param {number[]} ranges */
  #spellPairs(ranges) {
    const words = this.#spell(ranges);
    return words.flatMap((name, i) => (i % 2 ? [] : [{ name, value: words[i + 1] }]));
  }

  /**
   * @param {{name: number, before: number, after: number}} change
   * @returns {Change}
   */
  #spellChange({ name, before, after }) {
    const text = (/** @type {number} */ id) => (id < 0 ? null : this.#bundle.text(id));
    return { name: this.#bundle.text(name), before: text(before), after: text(after) };
  }

  /**
   * The changed input through which its first cause reached an action, or "".
   * @param {number} index
   */
  through(index) {
    return this.#bundle.text(this.#actions[index].through);
  }

  /** @param {number} index */
  command(index) {
    const action = this.#actions[index];
    const lacks = this.#lacks[this.#lacks.length - 1] | this.#lacks[action.baselineRun];
    return {
      baselineRun: action.baselineRun,
      commandsKnown: !(lacks & LACKS_COMMANDS),
      inputsKnown: !(lacks & LACKS_INPUTS),
      runner: this.#bundle.text(action.runner),
      changedOutput: this.#bundle.text(action.changedOutput),
      args: this.#spell(action.args),
      oldArgs: action.oldArgs && { ...action.oldArgs, words: this.#spell(action.oldArgs.ranges) },
      env: this.#spellPairs(action.env),
      platform: this.#spellPairs(action.platform),
      differences: action.differences.map((difference) => ({
        ...this.#spellChange(difference),
        section: difference.section,
      })),
    };
  }

  /** @param {number} index */
  inputs(index) {
    const action = this.#actions[index];
    const paths = new Set(walk(this.#sets, action.inputs).flatMap((set) => set.files));
    const changes = new Set(walk(this.#deltas, action.delta).flatMap((delta) => delta.changes));
    const changed = [...changes].map((at) => {
      const change = this.#changes[at];
      paths.delete(change.name);
      const oldName = this.#bundle.text(change.oldName || change.name);
      return { ...this.#spellChange(change), oldName, producer: change.producer };
    });
    changed.sort((a, b) => (a.name < b.name ? -1 : 1));
    return { changed, unchanged: [...paths].map((id) => this.#bundle.text(id)).sort() };
  }
}
