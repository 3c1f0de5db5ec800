// What Intl's classes share. The choice of a locale and the reading of options are in Go, where the toLocale methods
// need them too; intl_types.d.ts describes those functions.

const { canonicalLocales, supportedLocales, resolveLocale, lacks, stringOption } = require("native/intl_locale");

/**
 * Gives a class its tag, and lets a script call it without new, as the older classes of Intl allow.
 * @template {new (...args: never[]) => object} T
 * @param {T} Class
 * @param {{callable?: boolean}} [options]
 * @returns {T}
 */
function intlClass(Class, { callable = false } = {}) {
  Object.defineProperty(Class.prototype, Symbol.toStringTag, { value: `Intl.${Class.name}`, configurable: true });
  if (!callable) return Class;
  /** @param {never[]} args */
  function construct(...args) {
    return Reflect.construct(Class, args, new.target ?? Class);
  }
  Object.defineProperty(Class.prototype, "constructor", { value: construct });
  return /** @type {T} */ (
    /** @type {unknown} */ (Object.defineProperties(construct, Object.getOwnPropertyDescriptors(Class)))
  );
}

module.exports = { canonicalLocales, supportedLocales, resolveLocale, lacks, stringOption, intlClass };
