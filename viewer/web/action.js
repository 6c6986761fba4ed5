// One action: the chain back to its cause, and how it differs from its earlier run.
import { badge, colourOf } from "#causes";
import { argumentRows, comparisonView, inputRows, pairRows } from "#comparison";
import { Details } from "#details";
import { button, fill, h, iconButton, withOptions } from "#dom";
import { duration } from "#format";
import { outcomeOf } from "#overview";
import { selection, select, watch } from "#selection";
import { showInTimeline } from "#timeline";

/** @typedef {import("#overview").Action} Action */
/** @typedef {import("#overview").Report} Report */
/** @typedef {ReturnType<Details["command"]>} Command */

/**
 * @param {Report} report
 * @param {Action} action
 * @param {Command} command
 */
function heading(report, action, command) {
  const facts = [
    outcomeOf(action),
    action.ran && report.timed && duration(action.millis),
    action.ran && command.runner,
    action.buildsTool && "Builds a tool for the build",
    action.onChain && "On the longest chain",
    action.lane > 0 && button("link", () => showInTimeline(report, action), "Show in the timeline"),
  ];
  return h(
    "header",
    "",
    h("h2", { id: "action-title" }, h("span", "quiet", `${action.kind} `), action.target),
    iconButton("close", "Close", () => select({ action: "" })),
    action.subject !== action.target && h("code", "", action.subject),
    h(
      "ul",
      "facts",
      facts.map((fact) => fact && h("li", "", fact)),
    ),
  );
}

/**
 * @param {Report} report
 * @param {Details} details
 * @param {Action} action
 */
function chainView(report, details, action) {
  const [first, ...others] = action.causes.map((index) => report.causes[index]);
  if (!first) return null;
  // A set, since a damaged log can hold a cycle.
  const path = new Set([action]);
  for (const step of path) if (step.upstream >= 0) path.add(report.actions[step.upstream]);
  const steps = [...path].reverse().flatMap((step) => {
    const through = details.through(step.index);
    const name = `${step.kind} ${step.subject}`;
    const open = () => select({ action: String(step.index) });
    return [
      through && h("li", "file", h("code", "", through)),
      h(
        "li",
        "step",
        step === action ? h("strong", "", name) : button("link", open, name),
        h("span", "quiet", step === action ? "this action" : step.target),
      ),
    ];
  });
  return h(
    "section",
    { class: "why", "aria-label": "Chain" },
    h("h3", "", action.ran ? "Why it ran" : "What reached it"),
    h(
      "ol",
      colourOf(first.index),
      h("li", "root", badge(first), h("span", "", withOptions(first.title))),
      steps,
    ),
    others.map((cause) => h("p", "", badge(cause), h("span", "", `Also: ${cause.title}`))),
  );
}

/**
 * What the comparison below cannot show.
 * @param {Command} command
 */
function notes({ baselineRun, commandsKnown, inputsKnown, changedOutput, differences }) {
  const has = (/** @type {string} */ name) => differences.some(({ section }) => section === name);
  return [
    baselineRun < 0 && "No earlier build has this action, so there is nothing to compare it with.",
    has("command digest") && "A hash shows that its command changed.",
    has("env digest") && "A hash shows that its environment changed.",
    !commandsKnown && "The evidence lacks the arguments and environment to compare.",
    !inputsKnown && "The evidence lacks the full lists of inputs.",
    changedOutput && ["It wrote a different ", h("code", "", changedOutput)],
  ].map((note) => note && h("p", "quiet", note));
}

/**
 * @param {Report} report
 * @param {Command} command
 * @param {ReturnType<Details["inputs"]>} inputs
 */
function comparisons(report, command, inputs) {
  const baseline = report.runs[command.baselineRun];
  const changes = (/** @type {string} */ name) =>
    command.differences.filter(({ section }) => section === name);
  // The engine compares nothing else once it finds that digests are of different kinds.
  const isPaired =
    Boolean(baseline) && !changes("setting").some(({ name }) => name === "hash function");
  const isCompared = isPaired && command.commandsKnown;
  const files = inputRows(command.inputsKnown ? inputs : { ...inputs, unchanged: [] });
  const settings = [
    ...changes("configuration").map((change) => ({ ...change, name: "configuration" })),
    ...changes("setting"),
  ];
  const parts = [
    { title: "Settings", noun: "setting", rows: pairRows([], settings), isCompared: true },
    {
      title: "Arguments",
      noun: "argument",
      rows: argumentRows(command),
      isCompared: Boolean(command.oldArgs),
    },
    {
      title: "Environment",
      noun: "variable",
      rows: pairRows(command.env, changes("env")),
      isCompared,
    },
    {
      title: "Platform",
      noun: "setting",
      rows: pairRows(command.platform, changes("platform")),
      isCompared,
    },
    { title: "Inputs", noun: "input", rows: files, isCompared: isPaired },
  ].map(comparisonView);
  const side = (/** @type {string} */ title, /** @type {{name: string}} */ run) =>
    h("div", "", h("strong", "", title), h("span", "", h("bdi", "", run.name)));
  const after = report.runs[report.runs.length - 1];
  const hasSides = baseline && parts.some(Boolean);
  return [hasSides && h("div", "sides", side("Before", baseline), side("After", after)), ...parts];
}

/** @param {Report} report */
export function actionView(report) {
  const dialog = h("dialog", { class: "action", "aria-labelledby": "action-title" });
  dialog.addEventListener("cancel", () => select({ action: "" }));
  // Not for a selection that ends outside, nor for the second half of the double click that opened it.
  let pressedOutside = false;
  dialog.addEventListener("mousedown", ({ target, detail }) => {
    pressedOutside = target === dialog && detail === 1;
  });
  dialog.addEventListener("click", ({ target }) => {
    if (target === dialog && pressedOutside) select({ action: "" });
  });
  /** @type {Promise<Details> | undefined} */
  let reading;
  const draw = async () => {
    if (!selection.action) return dialog.close();
    const details = await (reading ??= Details.read(report));
    const action = selection.action && report.actions[Number(selection.action)];
    if (!action) return dialog.close();
    const command = details.command(action.index);
    const sheet = h(
      "div",
      { class: "sheet", tabindex: -1 },
      heading(report, action, command),
      chainView(report, details, action),
      notes(command),
      comparisons(report, command, details.inputs(action.index)),
    );
    fill(dialog, sheet);
    if (!dialog.open) dialog.showModal();
    sheet.focus();
  };
  watch(["action"], draw);
  return dialog;
}
