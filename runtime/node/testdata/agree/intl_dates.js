// A seeded sample of Intl.DateTimeFormat's options, for each locale that has a table in cldr/dates.

const fs = require("node:fs");
const locales = fs.readdirSync(`${__dirname}/../../cldr/dates`).sort().map(file => file.replace(".json.gz", ""))
  .filter(name => name !== "time_zones");
console.log(locales.length >= 9, Intl.DateTimeFormat.supportedLocalesOf(locales).join());

let seed = 1;
const below = limit => (seed = (seed * 48271) % 2147483647) % limit;
const pick = list => list[below(list.length)];
const moment = () => Date.UTC(1975 + below(50), below(12), 1 + below(28), below(24), pick([0, 7, 59]), pick([0, 9]), below(1000));

const names = ["narrow", "short", "long"], numbers = ["numeric", "2-digit"], styles = ["full", "long", "medium", "short"];
const cycles = ["h11", "h12", "h23", "h24"];
const zoneNames = ["short", "long", "shortOffset", "longOffset", "shortGeneric", "longGeneric"];
const zones = [
  "UTC", "America/New_York", "America/Phoenix", "America/St_Johns", "America/Sao_Paulo", "Europe/London", "Europe/Dublin",
  "Europe/Berlin", "Africa/Algiers", "Asia/Kolkata", "Asia/Shanghai", "Asia/Tokyo", "Australia/Lord_Howe", "Etc/GMT+5",
];
const components = {
  weekday: names, era: names, year: numbers, month: [...numbers, ...names], day: numbers, dayPeriod: names, hour: numbers,
  minute: numbers, second: numbers, fractionalSecondDigits: [1, 2, 3], timeZoneName: zoneNames, hourCycle: cycles,
  hour12: [true, false],
};

function show(locale, options) {
  const format = new Intl.DateTimeFormat(locale, { ...options, timeZone: pick(zones) });
  const time = moment(), parts = format.formatToParts(time);
  // V8 takes the letters in a pattern's literal text for fields, and lists those too.
  const hasWords = parts.some(part => part.type === "literal" && /[a-z]/i.test(part.value));
  console.log(locale, JSON.stringify([options, format.format(time), parts, hasWords || format.resolvedOptions()]));
}

for (const locale of locales) {
  const date = new Date(moment()), utc = { timeZone: "UTC" };
  console.log(date.toLocaleString(locale, utc), date.toLocaleDateString(locale, utc), date.toLocaleTimeString(locale, utc));
  for (const style of styles) {
    show(locale, { dateStyle: style });
    show(locale, { dateStyle: style, timeStyle: pick(styles), hour12: pick([undefined, true, false]) });
    show(`${locale}-u-hc-${pick(cycles)}`, { timeStyle: style, hourCycle: pick([undefined, ...cycles]) });
  }
  for (const month of components.month) show(locale, { weekday: pick([undefined, ...names]), month, day: pick(numbers) });
  for (const timeZoneName of zoneNames) show(locale, { hour: "numeric", minute: "2-digit", timeZoneName });
  for (let i = 0; i < 25; i++) {
    const chosen = Object.entries(components).filter(([name]) => below(5) < 2 && (name !== "era" || locale !== "de-CH"));
    show(locale, Object.fromEntries(chosen.map(([name, values]) => [name, pick(values)])));
  }
}
