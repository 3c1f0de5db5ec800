// What the generators share: the locales, and the form of their tables. A locale's table maps keys to text. It holds only
// what differs from the table that its key "base" names, and a key that it does not inherit is empty.

const fs = require("node:fs");
const zlib = require("node:zlib");

// Each locale, after the one whose table it builds on.
const families = [
  "en en-GB en-CA", "en-GB en-AU en-IE en-IN en-NZ en-SG en-ZA", "de de-AT de-CH", "fr fr-BE fr-CA fr-CH",
  "es es-419", "es-419 es-MX es-US", "sv", "ja", "zh", "zh-Hant", "it", "pt pt-PT", "nl nl-BE", "ru", "pl", "ko",
];

// CLDR has no data under these tags, since they mean the same as another.
const synonyms = {
  "en-US": "en", "de-DE": "de", "fr-FR": "fr", "es-ES": "es", "sv-SE": "sv", "ja-JP": "ja", "zh-CN": "zh",
  "zh-Hans": "zh", "zh-Hans-CN": "zh", "zh-TW": "zh-Hant", "zh-Hant-TW": "zh-Hant", "it-IT": "it", "pt-BR": "pt",
  "nl-NL": "nl", "ru-RU": "ru", "pl-PL": "pl", "ko-KR": "ko",
};

function write(folder, name, table) {
  fs.writeFileSync(`${__dirname}/${folder}/${name}.json.gz`, zlib.gzipSync(JSON.stringify(table), { level: 9 }));
}

function empty(folder) {
  fs.rmSync(`${__dirname}/${folder}`, { recursive: true, force: true });
  fs.mkdirSync(`${__dirname}/${folder}`);
}

function changes(base, inherited, table) {
  const changed = Object.keys({ ...inherited, ...table }).filter(key => table[key] !== inherited[key]);
  return { base, ...Object.fromEntries(changed.map(key => [key, table[key] ?? ""])) };
}

// Fills a folder with a table for each locale.
function writeLocales(folder, tableOf) {
  empty(folder);
  const tables = {};
  for (const [base, ...locales] of families.map(family => family.split(" "))) {
    if (!tables[base]) write(folder, base, (tables[base] = tableOf(base)));
    for (const locale of locales) write(folder, locale, changes(base, tables[base], (tables[locale] = tableOf(locale))));
  }
  for (const [locale, base] of Object.entries(synonyms)) write(folder, locale, { base });
}

const locales = [...new Set(families.join(" ").split(" ")), ...Object.keys(synonyms)];

module.exports = { locales, write, empty, changes, writeLocales };
