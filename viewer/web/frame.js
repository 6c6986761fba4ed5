// What surrounds both pages: the top bar and the theme.
import { h, iconButton, svg } from "#dom";
import { selection, select, watch } from "#selection";

const prefersDark = matchMedia("(prefers-color-scheme: dark)");
const systemTheme = () => (prefersDark.matches ? "dark" : "light");

function applyTheme() {
  document.documentElement.dataset.theme = selection.theme || systemTheme();
  dispatchEvent(new Event("themechange"));
}

function switchTheme() {
  const theme = document.documentElement.dataset.theme === "dark" ? "light" : "dark";
  select({ theme: theme === systemTheme() ? "" : theme }, { replace: true });
}

function logo() {
  const bars = [14, 8, 4].map((width, i) =>
    svg("rect", { class: `c${i}`, x: 1, y: 2 + 4.5 * i, width, height: 3, rx: 1.5 }),
  );
  return svg("svg", { class: "logo", viewBox: "0 0 16 16", "aria-hidden": "true" }, bars);
}

/**
 * Takes the place of the plain text that the page has without scripts.
 * @param {string} title
 * @param {import("#dom").Child[]} subject what the page is about, for the top bar
 * @param {import("#dom").Child[]} content
 */
export function showPage(title, subject, content) {
  document.title = `${title} · bzwhy`;
  prefersDark.addEventListener("change", applyTheme);
  watch(["theme"], applyTheme);
  const bar = h(
    "header",
    "top",
    h("span", "brand", logo(), "bzwhy"),
    h("span", "subject", subject),
    iconButton("theme", "Switch between light and dark", switchTheme),
  );
  document.getElementById("plain")?.replaceWith(bar, h("main", "", content));
}
