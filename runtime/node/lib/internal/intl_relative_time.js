// Intl.RelativeTimeFormat: https://tc39.es/ecma402/#relativetimeformat-objects

const { has, phrase } = require("native/intl_date");
const { intlClass, lacks, resolveLocale, stringOption, supportedLocales } = require("internal/intl_locale");
const { NumberFormat } = require("internal/intl_number");
const { PluralRules } = require("internal/intl_plural");

const service = "Intl.RelativeTimeFormat";
const units = ["year", "quarter", "month", "week", "day", "hour", "minute", "second"];

class RelativeTimeFormat {
  #base;
  #options;
  #numbers;
  #plurals;

  /** @param {[locales?: unknown, options?: unknown]} args */
  constructor(...args) {
    const [locales, options] = args;
    const { base, locale } = resolveLocale(service, locales, has, { nu: ["latn"] });
    stringOption(service, options, "localeMatcher", ["lookup", "best fit"]);
    const { numberingSystem = "latn" } = /** @type {{numberingSystem?: unknown}} */ (options ?? {});
    if (`${numberingSystem}` !== "latn") throw lacks(service, "numberingSystem", `${numberingSystem}`);
    const style = stringOption(service, options, "style", ["long", "short", "narrow"]) ?? "long";
    const numeric = stringOption(service, options, "numeric", ["always", "auto"]) ?? "always";
    this.#base = base;
    this.#options = { locale, style, numeric, numberingSystem: "latn" };
    this.#numbers = new NumberFormat(base);
    this.#plurals = new PluralRules(base);
  }

  /**
   * @param {unknown} locales
   * @param {unknown} options
   */
  static supportedLocalesOf(locales, options = undefined) {
    return supportedLocales(locales, options, has);
  }

  /**
   * @param {number} value
   * @param {string} unit
   */
  format(value, unit) {
    const { size, before, after } = this.#choose("format", +value, `${unit}`);
    return after === undefined ? before : before + this.#numbers.format(size) + after;
  }

  /**
   * @param {number} value
   * @param {string} name
   */
  formatToParts(value, name) {
    const { size, unit, before, after } = this.#choose("formatToParts", +value, `${name}`);
    const number = after === undefined ? [] : this.#numbers.formatToParts(size).map(part => ({ ...part, unit }));
    const parts = [{ type: "literal", value: before }, ...number, { type: "literal", value: after }];
    return parts.filter(part => part.value);
  }

  resolvedOptions() {
    return { ...this.#options };
  }

  /**
   * Gives the text on each side of the number. A phrase such as "yesterday" has no number, and nothing after it.
   * @param {string} method
   * @param {number} value
   * @param {string} name
   * @returns {{size: number, unit: string, before: string, after?: string}}
   */
  #choose(method, value, name) {
    const caller = `${service}.prototype.${method}()`, unit = name.endsWith("s") ? name.slice(0, -1) : name;
    if (!Number.isFinite(value)) throw new RangeError(`Value need to be finite number for ${caller}`);
    if (!units.includes(unit)) throw new RangeError(`Invalid unit argument for ${caller} '${name}'`);
    /** @param {string | number} key */
    const find = key => phrase(this.#base, `relative/${unit}/${this.#options.style}/${key}`);
    const size = Math.abs(value), tense = value < 0 || Object.is(value, -0) ? "past" : "future";
    // ICU rounds to hundredths before it looks for a phrase.
    const named = this.#options.numeric === "auto" && find((Math.sign(value) * Math.round(size * 100)) / 100);
    const pattern = named || find(`${tense}/${this.#plurals.select(size)}`) || find(`${tense}/other`);
    const [before, after] = pattern.split("{0}");
    return { size, unit, before, after };
  }
}

module.exports = { RelativeTimeFormat: intlClass(RelativeTimeFormat) };
