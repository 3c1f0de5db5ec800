// Intl.NumberFormat, around the formatter in intl_number.go.

const { numberFormat, numberLocales } = require("native/intl");
const { intlClass, lacks } = require("internal/intl_locale");

class NumberFormat {
  #native;

  /** @param {[locales?: unknown, options?: unknown]} args */
  constructor(...args) {
    this.#native = numberFormat(args[0], args[1]);
  }

  /**
   * @param {unknown} locales
   * @param {unknown} options
   */
  static supportedLocalesOf(locales, options = undefined) {
    return numberLocales(locales, options);
  }

  get format() {
    return this.#native.format;
  }

  /** @param {unknown} value */
  formatToParts(value) {
    return this.#native.formatToParts(value);
  }

  formatRange() {
    throw lacks("Intl.NumberFormat", "method", "formatRange", "format each end");
  }

  formatRangeToParts() {
    throw lacks("Intl.NumberFormat", "method", "formatRangeToParts", "format each end");
  }

  resolvedOptions() {
    return this.#native.resolvedOptions();
  }
}

module.exports = { NumberFormat: intlClass(NumberFormat, { callable: true }) };
