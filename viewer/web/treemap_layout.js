// Divides a rectangle among weights, in rows that keep the parts close to square.

/** @typedef {{x: number, y: number, width: number, height: number}} Box */

/**
 * How far from square the worst part of a row is.
 * @param {number} largest area
 * @param {number} smallest area
 * @param {number} thickness of the row
 */
const worstRatio = (largest, smallest, thickness) =>
  Math.max(largest / thickness ** 2, thickness ** 2 / smallest);

/**
 * @param {number[]} weights above 0, largest first
 * @param {Box} box
 * @returns {Box[]} one for each weight
 */
export function divide(weights, { x, y, width, height }) {
  const scale = (width * height) / weights.reduce((sum, weight) => sum + weight, 0);
  const areas = weights.map((weight) => weight * scale);
  const boxes = [];
  for (let first = 0, end = 1; first < areas.length; first = end++) {
    const side = Math.min(width, height);
    let sum = areas[first];
    while (
      end < areas.length &&
      worstRatio(areas[first], areas[end], (sum + areas[end]) / side) <=
        worstRatio(areas[first], areas[end - 1], sum / side)
    )
      sum += areas[end++];
    const thickness = sum / side;
    const upright = width >= height;
    for (let i = first, along = 0; i < end; along += areas[i++] / thickness) {
      const length = areas[i] / thickness;
      boxes.push(
        upright
          ? { x, y: y + along, width: thickness, height: length }
          : { x: x + along, y, width: length, height: thickness },
      );
    }
    if (upright) [x, width] = [x + thickness, width - thickness];
    else [y, height] = [y + thickness, height - thickness];
  }
  return boxes;
}
