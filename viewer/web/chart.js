// A small column chart over time, for the cache's page.
import { h, panel } from "#dom";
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
 * @property {number} most the value at the top
 * @property {(value: number) => string} format
 * @property {Column[]} columns
 */

/** @param {Chart} chart */
export function chartView({ title, hint, colour, most, format, columns }) {
  const bars = columns.map(({ when, value, text }) => {
    const height = `height: ${Math.min(100, (100 * (value ?? 0)) / most)}%`;
    const label = value === null ? undefined : `${when}: ${text}`;
    const attributes = { role: label && "img", "aria-label": label };
    const bar = h("div", attributes, value !== null && h("div", { style: height }));
    bar.addEventListener("pointermove", (event) => showTooltip(event, text, when));
    return bar;
  });
  const plot = h("div", `bars ${colour}`, bars);
  plot.addEventListener("pointerleave", hideTooltip);
  const scale = [most, most / 2, 0].map((value) => h("span", "", format(value)));
  const times = [0, columns.length >> 1, columns.length - 1].map((at) =>
    h("span", "", columns[at].when),
  );
  const chart = h("div", "axes", h("div", "scale", scale), plot, h("div", "times", times));
  return panel("chart", title, [h("p", "", hint)], chart);
}
