// sennit stats: the layout of a table, and statistics for each of its columns.
const { files, floats, json } = require("sennit");

/** @typedef {{title: string, text?: string[], numbers?: ArrayLike<number>, digits?: number}} PrintedColumn */
/**
 * Prints users' text safely.
 * @type {{
 *   line(text: string): void, json(encoded: string): void, jsonPart(encoded: string): void,
 *   columns(columns: PrintedColumn[]): void, problem(message: string, toStderr: boolean): void, isScreen(): boolean,
 * }}
 */
const terminal = Reflect.get(globalThis, "terminal");

/** @typedef {import("sennit/files").Layout} Layout */
/** @typedef {import("sennit/files").Group} Group */
/** @typedef {import("sennit/files").SummarizeOptions} Options */
/** @typedef {{files: string[], json?: boolean, by?: string[], max_line?: number, label_columns?: number[]}} Flags */
/** @typedef {{path: string, rows: number, layout: Layout, names: string[], by: string[], groups: Group[]}} Report */

/**
 * Gives each numeric column's name, or else its position from 1.
 * @param {Layout} layout
 * @returns {string[]}
 */
function columnNames({ width, names, labelColumns }) {
  const labelled = new Set(labelColumns);
  let position = -1;
  return Array.from({ length: width }, (_, i) => {
    do position++; while (labelled.has(position));
    return names[i] || String(position + 1);
  });
}

/**
 * Summarizes one file. If the file is refused, it prints the reason and returns undefined.
 * @param {string} path
 * @param {string[]} by
 * @param {Options} options
 * @returns {Report | undefined}
 */
function summarize(path, by, options) {
  try {
    const { layout, groups } = files.summarize(path, { ...options, by });
    const rows = groups.reduce((total, group) => total + group.count, 0);
    return { path, rows, layout, names: columnNames(layout), by, groups };
  } catch (thrown) {
    const error = /** @type {Error & {code?: string, path?: string}} */ (thrown);
    // A flag that no file could satisfy is a mistake of usage, and ends the command.
    if (!error.code || (error.code === "argument" && !error.path)) throw error;
    terminal.problem(error.message, true);
    return undefined;
  }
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

/** @param {number} count */
const rowCount = (count) => `${count} ${count === 1 ? "row" : "rows"}`;

/** @param {Report} report */
function printTables({ path, rows, layout, names, by, groups }) {
  const digits = 6;
  terminal.line(`${path}: ${rowCount(rows)}`);
  terminal.line(describe(layout));
  for (const { key, count, missing, mean, std, min, max, sparklines } of groups) {
    terminal.line("");
    if (by.length > 0) {
      terminal.line(`${by.map((name, i) => `${name} = ${JSON.stringify(key[i])}`).join(", ")}: ${rowCount(count)}`);
    }
    terminal.columns([
      { title: "column", text: names },
      ...(layout.units.length > 0 ? [{ title: "unit", text: layout.units }] : []),
      { title: "count", numbers: missing.map((absent) => count - absent) },
      { title: "missing", numbers: missing },
      { title: "mean", numbers: mean, digits },
      { title: "std", numbers: std, digits },
      { title: "min", numbers: min, digits },
      { title: "max", numbers: max, digits },
      ...(sparklines ? [{ title: "histogram", text: sparklines }] : []),
    ]);
  }
}

/**
 * JSON has no NaN or infinity, so they become null, "inf" and "-inf".
 * @param {number} x
 */
const plain = (x) => (Number.isFinite(x) ? x : Number.isNaN(x) ? null : floats.format([x]));

/** JSON that is yet to be printed, since a write for each column would be slow. */
let unprinted = "";

/** @param {string} encoded */
function emit(encoded) {
  unprinted += encoded;
  if (unprinted.length < 4096) return;
  terminal.jsonPart(unprinted);
  unprinted = "";
}

/**
 * Prints an object with the fields of `head` and then a list, an item at a time, since the list may be very long.
 * @template T
 * @param {object} head
 * @param {string} field
 * @param {T[]} items
 * @param {(item: T, index: number) => void} printItem
 */
function printWithList(head, field, items, printItem) {
  emit(`${json.encode(head).slice(0, -1)},"${field}":[`);
  items.forEach((item, i) => {
    if (i > 0) emit(",");
    printItem(item, i);
  });
  emit("]}");
}

/** @param {Report} report */
function printJson({ path, rows, layout, names, by, groups }) {
  /** @type {(head: object, group: Group) => void} */
  const printColumns = (head, { count, missing, mean, std, min, max }) =>
    printWithList(head, "columns", names, (name, i) => emit(json.encode({
      name, count: count - missing[i], missing: missing[i],
      mean: plain(mean[i]), std: plain(std[i]), min: plain(min[i]), max: plain(max[i]),
    })));
  if (by.length === 0) {
    printColumns({ path, rows, layout }, groups[0]);
  } else {
    printWithList({ path, rows, layout, by }, "groups", groups, (group) =>
      printColumns({ key: group.key, rows: group.count }, group));
  }
  terminal.json(unprinted);
  unprinted = "";
}

/**
 * @param {Omit<Options, "by"> & Flags} command
 * @returns {number} the exit status
 */
exports.main = ({ files: paths, json: wantsJson, by = [], max_line: maxLine, label_columns: numbers, ...options }) => {
  const labelColumns = numbers?.map((number) => number - 1);
  const sparklines = !wantsJson && terminal.isScreen();
  if (options.sep === "\\t") options.sep = "\t"; // a tab is hard to type in a shell
  let printed = 0;
  for (const path of paths) {
    const report = summarize(path, by, { ...options, maxLine, labelColumns, sparklines });
    if (!report) continue;
    if (printed > 0 && !wantsJson) terminal.line("");
    (wantsJson ? printJson : printTables)(report);
    for (const warning of report.layout.doubts) terminal.problem(`${path}: ${warning}`, true);
    printed++;
  }
  return printed === paths.length ? 0 : 1;
};
