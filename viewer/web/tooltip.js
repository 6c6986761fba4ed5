// The one tooltip, which follows the pointer.
import { clamp, fill, h } from "#dom";

const GAP = 14;
const tooltip = h("div", { class: "tooltip", role: "tooltip", hidden: true });

/**
 * @param {{clientX: number, clientY: number}} at
 * @param {string} title
 * @param {(string | false)[]} lines
 */
export function showTooltip(at, title, ...lines) {
  fill(
    tooltip,
    h("strong", "", title),
    lines.map((line) => line && h("div", "", line)),
  );
  document.body.append(tooltip);
  tooltip.hidden = false;
  const { offsetWidth: width, offsetHeight: height } = tooltip;
  const left = clamp(at.clientX + GAP, 4, document.documentElement.clientWidth - width - 4);
  const fitsBelow = at.clientY + GAP + height < innerHeight;
  tooltip.style.translate = `${left}px ${at.clientY + (fitsBelow ? GAP : -GAP - height)}px`;
}

export function hideTooltip() {
  tooltip.hidden = true;
}

addEventListener("scroll", hideTooltip, { passive: true });
addEventListener("click", hideTooltip);
