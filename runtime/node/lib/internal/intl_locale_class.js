// Intl.Locale, with the parts of a tag. What needs data about a locale is refused.

const { localeParts } = require("native/intl");
const { intlClass, lacks, stringOption } = require("internal/intl_locale");

const service = "Intl.Locale";
const keyword = /^[a-z\d]{3,8}(-[a-z\d]{3,8})*$/i;

/**
 * @param {Record<string, unknown>} options
 * @param {string} name
 * @param {RegExp} syntax
 */
function subtag(options, name, syntax) {
  const value = options[name];
  if (value === undefined) return undefined;
  if (syntax.test(`${value}`)) return `${value}`;
  throw new RangeError(`Incorrect locale information provided: ${name} cannot be ${JSON.stringify(value)}`);
}

/**
 * @param {ReturnType<typeof localeParts>} tag
 * @param {Record<string, unknown>} options
 */
function withOptions(tag, options) {
  /** @param {(string | undefined)[]} subtags */
  const join = (...subtags) => subtags.filter(Boolean).join("-");
  const start = join(
    subtag(options, "language", /^([a-z]{2,3}|[a-z]{5,8})$/i) ?? tag.language,
    subtag(options, "script", /^[a-z]{4}$/i) ?? tag.script,
    subtag(options, "region", /^([a-z]{2}|\d{3})$/i) ?? tag.region,
  );
  const keywords = Object.entries({
    ca: subtag(options, "calendar", keyword),
    co: subtag(options, "collation", keyword),
    hc: stringOption(service, options, "hourCycle", ["h11", "h12", "h23", "h24"]),
    kf: stringOption(service, options, "caseFirst", ["upper", "lower", "false"]),
    kn: options.numeric === undefined ? undefined : String(Boolean(options.numeric)),
    nu: subtag(options, "numberingSystem", keyword),
  }).map(([key, value]) => (value ? `-${key}-${value}` : "")).join("");
  // The first of two equal keys counts, so the new ones go before the old ones, and before any private use.
  const rest = tag.full.slice(join(tag.language, tag.script, tag.region).length);
  return start + (keywords ? rest.replace(/-u(-\w{3,8})*(?=-|$)|(?=-x-)|$/, old => (old || "-u") + keywords) : rest);
}

class Locale {
  #tag;

  /**
   * @param {unknown} tag
   * @param {unknown} options
   */
  constructor(tag, options = undefined) {
    if (typeof tag !== "string" && Object(tag) !== tag) {
      throw new TypeError("First argument to Intl.Locale constructor can't be empty or missing");
    }
    this.#tag = localeParts(`${tag}`);
    if (options !== undefined) this.#tag = localeParts(withOptions(this.#tag, Object(options)));
  }

  toString() { return this.#tag.full; }
  get baseName() { return this.#tag.base; }
  get language() { return this.#tag.language === "und" ? undefined : this.#tag.language; }
  get script() { return this.#tag.script || undefined; }
  get region() { return this.#tag.region || undefined; }
  get calendar() { return this.#tag.keywords.ca; }
  get caseFirst() { return this.#tag.keywords.kf; }
  get collation() { return this.#tag.keywords.co; }
  get hourCycle() { return this.#tag.keywords.hc; }
  get numeric() { return this.#tag.keywords.kn === "true"; }
  get numberingSystem() { return this.#tag.keywords.nu; }
  maximize() { throw lacks(service, "method", "maximize"); }
  minimize() { throw lacks(service, "method", "minimize"); }
}

for (const name of ["calendars", "collations", "hourCycles", "numberingSystems", "textInfo", "timeZones", "weekInfo"]) {
  Object.defineProperty(Locale.prototype, name, {
    get() { throw lacks(service, "property", name); },
    configurable: true,
  });
}

module.exports = { Locale: intlClass(Locale) };
