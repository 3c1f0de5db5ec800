// Intl.DateTimeFormat. Its work is in intl_date.go, which serves Date's toLocale methods too.

const native = require("native/intl_date");
const { intlClass, lacks, supportedLocales } = require("internal/intl_locale");

/** @param {Date | number | undefined} date */
const timeOf = date => (date === undefined ? Date.now() : +date);

class DateTimeFormat {
  #format;
  /** @type {((date?: Date | number) => string) | undefined} */
  #bound;

  /** @param {unknown[]} args The locales and the options. */
  constructor(...args) {
    this.#format = native.create(args[0], args[1]);
  }

  /**
   * @param {unknown} locales
   * @param {unknown} [options]
   */
  static supportedLocalesOf(locales, options = undefined) {
    return supportedLocales(locales, options, native.has);
  }

  get format() {
    return (this.#bound ??= date => native.format(this.#format, timeOf(date)));
  }

  /** @param {Date | number} [date] */
  formatToParts(date) {
    return native.formatToParts(this.#format, timeOf(date));
  }

  formatRange() {
    throw lacks("Intl.DateTimeFormat", "method", "formatRange", "format the two dates, and join them");
  }

  formatRangeToParts() {
    throw lacks("Intl.DateTimeFormat", "method", "formatRangeToParts", "format the two dates, and join them");
  }

  resolvedOptions() {
    return native.resolvedOptions(this.#format);
  }
}

module.exports = { DateTimeFormat: intlClass(DateTimeFormat, { callable: true }) };
