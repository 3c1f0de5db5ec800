// Intl.ListFormat. See https://unicode.org/reports/tr35/tr35-general.html#ListPatterns.

const { hasNumbers, numberData } = require("native/intl");
const { intlClass, resolveLocale, stringOption, supportedLocales } = require("internal/intl_locale");

const service = "Intl.ListFormat";

/**
 * Spanish changes "y" and "o" before a word that begins with the same sound.
 * @param {string} separator
 * @param {string} next
 */
function inSpanish(separator, next) {
  if (/^(i|hi(?![ae]))/i.test(next)) return separator.replace(" y ", " e ");
  return /^(h?o|8|11( |$))/i.test(next) ? separator.replace(" o ", " u ") : separator;
}

class ListFormat {
  #options;
  /** What stands between two items that are alone, and then at the start, in the middle and at the end of a list. */
  #separators;

  /** @param {[locales?: unknown, options?: unknown]} args */
  constructor(...args) {
    const [locales, options] = args;
    const { locale } = resolveLocale(service, locales, hasNumbers, {});
    stringOption(service, options, "localeMatcher", ["lookup", "best fit"]);
    const type = stringOption(service, options, "type", ["conjunction", "disjunction", "unit"]) ?? "conjunction";
    const style = stringOption(service, options, "style", ["long", "short", "narrow"]) ?? "long";
    this.#options = { locale, type, style };
    this.#separators = numberData(locale, `list/${type}/${style}`).split("|");
  }

  /**
   * @param {unknown} locales
   * @param {unknown} options
   */
  static supportedLocalesOf(locales, options = undefined) {
    return supportedLocales(locales, options, hasNumbers);
  }

  /** @param {Iterable<unknown> | undefined} list */
  format(list) {
    return this.#parts(list).map(part => part.value).join("");
  }

  /** @param {Iterable<unknown> | undefined} list */
  formatToParts(list) {
    return this.#parts(list);
  }

  resolvedOptions() {
    return { ...this.#options };
  }

  /** @param {Iterable<unknown>} list */
  #parts(list = []) {
    const [pair, start, middle, end] = this.#separators, isSpanish = /^es\b/.test(this.#options.locale);
    return [...list].flatMap((value, i, { length }) => {
      if (typeof value !== "string") throw new TypeError(`Iterable yielded ${String(value)} which is not a string`);
      let separator = i === 1 ? start : middle;
      if (i === length - 1) separator = i === 1 ? pair : end;
      if (i === length - 1 && isSpanish) separator = inSpanish(separator, value);
      const item = { type: "element", value };
      return i > 0 && separator ? [{ type: "literal", value: separator }, item] : [item];
    });
  }
}

module.exports = { ListFormat: intlClass(ListFormat) };
