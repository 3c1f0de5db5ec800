const { absent, codedError, invalidArgType, optionsOf } = require("internal/errors");
const { now, timeOrigin } = require("native/util");

/** @typedef {{name: string, entryType: string, startTime: number, duration: number, detail: unknown}} Entry */
/** @typedef {string | number} Moment A mark's name, or a time. */

/** @type {Entry[]} */
let entries = [];

/** @param {Entry} entry */
function record(entry) {
  if (entry.detail !== null) entry.detail = require("internal/clone").structuredClone(entry.detail);
  entries.push(entry);
  return entry;
}

/** @param {string} type @param {string | undefined} name */
function clear(type, name) {
  entries = entries.filter(entry => entry.entryType !== type || name !== undefined && entry.name !== name);
}

/** @param {unknown} time */
function checkTime(time) {
  if (typeof time !== "number") throw invalidArgType("startTime", "number", time);
  if (time < 0) throw codedError(TypeError, "ERR_PERFORMANCE_INVALID_TIMESTAMP", `${time} is not a valid timestamp`);
  return time;
}

/** @param {Moment} moment */
function timeOf(moment) {
  if (typeof moment === "number") return checkTime(moment);
  const mark = entries.findLast(entry => entry.entryType === "mark" && entry.name === moment);
  if (mark) return mark.startTime;
  const { DOMException } = require("internal/dom_exception");
  throw new DOMException(`The "${moment}" performance mark has not been set`, "SyntaxError");
}

const getEntries = () => entries.toSorted((a, b) => a.startTime - b.startTime);

exports.performance = {
  now,
  timeOrigin,
  getEntries,
  /** @param {string} name @param {{startTime?: number, detail?: unknown}} [options] */
  mark(name, options) {
    const { startTime = now(), detail = null } = optionsOf(options);
    return record({ name: String(name), entryType: "mark", startTime: checkTime(startTime), duration: 0, detail });
  },
  /**
   * @param {string} name
   * @param {string | {start?: Moment, end?: Moment, duration?: number, detail?: unknown}} [from]
   * @param {string} [to]
   */
  measure(name, from, to) {
    const options = typeof from === "string" ? { start: from } : optionsOf(from);
    const { start, end = to, duration, detail = null } = options;
    /** @param {string} message */
    const conflict = message => codedError(TypeError, "ERR_PERFORMANCE_MEASURE_INVALID_OPTIONS", message);
    if (typeof from === "object" && (start ?? options.end) !== undefined && to !== undefined) {
      throw conflict("endMark must not be specified");
    }
    if (start !== undefined && end !== undefined && duration !== undefined) {
      throw conflict("Must not have options.start, options.end, and options.duration specified");
    }
    const defaultEnd = start !== undefined && duration !== undefined ? timeOf(start) + duration : now();
    const endTime = timeOf(end ?? defaultEnd);
    const startTime = timeOf(start ?? endTime - (duration ?? endTime));
    return record({ name, entryType: "measure", startTime, duration: endTime - startTime, detail });
  },
  /** @param {string} name @param {string} [type] */
  getEntriesByName: (name, type) => getEntries().filter(e => e.name === name && (!type || e.entryType === type)),
  /** @param {string} type */
  getEntriesByType: type => getEntries().filter(entry => entry.entryType === type),
  /** @param {string} [name] */
  clearMarks: name => clear("mark", name),
  /** @param {string} [name] */
  clearMeasures: name => clear("measure", name),
};
absent(exports.performance, "performance", ["timerify", "eventLoopUtilization"]);
