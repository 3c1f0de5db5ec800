declare module "native/intl_date" {
  /** A locale, a pattern and a zone, which only Go can read. */
  interface Format {
    readonly opaque: unique symbol;
  }
  /** Says whether there is a table for a tag without extensions. */
  function has(base: string): boolean;
  /** The text under a key of a locale's table, or "" if there is none. cldr/dates.cjs writes the keys. */
  function phrase(base: string, key: string): string;
  function create(locales: unknown, options: unknown): Format;
  function format(format: Format, time: number): string;
  function formatToParts(format: Format, time: number): Intl.DateTimeFormatPart[];
  function resolvedOptions(format: Format): Intl.ResolvedDateTimeFormatOptions;
}
