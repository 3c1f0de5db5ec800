// Writes the tables in the folder collation, which bring the order of golang.org/x/text/collate up to date. CLDR's
// packages do not have its collation, so run this with the Node that the tests compare with, which is asked for it.
//
// The key "replace" has pairs of a text and what it sorts as. An order is a list of characters. A NUL stands for
// those between its neighbours, and U+0001 makes the next one equal to the last.

const { locales, write, empty, changes } = require("./tables.cjs");

// These sort accents backwards, or sort more than the ideographs that we list.
const lacking = /^(fr-CA|ko|zh-Hant|zh-TW)/;

// The scripts that a language puts first, each as its first letter and that of the next script.
const latin = "aα", han = "一\u0378";
const scripts = { ja: `${latin}あㄅ${han}`, zh: `${han}ㄅꀀ`, ru: "аⰰ" };

const between = (first, last) => Array.from({ length: last - first + 1 }, (_, i) => String.fromCodePoint(first + i));
const primary = locale => new Intl.Collator(locale, { sensitivity: "base" }).compare;

function order(characters, compare) {
  const follows = i => characters[i]?.codePointAt(0) === characters[i - 1]?.codePointAt(0) + 1 && !equals(i);
  const equals = i => i > 0 && compare(characters[i - 1], characters[i]) === 0;
  const text = characters.map((character, i) => {
    if (follows(i) && follows(i + 1)) return "\0";
    return equals(i) ? `\x01${character}` : character;
  });
  return text.join("").replaceAll(RegExp(`${"\0"}+`, "g"), "\0");
}

// The option numeric puts this before each number, since numbers sort before digits such as "²", which are not part of one.
const numberStart = "\ufdd0";

// All that comes before the letters, except what sorts as several characters. U+FFFF comes after everything.
function symbols() {
  const compare = primary("en");
  const sorted = between(0, 0x1ffff)
    .filter(c => /\p{Assigned}/u.test(c) && compare(c, "") > 0 && compare(c, "9") <= 0)
    .sort(compare);
  let last;
  const list = sorted.filter(c => (!last || compare(c, last) === 0 || compare(c, `${last}\uffff`) > 0) && (last = c));
  return list.toSpliced(list.findIndex(c => compare(c, "0") === 0), 0, numberStart);
}

// In Japanese, the mark of a long sound sorts as the vowel before it.
function longVowels() {
  const compare = primary("ja");
  return [...between(0x3041, 0x30fa), ...between(0xff66, 0xff9d)].flatMap(kana => [..."ーｰ"].flatMap(mark => {
    const vowel = [..."ァィゥェォン"].find(vowel => compare(kana + mark, kana + vowel) === 0);
    return vowel ? [kana + mark, kana + vowel] : [];
  }));
}

// In Japanese, a mark of iteration sorts as the kana before it.
function repeatedKana() {
  const { compare } = new Intl.Collator("ja", { sensitivity: "accent" }), all = between(0x3041, 0x30fa);
  return all.flatMap(kana => [..."ゝゞヽヾ"].flatMap(mark => {
    const same = all.find(other => compare(kana + mark, kana + other) === 0);
    return same ? [kana + mark, kana + same] : [];
  }));
}

// x/text takes Cyrillic letters such as "ї" and "ў" for letters of their own. U+0001 keeps the accent apart.
const accentedCyrillic = between(0x400, 0x4ff).flatMap(letter => {
  const [base, accent] = letter.normalize("NFD");
  return accent && primary("en")(letter, base) === 0 ? [letter, `${base}\x01${accent}`] : [];
});

// A symbol that differs from an earlier one as an accent would, as curly quotes do from straight ones, is given one.
function accentedSymbols(symbols) {
  const { compare } = new Intl.Collator("en", { sensitivity: "accent" }), sameBase = primary("en");
  const marks = between(0x300, 0x30c).sort(compare), sorted = symbols.toSorted(compare);
  let base, accents;
  return sorted.flatMap((symbol, i) => {
    if (i === 0 || sameBase(symbol, base) !== 0) [base, accents] = [symbol, 0];
    else if (compare(symbol, sorted[i - 1]) !== 0) accents++;
    return accents > 0 && /\p{P}/u.test(symbol) ? [symbol, base + marks[accents - 1]] : [];
  });
}

// These are to be ignored, as U+0001 is. x/text does not know the newer ones, such as the isolates of direction.
const { compare: compareFully } = new Intl.Collator("en");
const invisible = between(0x80, 0xffff).filter(c => /\p{Cf}/u.test(c) && compareFully(c, "") === 0);

// x/text tells the digits of other scripts from ours, as if they had accents.
const otherDigits = between(0x80, 0x1ffff).filter(c => /\p{Nd}/u.test(c)).flatMap(c => {
  const digit = between(0x30, 0x39).find(digit => compareFully(c, digit) === 0);
  return digit ? [c, digit] : [];
});

const unified = between(0, 0xffff).filter(c => /\p{Unified_Ideograph}/u.test(c));
const ideographs = locale => order(unified.toSorted(primary(locale)), primary(locale));
const all = symbols(), { compare: withoutPunctuation } = new Intl.Collator("en", { ignorePunctuation: true });
const root = {
  symbols: order(all, primary("en")),
  lastPunctuation: all.findLast(c => withoutPunctuation(c, "") === 0),
  ideographs: ideographs("en"),
  replace: [...accentedSymbols(all), ...invisible.flatMap(c => [c, "\x01"]), ...accentedCyrillic, ...otherDigits]
    .join(" "),
};

empty("collation");
write("collation", "root", root);
const tables = { root };
for (const locale of locales.filter(locale => !lacking.test(locale))) {
  const [language] = locale.split("-"), base = tables[language] ? language : "root";
  tables[locale] = {
    ...root,
    locale: new Intl.Collator(locale).resolvedOptions().locale,
    ideographs: ideographs(locale),
    scripts: scripts[language],
    replace: [root.replace, ...(language === "ja" ? [...longVowels(), ...repeatedKana()] : [])].join(" "),
  };
  write("collation", locale, changes(base, tables[base], tables[locale]));
}
