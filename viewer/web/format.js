// Figures, written as in the text report.

const grouped = new Intl.NumberFormat("en-US");

/** @param {number} number */
export const count = (number) => grouped.format(number);

/**
 * @param {number} number
 * @param {string} noun
 * @param {string} plural
 */
export const countOf = (number, noun, plural = `${noun}s`) =>
  `${count(number)} ${number === 1 ? noun : plural}`;

/** @param {number} number */
const twoDigits = (number) => String(Math.floor(number)).padStart(2, "0");

/** @param {number} millis */
export function duration(millis) {
  const seconds = Math.floor(millis / 1000);
  const hours = Math.floor(seconds / 3600);
  if (seconds < 1) return `${Math.round(millis)}ms`;
  if (seconds < 10) return `${seconds}.${Math.floor(millis / 100) % 10}s`;
  if (seconds < 60) return `${seconds}s`;
  if (hours < 1) return `${Math.floor(seconds / 60)}m ${twoDigits(seconds % 60)}s`;
  if (hours < 48) return `${hours}h ${twoDigits((seconds / 60) % 60)}m`;
  return `${Math.floor(hours / 24)}d ${twoDigits(hours % 24)}h`;
}

/**
 * For a round figure: "2h", not "2h 00m".
 * @param {number} millis
 */
export const roundDuration = (millis) => duration(millis).replace(/ 00[a-z]$/, "");

/** @param {number} size */
export function bytes(size) {
  if (size < 1024) return `${Math.round(size)} B`;
  const power = Math.floor(Math.log2(size) / 10);
  return `${(size / 1024 ** power).toFixed(1)} ${"KMGTPE"[power - 1]}iB`;
}

/**
 * Only none is 0%, and only all is 100%.
 * @param {number} part
 * @param {number} whole
 */
export function percent(part, whole) {
  const rounded = whole ? Math.round((100 * part) / whole) : 0;
  if (rounded === 0 && part > 0) return "<1%";
  return `${rounded === 100 && part < whole ? 99 : rounded}%`;
}

const clock = new Intl.DateTimeFormat(undefined, {
  month: "short",
  day: "numeric",
  hour: "2-digit",
  minute: "2-digit",
});

/**
 * In the reader's time zone.
 * @param {number} seconds since 1970
 */
export const moment = (seconds) => clock.format(1000 * seconds);
