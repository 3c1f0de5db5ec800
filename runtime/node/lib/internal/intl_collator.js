// Intl.Collator, around the comparison in intl_collator.go.

const { collator, collatorLocales } = require("native/intl");
const { intlClass } = require("internal/intl_locale");

class Collator {
  #native;

  /** @param {[locales?: unknown, options?: unknown]} args */
  constructor(...args) {
    this.#native = collator(args[0], args[1]);
  }

  /**
   * @param {unknown} locales
   * @param {unknown} options
   */
  static supportedLocalesOf(locales, options = undefined) {
    return collatorLocales(locales, options);
  }

  get compare() {
    return this.#native.compare;
  }

  resolvedOptions() {
    return this.#native.resolvedOptions();
  }
}

module.exports = { Collator: intlClass(Collator, { callable: true }) };
