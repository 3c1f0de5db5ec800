// Intl.Segmenter, around the splitting in intl_segmenter.go.

const { segments, isLanguage } = require("native/intl");
const { intlClass, lacks, resolveLocale, stringOption, supportedLocales } = require("internal/intl_locale");

const service = "Intl.Segmenter";

class Segments {
  #length;
  #at;

  /**
   * @param {string} text
   * @param {string} granularity
   */
  constructor(text, granularity) {
    this.#length = text.length;
    this.#at = segments(text, granularity);
  }

  /** @param {number} position */
  containing(position) {
    const index = Math.trunc(position) || 0;
    return index >= 0 && index < this.#length ? this.#at(index) : undefined;
  }

  *[Symbol.iterator]() {
    for (let index = 0; index < this.#length; ) {
      const found = this.#at(index);
      index += found.segment.length;
      yield found;
    }
  }
}

class Segmenter {
  #locale;
  #granularity;

  /** @param {[locales?: unknown, options?: unknown]} args */
  constructor(...args) {
    const [locales, options] = args;
    this.#locale = resolveLocale(service, locales, isLanguage, {}).locale;
    stringOption(service, options, "localeMatcher", ["lookup", "best fit"]);
    this.#granularity = stringOption(service, options, "granularity", ["grapheme", "word", "sentence"]) ?? "grapheme";
    // These two have rules of their own.
    if (this.#granularity !== "grapheme" && /^el\b|-posix/.test(this.#locale)) {
      throw lacks(service, "locale", this.#locale);
    }
  }

  /**
   * @param {unknown} locales
   * @param {unknown} options
   */
  static supportedLocalesOf(locales, options = undefined) {
    return supportedLocales(locales, options, isLanguage);
  }

  /** @param {unknown} text */
  segment(text) {
    return new Segments(`${text}`, this.#granularity);
  }

  resolvedOptions() {
    return { locale: this.#locale, granularity: this.#granularity };
  }
}

module.exports = { Segmenter: intlClass(Segmenter) };
