// Writes the tables in the folder numbers from the Unicode CLDR, whose licence is in LICENSE. Run it with the Node that
// the tests compare with, and give it the packages of the release that its ICU has:
//
//   npm install --prefix /tmp/cldr --legacy-peer-deps cldr-{core,numbers-full,misc-full}@48.1.0 cldr-units-full@48
//   NODE_PATH=/tmp/cldr/node_modules node numbers.cjs
//
// Text that depends on a count has a key for "other", and for each further count whose text differs.

const { write, writeLocales } = require("./tables.cjs");

const supplemental = name => require(`cldr-core/supplemental/${name}.json`).supplemental;
const main = (from, locale, file) => require(`cldr-${from}-full/main/${locale}/${file}.json`).main[locale];
const widths = ["long", "short", "narrow"];

function addCounts(table, key, entry, prefix, fallback) {
  const other = entry[`${prefix}-count-other`] ?? fallback;
  for (const count of ["1", "zero", "one", "two", "few", "many", "other"]) {
    const text = count === "other" ? other : (entry[`${prefix}-count-${count}`] ?? other);
    if (count === "other" || text !== other) table[`${key}/${count}`] = text;
  }
}

function addPatterns(table, numbers) {
  const latin = name => numbers[`${name}-numberSystem-latn`];
  const symbols = latin("symbols"), decimal = latin("decimalFormats"), currency = latin("currencyFormats");
  for (const name of "decimal group currencyDecimal currencyGroup percentSign plusSign minusSign exponential nan".split(" ")) {
    table[name] = symbols[name];
  }
  table.minimumGroupingDigits = numbers.minimumGroupingDigits;
  table["pattern/decimal"] = decimal.standard;
  table["pattern/percent"] = latin("percentFormats").standard;
  table["pattern/standard"] = currency.standard;
  table["pattern/accounting"] = currency.accounting;
  addCounts(table, "pattern/name", currency, "unitPattern", "{0} {1}");
  const compact = { short: decimal.short.decimalFormat, long: decimal.long.decimalFormat, currency: currency.short.standard };
  for (const [kind, patterns] of Object.entries(compact)) {
    for (let power = 3; patterns[`${10n ** BigInt(power)}-count-other`]; power++) {
      addCounts(table, `compact/${kind}/${power}`, patterns, 10n ** BigInt(power));
    }
  }
}

function addCurrencies(table, currencies) {
  for (const [code, currency] of Object.entries(currencies)) {
    if (currency.symbol !== code) table[`symbol/${code}`] = currency.symbol;
    table[`narrowSymbol/${code}`] = currency["symbol-alt-narrow"];
    for (const name of ["pattern", "decimal", "group"]) table[`${name}/${code}`] = currency[name];
    addCounts(table, `name/${code}`, currency, "displayName", currency.displayName);
  }
}

function addUnits(table, units) {
  const sanctioned = Intl.supportedValuesOf("unit");
  for (const width of widths) {
    table[`per/${width}`] = units[width].per.compoundUnitPattern;
    for (const [key, entry] of Object.entries(units[width])) {
      const unit = key.slice(key.indexOf("-") + 1);
      if (!unit.split("-per-").every(part => sanctioned.includes(part))) continue;
      addCounts(table, `unit/${width}/${unit}`, entry, "unitPattern");
      table[`per/${width}/${unit}`] = entry.perUnitPattern;
    }
  }
}

function addLists(table, lists) {
  for (const [type, name] of Object.entries({ conjunction: "standard", disjunction: "or", unit: "unit" })) {
    for (const width of widths) {
      const patterns = lists[`listPattern-type-${name}${width === "long" ? "" : `-${width}`}`];
      const separators = [2, "start", "middle", "end"].map(place => /^\{0\}(.*)\{1\}$/.exec(patterns[place])[1]);
      table[`list/${type}/${width}`] = separators.join("|");
    }
  }
}

function localeTable(locale) {
  const table = {};
  addPatterns(table, main("numbers", locale, "numbers").numbers);
  addCurrencies(table, main("numbers", locale, "currencies").numbers.currencies);
  addUnits(table, main("units", locale, "units").units);
  addLists(table, main("misc", locale, "listPatterns").listPatterns);
  return table;
}

// See https://unicode.org/reports/tr35/tr35-numbers.html#Plural_rules_syntax.
function relation(text) {
  const [, operand, modulus = 0, sign, list] = /^(\w)(?: % (\d+))? (!?=) (\S+)$/.exec(text);
  const ranges = list.split(",").map(range => range.split("..").map(Number)).map(([low, high = low]) => [low, high]);
  return { operand, modulus: Number(modulus), negated: sign === "!=", ranges };
}

function pluralRules(rules = {}) {
  return Object.entries(rules)
    .map(([key, rule]) => [key.replace("pluralRule-count-", ""), rule.replace(/@.*/, "").trim()])
    .filter(([category]) => category !== "other")
    .map(([category, rule]) => ({ category, any: rule.split(" or ").map(all => all.split(" and ").map(relation)) }));
}

function pluralTable() {
  const cardinals = supplemental("plurals")["plurals-type-cardinal"];
  const ordinals = supplemental("ordinals")["plurals-type-ordinal"], ranges = supplemental("pluralRanges").plurals;
  const resolves = locale => new Intl.PluralRules(locale).resolvedOptions().locale === locale;
  return Object.fromEntries(Object.keys(cardinals).filter(resolves).map(locale => {
    const [language] = locale.split("-");
    const pairs = Object.entries(ranges[language] ?? {}).filter(([, category]) => category !== "other");
    return [locale, {
      cardinal: pluralRules(cardinals[locale]),
      ordinal: pluralRules(ordinals[language]),
      ranges: Object.fromEntries(pairs.map(([key, category]) => [key.replace(/pluralRange-start-|end-/g, ""), category])),
    }];
  }));
}

writeLocales("numbers", localeTable);
write("numbers", "plural_rules", pluralTable());
const fractions = Object.entries(supplemental("currencyData").currencyData.fractions);
write("numbers", "currency_digits", Object.fromEntries(fractions.map(([code, { _digits }]) => [code, _digits])));
