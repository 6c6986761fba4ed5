// What the reader of the server's page has chosen. It lives in the address, so a reload keeps it.

/** @param {string} key */
export const chosen = (key) => new URLSearchParams(location.search).get(key) ?? "";

/**
 * @param {string} key
 * @param {string} value
 */
export function choose(key, value) {
  const query = new URLSearchParams(location.search);
  if (value) query.set(key, value);
  else query.delete(key);
  history.replaceState(null, "", `?${query}${location.hash}`);
}
