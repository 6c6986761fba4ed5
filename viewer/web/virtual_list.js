// A list of any length that draws only the rows in view.
import { clamp, fill, h } from "#dom";

const VISIBLE_ROWS = 15;
// Browsers cut elements off at a few million pixels, so beyond this scrolling moves faster.
const TALLEST = 8e6;

export class VirtualList {
  #rowHeight;
  #drawRow;
  #spacer = h("div", { role: "presentation" });
  #rows = h("div", { class: "window", role: "presentation" });
  #count = 0;

  /** The row that the keyboard is on. */
  cursor = 0;
  element = h("div", { class: "scroller", role: "rowgroup", tabindex: -1 });

  /**
   * @param {() => number} rowHeight
   * @param {(position: number) => HTMLElement} drawRow
   */
  constructor(rowHeight, drawRow) {
    this.#rowHeight = rowHeight;
    this.#drawRow = drawRow;
    fill(this.element, fill(this.#spacer, this.#rows));
    this.element.addEventListener("scroll", () => this.#draw(), { passive: true });
  }

  /** @param {number} count */
  reset(count) {
    this.#count = count;
    this.cursor = 0;
    this.#spacer.style.height = `${Math.min(count * this.#rowHeight(), TALLEST)}px`;
    this.element.scrollTop = 0;
    this.#draw();
  }

  /**
   * Keeps the height while filters change, so that the page does not jump.
   * @param {number} count
   */
  reserve(count) {
    this.element.style.setProperty("--row-height", `${this.#rowHeight()}px`);
    this.element.style.height = `${clamp(count, 2, VISIBLE_ROWS) * this.#rowHeight()}px`;
  }

  /**
   * Returns whether the key was one that moves the cursor.
   * @param {string} key
   */
  move(key) {
    /** @type {Record<string, number>} */
    const steps = {
      ArrowUp: -1,
      ArrowDown: 1,
      PageUp: -VISIBLE_ROWS,
      PageDown: VISIBLE_ROWS,
      Home: -Infinity,
      End: Infinity,
    };
    if (!steps[key]) return false;
    this.cursor = clamp(this.cursor + steps[key], 0, this.#count - 1);
    const first = clamp(this.#firstRow(), this.cursor - VISIBLE_ROWS + 1, this.cursor);
    this.element.scrollTop = first * this.#pixelsPerRow();
    this.#draw();
    this.#rows.children[this.cursor - Math.floor(this.#firstRow())]?.scrollIntoView({
      block: "nearest",
    });
    return true;
  }

  #pixelsPerRow() {
    if (this.#count * this.#rowHeight() <= TALLEST) return this.#rowHeight();
    return (TALLEST - VISIBLE_ROWS * this.#rowHeight()) / (this.#count - VISIBLE_ROWS);
  }

  #firstRow() {
    return Math.max(this.element.scrollTop, 0) / this.#pixelsPerRow();
  }

  #draw() {
    const exact = this.#firstRow();
    const first = Math.floor(exact);
    const count = Math.min(VISIBLE_ROWS + 1, this.#count - first);
    this.#rows.style.top = `${this.element.scrollTop - (exact - first) * this.#rowHeight()}px`;
    fill(
      this.#rows,
      Array.from({ length: count }, (_, i) => this.#drawRow(first + i)),
    );
  }
}
