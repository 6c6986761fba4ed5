// A small column chart over time, for the cache's page.
import { clamp, fill, h, panel } from "#dom";
import { hideTooltip, showTooltip } from "#tooltip";

/**
 * @typedef {object} Column
 * @property {string} when
 * @property {number | null} value null where nothing was measured
 * @property {string} text
 */

/**
 * @typedef {object} Chart
 * @property {string} title
 * @property {string} hint
 * @property {string} colour a class
 * @property {string[]} legend what the columns stand for, and what the space above them does
 * @property {number} most the value at the top
 * @property {(value: number) => string} format
 * @property {Column[]} columns
 */

/**
 * The arrow keys read out one column after another.
 * @param {HTMLElement} plot
 * @param {Column[]} columns
 */
function keyboardReadout(plot, columns) {
  const readout = h("p", { class: "readout", "aria-live": "polite" });
  let at = columns.length - 1;
  const show = (/** @type {number} */ index) => {
    plot.children[at].classList.remove("current");
    at = clamp(index, 0, columns.length - 1);
    plot.children[at].classList.add("current");
    fill(readout, `${columns[at].when}: ${columns[at].text}`);
  };
  plot.addEventListener("focus", () => show(at));
  plot.addEventListener("keydown", (event) => {
    const to = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: Infinity }[event.key];
    if (to === undefined) return;
    event.preventDefault();
    show(to);
  });
  return readout;
}

/** @param {Chart} chart */
export function chartView({ title, hint, colour, legend, most, format, columns }) {
  const bars = columns.map(({ when, value, text }) => {
    const height = `height: ${Math.min(100, (100 * (value ?? 0)) / most)}%`;
    const label = value === null ? undefined : `${when}: ${text}`;
    const attributes = { role: label && "img", "aria-label": label };
    const bar = h("div", attributes, value !== null && h("div", { style: height }));
    bar.addEventListener("pointermove", (event) => showTooltip(event, text, when));
    return bar;
  });
  const plot = h(
    "div",
    {
      class: `bars ${colour}`,
      tabindex: 0,
      role: "group",
      "aria-label": `${title}; use the arrow keys`,
    },
    bars,
  );
  const keys = legend.map((name, i) => h("span", i ? "key rest" : `key ${colour}`, name));
  plot.addEventListener("pointerleave", hideTooltip);
  const scale = [most, most / 2, 0].map((value) => h("span", "", format(value)));
  const times = [0, columns.length >> 1, columns.length - 1].map((at) =>
    h("span", "", columns[at].when),
  );
  const chart = h("div", "axes", h("div", "scale", scale), plot, h("div", "times", times));
  return panel(
    "chart",
    title,
    [h("p", "", hint), h("p", "legend", keys)],
    chart,
    keyboardReadout(plot, columns),
  );
}
