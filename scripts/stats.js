// sennit stats: the layout of a table, and statistics for each of its columns.
const { files, floats, json } = require("sennit");

/**
 * Prints users' text safely.
 * @type {{line(text: string): void, json(encoded: string): void, table(rows: string[][], leftColumns: number): void}}
 */
const terminal = Reflect.get(globalThis, "terminal");

/** @typedef {import("sennit/files").Layout} Layout */
/** @typedef {import("sennit/files").RowsOptions & {files: string[], json?: boolean, max_line?: number, label_columns?: number[]}} Command */
/** @typedef {{name: string, count: number, missing: number, mean: number, std: number, min: number, max: number}} Column */
/** @typedef {{path: string, rows: number, layout: Layout, columns: Column[]}} Summary */

/**
 * @param {string} path
 * @param {import("sennit/files").RowsOptions} options
 * @returns {Summary}
 */
function summarize(path, options) {
  const rows = files.rows(path, options);
  const layout = rows.layout();
  const stats = floats.stats();
  for (const row of rows) stats.add(row.values);

  const [missing, mean, std, min, max] = [stats.missing(), stats.mean(), stats.std(), stats.min(), stats.max()];
  const labelled = new Set(layout.labelColumns);
  const positions = Array.from({ length: layout.width + labelled.size }, (_, i) => i).filter((position) => !labelled.has(position));
  // A header with no rows names columns that have no statistics.
  const columns = positions.map((position, i) => ({
    name: layout.names[i] || String(position + 1),
    count: stats.count() - (missing[i] ?? 0),
    missing: missing[i] ?? 0,
    mean: mean[i] ?? NaN,
    std: std[i] ?? NaN,
    min: min[i] ?? NaN,
    max: max[i] ?? NaN,
  }));
  return { path, rows: stats.count(), layout, columns };
}

/** @type {Record<string, string>} */
const separatorNames = { " ": "spaces", "\t": "tab", ",": "comma", ";": "semicolon" };

/**
 * @param {Layout} layout
 * @returns {string}
 */
function describe(layout) {
  const labels = layout.labelColumns.map((position, i) => layout.labelNames[i] || position + 1);
  return [
    `separator: ${separatorNames[layout.sep] ?? layout.sep}`,
    `decimal: ${layout.decimal === "," ? "comma" : "point"}`,
    `header: ${layout.header ? "yes" : "no"}`,
    labels.length > 0 && `text columns: ${labels.join(", ")}`,
    layout.skipped.length > 0 && `skipped lines: ${layout.skipped.join(", ")}`,
    layout.count !== null && `word2vec count: ${layout.count}`,
  ].filter(Boolean).join("; ");
}

/** @param {Summary} summary */
function printTable({ path, rows, layout, columns }) {
  /** @param {number} x */
  const short = (x) => (Number.isNaN(x) ? "-" : floats.format([x], { digits: 6 }));
  terminal.line(`${path}: ${rows} ${rows === 1 ? "row" : "rows"}`);
  terminal.line(describe(layout));
  terminal.line("");
  terminal.table([
    ["column", "count", "missing", "mean", "std", "min", "max"],
    ...columns.map((c) => [c.name, String(c.count), String(c.missing), ...[c.mean, c.std, c.min, c.max].map(short)]),
  ], 1);
}

/**
 * JSON has no NaN or infinity, so they become null, "inf" and "-inf".
 * @param {Summary} summary
 * @returns {string}
 */
function asJson(summary) {
  /** @param {number} x */
  const plain = (x) => (Number.isFinite(x) ? x : Number.isNaN(x) ? null : floats.format([x]));
  const columns = summary.columns.map((c) => ({ ...c, mean: plain(c.mean), std: plain(c.std), min: plain(c.min), max: plain(c.max) }));
  return json.encode({ ...summary, columns });
}

/**
 * @param {Command} command
 * @returns {number} the exit status
 */
exports.main = ({ files: paths, json: wantsJson, max_line: maxLine, label_columns: numbers, ...options }) => {
  const labelColumns = numbers?.map((number) => number - 1);
  if (options.sep === "\\t") options.sep = "\t"; // a tab is hard to type in a shell
  paths.forEach((path, i) => {
    const summary = summarize(path, { ...options, maxLine, labelColumns });
    if (wantsJson) return terminal.json(asJson(summary));
    if (i > 0) terminal.line("");
    return printTable(summary);
  });
  return 0;
};
