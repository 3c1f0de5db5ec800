// Intl.PluralRules, around the rules in intl_plural.go.

const { pluralRules, pluralLocales } = require("native/intl");
const { intlClass } = require("internal/intl_locale");

/**
 * @param {string} name
 * @param {number | undefined} value
 */
function endOfRange(name, value) {
  if (value === undefined) throw new TypeError(`Invalid ${name} : undefined`);
  const number = +value;
  if (Number.isNaN(number)) throw new RangeError(`Invalid ${name} : ${value}`);
  return number;
}

class PluralRules {
  #native;

  /** @param {[locales?: unknown, options?: unknown]} args */
  constructor(...args) {
    this.#native = pluralRules(args[0], args[1]);
  }

  /**
   * @param {unknown} locales
   * @param {unknown} options
   */
  static supportedLocalesOf(locales, options = undefined) {
    return pluralLocales(locales, options);
  }

  /** @param {number} value */
  select(value) {
    return this.#native.select(+value);
  }

  /**
   * @param {number} start
   * @param {number} end
   */
  selectRange(start, end) {
    return this.#native.selectRange(endOfRange("startRange", start), endOfRange("endRange", end));
  }

  resolvedOptions() {
    return this.#native.resolvedOptions();
  }
}

module.exports = { PluralRules: intlClass(PluralRules) };
