// Aligned tables of users' text, for the commands that print one.

/** @type {(text: string) => number} The room that text takes on a terminal; the host provides it. */
const widthOf = Reflect.get(globalThis, "displayWidth");

/** @type {(text: string) => string} Escapes what a terminal would act on; the host provides it. */
const escape = Reflect.get(globalThis, "printable");

/**
 * @param {string} text
 * @returns {string}
 */
const printable = (text) => escape(text).replaceAll("\t", "\\t");

/**
 * @param {string[][]} rows
 * @param {number} leftColumns how many columns are aligned left; the rest are aligned right
 * @returns {string[]}
 */
function align(rows, leftColumns) {
  const cells = rows.map((row) => row.map(printable));
  const widths = cells[0].map((_, i) => cells.reduce((widest, row) => Math.max(widest, widthOf(row[i])), 0));
  return cells.map((row) =>
    row.map((cell, i) => {
      const padding = " ".repeat(widths[i] - widthOf(cell));
      return i < leftColumns ? cell + padding : padding + cell;
    }).join("  ").trimEnd());
}

module.exports = { align, printable };
