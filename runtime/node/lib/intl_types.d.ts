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
  ): { base: string, locale: string };
  /** Makes the error for what Node has and we lack, as in `lacks("Intl.DateTimeFormat", "calendar", "hebrew")`. */
  function lacks(service: string, kind: string, name: string, fix?: string): RangeError;
  function stringOption<Value extends string>(
    service: string, options: unknown, name: string, allowed: readonly Value[],
  ): Value | undefined;
}

declare module "native/intl" {
  function numberFormat(locales: unknown, options: unknown): {
    format(value: unknown): string,
    formatToParts(value: unknown): { type: string, value: string }[],
    resolvedOptions(): object,
  };
  function pluralRules(locales: unknown, options: unknown): {
    select(value: number): string,
    selectRange(start: number, end: number): string,
    resolvedOptions(): object,
  };
  function collator(locales: unknown, options: unknown): {
    compare(a: unknown, b: unknown): number,
    resolvedOptions(): object,
  };
  function numberLocales(locales: unknown, options: unknown): string[];
  function pluralLocales(locales: unknown, options: unknown): string[];
  function collatorLocales(locales: unknown, options: unknown): string[];
  /** The result takes an index that is inside the text. */
  function segments(text: string, granularity: string): (index: number) => { segment: string, index: number };
  function isLanguage(base: string): boolean;
  function hasNumbers(base: string): boolean;
  /** Reads a table that cldr/numbers.cjs has written. */
  function numberData(base: string, key: string): string;
  /** A part that the tag lacks is empty. */
  function localeParts(tag: string): Record<"full" | "base" | "language" | "script" | "region", string> & {
    keywords: Record<string, string | undefined>,
  };
}
