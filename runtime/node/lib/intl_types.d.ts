declare module "native/intl_locale" {
  /** The tags of a `locales` argument in canonical form, without repeats. */
  function canonicalLocales(locales: unknown): string[];
  /** A class's supportedLocalesOf. `has` is given each tag without its extensions. */
  function supportedLocales(locales: unknown, options: unknown, has: (base: string) => boolean): string[];
  /**
   * Chooses the locale, which is en-US by default, and throws if the service lacks it. `keys` has the values that the
   * service has for each key of the extension -u- that bears on it; another value is refused. `locale` is `base` with
   * those keys.
   */
  function resolveLocale(
    service: string, locales: unknown, has: (base: string) => boolean, keys: Record<string, string[]>,
  ): { base: string, locale: string, keywords: Record<string, string | undefined> };
  /** Makes the error for what Node has and we lack, as in `lacks("Intl.DateTimeFormat", "calendar", "hebrew")`. */
  function lacks(service: string, kind: string, name: string, fix?: string): RangeError;
  function stringOption<Value extends string>(
    service: string, options: unknown, name: string, allowed: readonly Value[],
  ): Value | undefined;
  /** Reads a whole number that is not negative. */
  function numberOption(options: unknown, name: string, least: number, most: number): number | undefined;
}
