// Writes the tables in the folder dates from the Unicode CLDR, whose licence is in LICENSE. Run it with the Node that
// the tests compare with, and give it the packages of the release that its ICU has:
//
//   npm install --prefix /tmp/cldr cldr-core@48.1.0 cldr-dates-full@48.1.0 cldr-bcp47@48
//   NODE_PATH=/tmp/cldr/node_modules node dates.cjs

const { write, writeLocales } = require("./tables.cjs");

// ICU knows these names of zones from Java, and IANA does not.
const javaZones = "ACT AET AGT ART AST BET BST CAT CNT CST CTT EAT ECT IET IST JST MIT NET NST PLT PNT PRT PST SST VST";

const supplemental = name => require(`cldr-core/supplemental/${name}.json`).supplemental[name];
const dates = (locale, file) => require(`cldr-dates-full/main/${locale}/${file}.json`).main[locale].dates;
const at = (tree, zone) => zone.split("/").reduce((node, name) => node?.[name], tree);
const widths = { abbreviated: 3, wide: 4, narrow: 5 };

function offsetAt(timeZone, time) {
  const text = new Date(time).toLocaleString("en", { timeZone, timeZoneName: "longOffset" });
  const [, sign, hours, minutes] = /GMT([+-])(\d\d):(\d\d)/.exec(text);
  return Number(sign + (hours * 3600 + minutes * 60));
}

// The spans of time in which a zone shares its names with others. From the year after this release of the zones'
// rules, a span also has the offsets that its names mean, since the system may know of later changes.
function metazoneSpans(zone) {
  const seconds = text => Date.parse(text + "Z") / 1000;
  const uses = at(supplemental("metaZones").metazoneInfo.timezone, zone) ?? [];
  const spans = uses.map(({ usesMetazone: use }) => ({
    name: use._mzone,
    from: seconds(use._from ?? "1970-01-01 00:00"),
    to: seconds(use._to ?? "9999-12-31 23:59"),
    offsets: use._stdOffset && [use._stdOffset * 3600, use._dstOffset * 3600],
  }));
  const year = parseInt(process.versions.tz) + 1;
  const last = spans.at(-1), from = seconds(`${year}-01-01 00:00`);
  if (last?.to > from && !last.offsets) {
    const [standard, daylight] = [0, 6].map(month => offsetAt(zone, Date.UTC(year, month))).sort((a, b) => a - b);
    spans.push({ ...last, from, offsets: [standard, daylight > standard ? daylight : standard + 3600] });
    last.to = from;
  }
  return spans;
}

function zoneTable() {
  const zones = {}, golden = {}, windows = {};
  for (const [key, entry] of Object.entries(require("cldr-bcp47/bcp47/timezone.json").keyword.u.tz)) {
    if (!entry._alias || key === "unk") continue;
    const [id, ...aliases] = entry._alias.split(" ");
    const country = id.startsWith("Etc/") ? undefined : (entry._region ?? key.slice(0, 2).toUpperCase());
    zones[id] = { aliases, iana: entry._iana, country, spans: metazoneSpans(id) };
  }
  for (const timeZone of javaZones.split(" ")) {
    zones[new Intl.DateTimeFormat("en", { timeZone }).resolvedOptions().timeZone].aliases.push(timeZone);
  }
  for (const [id, zone] of Object.entries(zones)) {
    const isAlone = Object.values(zones).filter(other => other.country === zone.country).length === 1;
    if (isAlone || supplemental("primaryZones")[zone.country] === id) zone.primary = true;
  }
  for (const { mapZone } of supplemental("metaZones").metazones) {
    golden[`${mapZone._other}/${mapZone._territory}`] = mapZone._type;
  }
  for (const { mapZone } of supplemental("windowsZones").mapTimezones) {
    if (mapZone._territory === "001") windows[mapZone._other] = mapZone._type;
  }
  return { zones, golden, windows };
}

// The name of the period of the day for each hour, and then that of noon, if the language has one.
function dayPeriods(language, names) {
  const rules = require("cldr-core/supplemental/dayPeriods.json").supplemental.dayPeriodRuleSet[language];
  const holds = (hour, from, before) => (from < before ? from <= hour && hour < before : from <= hour || hour < before);
  const hours = Array.from({ length: 24 }, (_, hour) => {
    const found = Object.entries(rules).find(([, r]) => r._from && holds(hour, parseInt(r._from), parseInt(r._before)));
    return names[found[0]] ?? names[hour < 12 ? "am" : "pm"];
  });
  return [...hours, (rules.noon && names.noon) ?? hours[12]];
}

// A list of names is under the field of a pattern that shows it, as MMMM shows the full name of a month.
function addNames(table, calendar, language) {
  const eras = { abbreviated: "eraAbbr", wide: "eraNames", narrow: "eraNarrow" };
  for (const [width, length] of Object.entries(widths)) {
    const periods = calendar.dayPeriods.format[width];
    const lists = {
      G: [0, 1].map(era => calendar.eras[eras[width]][era]),
      M: calendar.months.format[width], L: calendar.months["stand-alone"][width],
      E: calendar.days.format[width], c: calendar.days["stand-alone"][width],
      a: [periods.am, periods.pm], B: dayPeriods(language, periods),
    };
    for (const [letter, names] of Object.entries(lists)) table[letter.repeat(length)] = Object.values(names).join("|");
  }
}

// Pairs of a skeleton and its pattern. A locale's own come before those that it inherits, since the first of two equal
// matches wins. No option asks for quarters or weeks.
function skeletons(locale) {
  const formatsOf = name => dates(name, "ca-gregorian").calendars.gregorian.dateTimeFormats.availableFormats;
  const parentOf = name => supplemental("parentLocales").parentLocale[name] ?? (name.replace(/-?[^-]*$/, "") || "und");
  const formats = formatsOf(locale);
  const depth = (key, name = locale) =>
    name !== "und" && formatsOf(parentOf(name))[key] === formats[key] ? 1 + depth(key, parentOf(name)) : 0;
  const keys = Object.keys(formats).filter(key => !/[-QwW]/.test(key)).sort().sort((a, b) => depth(a) - depth(b));
  return keys.flatMap(key => [key, formats[key]]).join("|");
}

function addPatterns(table, calendar, fields) {
  for (const style of ["full", "long", "medium", "short"]) {
    table[`date/${style}`] = calendar.dateFormats[style];
    table[`time/${style}`] = calendar.timeFormats[style];
    table[`join/${style}`] = calendar["dateTimeFormats-atTime"].standard[style];
  }
  const items = {
    era: "Era", year: "Year", month: "Month", weekday: "Day-Of-Week", day: "Day", hour: "Hour", minute: "Minute",
    second: "Second", timeZoneName: "Timezone",
  };
  const append = (format, name) => format.replace("{2}", `'${name}'`);
  for (const [option, item] of Object.entries(items)) {
    const name = (fields[option] ?? fields.zone).displayName;
    table[`append/${option}`] = append(calendar.dateTimeFormats.appendItems[item], name);
  }
  // CLDR has no way to append these two, so this is ICU's last resort.
  table["append/dayPeriod"] = append("{0} ├{2}: {1}┤", fields.dayperiod.displayName);
  table["append/fractionalSecondDigits"] = append("{0} ├{2}: {1}┤", "F14");
}

function addZoneNames(table, locale, zones) {
  const names = dates(locale, "timeZoneNames").timeZoneNames;
  const countries = new Intl.DisplayNames(locale, { type: "region" });
  for (const key of ["hourFormat", "gmtFormat", "regionFormat", "fallbackFormat"]) table[key] = names[key];
  const add = (id, entry) => {
    for (const length of ["long", "short"]) {
      const list = ["standard", "daylight", "generic"].map(kind => entry?.[length]?.[kind]?.replace("∅∅∅", ""));
      if (list.some(Boolean)) table[`${length}/${id}`] = list.join("|");
    }
  };
  for (const [id, entry] of Object.entries(names.metazone)) add(id, entry);
  for (const [id, { country }] of Object.entries(zones)) {
    add(id, at(names.zone, id));
    if (!country) continue;
    table[`country/${country}`] = countries.of(country);
    const city = at(names.zone, id)?.exemplarCity;
    if (city && city !== id.split("/").at(-1).replaceAll("_", " ")) table[`city/${id}`] = city;
  }
}

function addRelativeTimes(table, fields) {
  for (const unit of ["year", "quarter", "month", "week", "day", "hour", "minute", "second"]) {
    for (const [style, suffix] of Object.entries({ long: "", short: "-short", narrow: "-narrow" })) {
      for (const [key, value] of Object.entries(fields[unit + suffix])) {
        const [, kind, which] = /^(relative|relativeTime)-type-(.*)/.exec(key) ?? [];
        if (kind === "relative") table[`relative/${unit}/${style}/${which}`] = value;
        if (kind !== "relativeTime") continue;
        for (const [count, text] of Object.entries(value)) {
          table[`relative/${unit}/${style}/${which}/${count.split("-").at(-1)}`] = text;
        }
      }
    }
  }
}

function localeTable(locale, zones) {
  const { language, region } = new Intl.Locale(locale).maximize();
  const calendar = dates(locale, "ca-gregorian").calendars.gregorian, { fields } = dates(locale, "dateFields");
  const hours = supplemental("timeData")[`${language}-${region}`] ?? supplemental("timeData")[region];
  const table = {
    region,
    hourCycle: hours._preferred === "h" ? "h12" : "h23",
    decimal: (1.5).toLocaleString(locale)[1],
    skeletons: skeletons(locale),
  };
  addNames(table, calendar, language);
  addPatterns(table, calendar, fields);
  addZoneNames(table, locale, zones);
  addRelativeTimes(table, fields);
  return table;
}

const zones = zoneTable();
writeLocales("dates", locale => localeTable(locale, zones.zones));
write("dates", "time_zones", zones);
