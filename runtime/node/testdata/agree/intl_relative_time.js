// Intl.RelativeTimeFormat: a seeded sample for each locale that has a table in cldr/dates, and then its errors.

const fs = require("node:fs");
const locales = fs.readdirSync(`${__dirname}/../../cldr/dates`).sort().map(file => file.replace(".json.gz", ""))
  .filter(name => name !== "time_zones");
console.log(locales.length >= 9, Intl.RelativeTimeFormat.supportedLocalesOf(locales).join());

let seed = 1;
const pick = list => list[(seed = (seed * 48271) % 2147483647) % list.length];
const values = [-3, -2, -1, -0, 0, 1, 2, 3, 5, 21, -22, 1.5, -0.004, 0.999, 1.0004, 1234, -12345.6789, 1e6];

for (const locale of locales) {
  for (const style of ["long", "short", "narrow"]) {
    for (const numeric of ["always", "auto"]) {
      const format = new Intl.RelativeTimeFormat(locale, { style, numeric });
      const units = ["year", "quarters", "month", "weeks", "day", "hours", "minute", "seconds"];
      const texts = units.map(unit => format.format(pick(values), unit));
      console.log(JSON.stringify([format.resolvedOptions(), texts, format.formatToParts(pick(values), pick(units))]));
    }
  }
}

const english = new Intl.RelativeTimeFormat("en-u-nu-latn-ca-gregory");
for (const make of [
  () => english.resolvedOptions(), () => english.format("2", "days"), () => english.format(NaN, "day"),
  () => english.formatToParts(Infinity, "day"), () => english.format(1, "decade"), () => english.formatToParts(1),
  () => new Intl.RelativeTimeFormat("en", { style: "x" }), () => `${english}`,
]) {
  try {
    console.log(JSON.stringify(make()));
  } catch (error) {
    console.log(error.name, error.message);
  }
}
