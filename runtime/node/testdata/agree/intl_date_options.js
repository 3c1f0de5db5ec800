// The edges of Intl.DateTimeFormat and of Date's toLocale methods: zones, far years, defaults and errors.

function show(make) {
  try {
    console.log(JSON.stringify(make()));
  } catch (error) {
    console.log(error.name, error.message);
  }
}

const date = new Date("2024-03-05T00:07:09.123Z");
const format = (options, locale = "en") => new Intl.DateTimeFormat(locale, { timeZone: "UTC", ...options });

for (const timeZone of [
  "utc", "etc/gmt", "GMT", "Etc/GMT+0", "etc/gmt-14", "Zulu", "asia/KOLKATA", "Europe/Kyiv", "us/eastern", "EST", "PST", "CET",
  "america/port-au-prince", "America/Argentina/Buenos_Aires", "Asia/Kathmandu", "Pacific/Chatham", "+01:00", "", "Local",
  "Mars/Olympus", "../../etc/passwd", "Etc/Unknown", null,
]) {
  show(() => {
    const zoned = format({ timeZone, timeStyle: "full" });
    return [zoned.resolvedOptions().timeZone, zoned.format(date)];
  });
}

// Each side of a change of the clocks, and an offset with seconds.
for (const time of ["2024-03-10T06:59:59.999Z", "2024-03-10T07:00Z", "2024-11-03T05:59Z", "2024-11-03T06:00Z", "1850-01-01"]) {
  show(() => new Date(time).toLocaleString("sv", { timeZone: "America/New_York", timeZoneName: "short" }));
}

for (const time of [-8.64e15, -62198755200000, -62167219200000, -62135596800000, -1.3e13, -1, -0.5, 1.9, 2.6e14, 8.64e15]) {
  show(() => format({ era: "short", year: "numeric", month: "long", weekday: "long", day: "numeric" }).format(time));
  show(() => format({ year: "2-digit", second: "2-digit", fractionalSecondDigits: 3 }, "de").format(time));
  show(() => format({ dateStyle: "short", timeStyle: "long", timeZone: "Europe/Paris" }, "en-CA").format(time));
}
for (const value of [NaN, 8.64e15 + 1, "2024-03-05", "5", null, true, new Date(NaN), {}]) show(() => format().format(value));
show(() => new Date(NaN).toLocaleDateString("de"));

for (const [hour, minute] of [[0, 0], [5, 0], [12, 0], [12, 30], [18, 0], [23, 0]]) {
  for (const locale of ["en", "de", "zh"]) {
    const options = { hour: "numeric", hourCycle: "h12", dayPeriod: "long" }, time = Date.UTC(2024, 0, 1, hour, minute);
    show(() => [format(options, locale).format(time), format({ ...options, minute: "numeric" }, locale).format(time)]);
  }
}

for (const options of [
  {}, { era: "short" }, { hour: "numeric" }, { weekday: "short" }, { dayPeriod: "short" }, { timeZoneName: "short" },
  { hour12: false }, { hour12: 0, hourCycle: "h11" }, { dateStyle: "short" }, { timeStyle: "short" },
  { fractionalSecondDigits: "2" }, { fractionalSecondDigits: 4 }, { month: "x" }, { month: { toString: () => "long" } },
  { hourCycle: "h25" }, { formatMatcher: "basic" }, { formatMatcher: "x" }, { localeMatcher: "x" },
  { calendar: "gregory", numberingSystem: "latn" },
]) {
  for (const method of ["toLocaleString", "toLocaleDateString", "toLocaleTimeString"]) {
    show(() => date[method]("en-US", { timeZone: "UTC", ...options }));
  }
}
show(() => format({ dateStyle: "short", year: "numeric" }));
show(() => format({ timeStyle: "short", timeZoneName: "short" }));
show(() => new Intl.DateTimeFormat("en", null));
for (const locale of ["EN-gb", ["de", "fr"], "en-u-hc-h11-ca-gregory-nu-latn-co-phonebk"]) {
  for (const options of [{}, { hour: "numeric" }, { hour: "numeric", hour12: false }, { hourCycle: "h11" }]) {
    show(() => format(options, locale).resolvedOptions());
  }
}

// A change to an object of options is seen, although formats are cached.
const options = { timeZone: "UTC", month: "long" };
show(() => [date.toLocaleString("fr", options), date.toLocaleString("fr", Object.assign(options, { month: "short" }))]);

const plain = Intl.DateTimeFormat("en-GB", { timeZone: "UTC" });
show(() => [[0, 1e12].map(plain.format), plain.format === plain.format, plain instanceof Intl.DateTimeFormat, `${plain}`]);
show(() => new (class extends Intl.DateTimeFormat {})("ja", { timeZone: "UTC" }).format(date));
show(() => plain.formatToParts().map(part => part.type));
show(() => [date.toLocaleString("en-US"), Intl.DateTimeFormat().resolvedOptions().timeZone]);
