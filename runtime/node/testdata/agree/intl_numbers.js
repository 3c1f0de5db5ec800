// A seeded sample of Intl.NumberFormat's options, for each locale that has a table in cldr/numbers.

const fs = require("node:fs");
const locales = fs.readdirSync(`${__dirname}/../../cldr/numbers`).sort().map(file => file.replace(".json.gz", ""))
  .filter(name => !name.includes("_"));
console.log(locales.length >= 9, Intl.NumberFormat.supportedLocalesOf(locales).join());

let seed = 1;
const below = limit => (seed = (seed * 48271) % 2147483647) % limit;
const pick = list => list[below(list.length)];
const sometimes = (odds, ...list) => (below(odds) === 0 ? pick(list) : undefined);
function attempt(action) {
  try {
    return action();
  } catch (error) {
    return error.name;
  }
}

// ICU takes the plural from only 18 digits, so the longer values are shown without names.
const values = [
  0, -0, 1, -1, 2, 5, 21, 1.5, 0.5, -2.5, 1.005, 0.000123, 999.9999, 1000, 1234.5, -12345.678, 999999, 1e6, 2e6, 1.2e6,
  123456789, 1e9, 1.5e12, 1e15, 9.995, 0.045, 99950, NaN, Infinity, -Infinity, 1234567890123456n, "1234567890.123456789",
];
const currencies = "USD EUR GBP JPY CHF CAD SEK CNY INR KWD XYZ BRL PLN RUB KRW AUD MXN TWD RSD XOF huf".split(" ");
const units = `acre bit byte celsius centimeter day degree fahrenheit fluid-ounce foot gallon gigabit gigabyte gram hectare
  hour inch kilobit kilobyte kilogram kilometer liter megabit megabyte meter microsecond mile mile-scandinavian milliliter
  millimeter millisecond minute month nanosecond ounce petabyte pound second stone terabit terabyte week yard
  year`.split(/\s+/);
const styles = {
  decimal: () => ({}),
  percent: () => ({}),
  currency: () => ({
    currency: pick(currencies),
    currencyDisplay: sometimes(2, "code", "name", "narrowSymbol"),
    currencySign: sometimes(3, "accounting"),
  }),
  unit: () => ({
    unit: sometimes(4, `${pick(units)}-per-${pick(units)}`, "kilometer-per-hour", "percent") ?? pick(units),
    unitDisplay: sometimes(2, "long", "narrow"),
  }),
};
const digits = () => ({
  minimumIntegerDigits: sometimes(6, 2, 5),
  minimumFractionDigits: sometimes(4, 0, 1, 2, 4),
  maximumFractionDigits: sometimes(2, 0, 1, 2, 5),
  minimumSignificantDigits: sometimes(6, 1, 2, 4),
  maximumSignificantDigits: sometimes(4, 1, 2, 5),
  roundingPriority: sometimes(6, "morePrecision", "lessPrecision"),
  trailingZeroDisplay: sometimes(4, "stripIfInteger"),
  roundingIncrement: sometimes(8, 2, 5, 25, 50, 1000),
  roundingMode: sometimes(2, "ceil", "floor", "expand", "trunc", "halfCeil", "halfFloor", "halfTrunc", "halfEven"),
});

for (const locale of locales) {
  console.log(locale, [1234567.891, -1e21, 12345678901234567890n].toLocaleString(locale));
  for (let i = 0; i < 60; i++) {
    const style = Object.keys(styles)[i % 4], value = pick(values);
    const options = {
      style, ...styles[style](), ...(below(3) === 0 && digits()),
      notation: sometimes(3, "compact", "compact", ...(i % 4 < 2 ? ["scientific", "engineering"] : [])),
      compactDisplay: sometimes(2, "long"),
      signDisplay: sometimes(4, "never", "always", "exceptZero", "negative"),
      useGrouping: sometimes(6, false, true, "min2"),
    };
    console.log(locale, JSON.stringify(options), attempt(() => {
      const format = new Intl.NumberFormat(locale, options), resolved = format.resolvedOptions();
      // V8 can misreport these two when the first is given, though it obeys them.
      if (options.trailingZeroDisplay) resolved.trailingZeroDisplay = resolved.roundingPriority = undefined;
      return JSON.stringify([value.toLocaleString(locale, options), format.formatToParts(value), resolved]);
    }));
  }
  for (const type of ["conjunction", "disjunction", "unit"]) {
    for (const style of ["long", "short", "narrow"]) {
      const format = new Intl.ListFormat(locale, { type, style });
      console.log([[], ["a"], ["a", "iris"], ["a", "b", "c", "ocho"]].map(list => format.format(list)).join(" | "));
    }
  }
}

const { format } = Intl.NumberFormat("en", { maximumFractionDigits: 20 });
console.log([
  "1e400", "1e-400", "0x10", "0xffffffffffffffffff", " 12 ", "", "-0", "abc", "1_0", ".5", "5.", "+1", "1E3", "0.1000000000000000055",
  null, undefined, true, [1], new Date(5), Object(5n), { valueOf: () => "1.00000000000000000001" }, Symbol.iterator,
].map(value => attempt(() => format(value))).join(" "));
console.log([
  { style: "currency" }, { style: "unit" }, { style: "x" }, { currency: "x" }, { unit: "furlong" }, { maximumFractionDigits: 21 },
  { roundingIncrement: 3 }, { useGrouping: "x" }, { useGrouping: "false" }, { useGrouping: 0 }, { numberingSystem: "latn" },
  { minimumIntegerDigits: NaN }, { localeMatcher: "x" }, Object.create({ style: "percent" }), null, 1,
].map(options => attempt(() => (1234.5).toLocaleString("en", options))).join(" "));
console.log(Object(1234.5).toLocaleString(), Object(1234n).toLocaleString(), Float64Array.of(1234.5, 2).toLocaleString("de"));
console.log([1234.5, null, [5678, "x"]].toLocaleString("de", { style: "currency", currency: "EUR" }));
console.log(["1", 1n, {}].map(value => attempt(() => Number.prototype.toLocaleString.call(value))).join());
console.log(attempt(() => BigInt.prototype.toLocaleString.call(1)), attempt(() => new Intl.ListFormat().format([1])));
console.log(JSON.stringify(new Intl.ListFormat("en").formatToParts(new Set("abc"))));
