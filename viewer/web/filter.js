// Which actions the selection leaves, and the bar that says so.
import { button, fill, h, icon } from "#dom";
import { selection, select, watch } from "#selection";

/** @typedef {import("#overview").Action} Action */
/** @typedef {import("#overview").Report} Report */

/** @type {import("#selection").Key[]} */
export const FILTER_KEYS = ["cause", "kind", "package", "target", "show", "find"];
export const NO_FILTERS = Object.fromEntries(FILTER_KEYS.map((key) => [key, ""]));

/** @type {{value: string, label: string, test: (action: Action) => boolean}[]} */
export const GROUPS = [
  { value: "ran", label: "Ran again", test: (action) => action.ran },
  {
    value: "wasted",
    label: "Ran, same outputs",
    test: (action) => action.ran && action.sameOutputs,
  },
  { value: "failed", label: "Failed", test: (action) => action.failed },
  { value: "hit", label: "Did not run", test: (action) => !action.ran },
  { value: "chain", label: "Longest chain", test: (action) => action.onChain },
  { value: "matched", label: "Matching --target", test: (action) => action.selected },
];

/** The index of the chosen cause, or -1. */
export const chosenCause = () => (selection.cause ? Number(selection.cause) - 1 : -1);

/**
 * @param {string} name
 * @param {string} pattern
 */
function inPackage(name, pattern) {
  return pattern.endsWith("/...") ? `${name}/`.startsWith(pattern.slice(0, -3)) : name === pattern;
}

/**
 * Whether the place of an action is the one that was zoomed to.
 * @param {Action} action
 */
function inZoom(action) {
  return (
    (!selection.kind || action.kind === selection.kind) &&
    (!selection.package || inPackage(action.package, selection.package)) &&
    (!selection.target || action.target === selection.target)
  );
}

/** @type {string[]} */
const searchTexts = [];

/** @param {Action} action */
const searchText = (action) =>
  (searchTexts[action.index] ??= `${action.kind} ${action.target} ${action.subject}`.toLowerCase());

/**
 * A mark for each action that passes, which stays up to date.
 * @param {Report} report
 */
export function trackMatches(report) {
  const matches = new Uint8Array(report.actions.length);
  watch(FILTER_KEYS, () => {
    const cause = chosenCause();
    const group = GROUPS.find(({ value }) => value === selection.show);
    const words = selection.find.toLowerCase().split(" ").filter(Boolean);
    for (const action of report.actions)
      matches[action.index] = Number(
        (!selection.cause || (action.ran && action.causes.includes(cause))) &&
          (!group || group.test(action)) &&
          inZoom(action) &&
          words.every((word) => searchText(action).includes(word)),
      );
  });
  return matches;
}

/** @param {import("#selection").Key} key */
function describe(key) {
  if (key === "cause") return `Cause ${selection.cause}`;
  if (key === "show") return GROUPS.find(({ value }) => value === selection.show)?.label ?? "";
  return key === "find" ? `“${selection.find}”` : selection[key];
}

export function filterBar() {
  const bar = h("nav", { class: "filters", "aria-label": "Filters" });
  const clear = () => select(NO_FILTERS);
  watch(FILTER_KEYS, () => {
    const chips = FILTER_KEYS.filter((key) => selection[key]).map((key) =>
      button(
        { class: "chip", "aria-label": `Remove the filter ${describe(key)}` },
        () => select({ [key]: "" }),
        h("span", "", describe(key)),
        icon("close"),
      ),
    );
    const hadFocus = bar.contains(document.activeElement);
    fill(bar, h("span", "", "Showing only"), chips, button("clear", clear, "Clear"));
    bar.hidden = chips.length === 0;
    const heir = chips.at(-1) ?? document.querySelector('[role="grid"]');
    if (hadFocus && heir instanceof HTMLElement) heir.focus({ preventScroll: true });
  });
  return bar;
}
