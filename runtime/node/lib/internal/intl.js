// The global Intl. Each class loads when a script first reads it.

const { canonicalLocales, lacks } = require("internal/intl_locale");

const intl = {};

/**
 * @param {string} name
 * @param {unknown} value
 */
function define(name, value) {
  Reflect.defineProperty(intl, name, { value, writable: true, configurable: true });
  return value;
}

/** @type {Record<string, string>} */
const files = {
  DateTimeFormat: "intl_date_time",
  NumberFormat: "intl_number",
  Collator: "intl_collator",
  PluralRules: "intl_plural",
  RelativeTimeFormat: "intl_relative_time",
  ListFormat: "intl_list",
  Locale: "intl_locale_class",
  Segmenter: "intl_segmenter",
};

for (const [name, file] of Object.entries(files)) {
  Object.defineProperty(intl, name, {
    get: () => define(name, /** @type {Record<string, unknown>} */ (require(`internal/${file}`))[name]),
    set: value => void define(name, value),
    configurable: true,
  });
}

define("getCanonicalLocales", canonicalLocales);
define("supportedValuesOf", function supportedValuesOf() {
  throw lacks("Intl", "function", "supportedValuesOf");
});
function DisplayNames() {
  throw lacks("Intl", "class", "DisplayNames");
}
define("DisplayNames", Object.assign(DisplayNames, { supportedLocalesOf: () => [] }));
Object.defineProperty(intl, Symbol.toStringTag, { value: "Intl", configurable: true });

module.exports = intl;
