// Intl.Collator with each option, for each locale that has a table in cldr/collation.

const fs = require("node:fs");
const locales = fs.readdirSync(`${__dirname}/../../cldr/collation`).sort().map(file => file.replace(".json.gz", ""))
  .filter(name => name !== "root");
console.log(locales.length >= 9, Intl.Collator.supportedLocalesOf(locales).join());

const words = `a A á Á ä Ä a\u0308 å Å æ ae o ö Ö ø z Z e é É è côte coté côté ss ß n ñ Ñ nz u ü v w y l ł lz ż ź c ć ç þ ı I
  a-b ab a_b a.b a’b a'b a…b a\u2066b "a" “a” $1 €1 ₽1 ₿1 +1 -1 😀 🥰 ❤️ 👍🏽 ™ ﬁ fi Ａ 0 00 1 01 9 10 ٣ 1.5 1.10 v1.9.0 v1.10.0
  file0_1 file1_1 file01_2 x100000000000000000000 x99999999999999999999 α Ά е ё Е и й я ґ 가 一 中 长 重 地 阿 亜 人 龍 あ ア か
  カ が ガ カー カイ つ ッ ｶ ² ½ ⁰ ① m² m3 m10 1½ 12 ³ ї Їа іб ў уб 﨑 髙 㐂 いすゞ いすせ いすあ \uf8ff \uffff 🇩🇪 🫠`.split(/\s+/).concat("", "a b", " a");
const grid = [
  {}, { sensitivity: "base" }, { sensitivity: "accent" }, { sensitivity: "case" }, { numeric: true }, { caseFirst: "upper" },
  { caseFirst: "lower" }, { ignorePunctuation: true }, { numeric: true, sensitivity: "base", ignorePunctuation: true },
];
for (const locale of locales) {
  for (const options of grid) {
    const collator = new Intl.Collator(locale, options), sorted = words.toSorted(collator.compare);
    const marked = sorted.map((word, i) => (i > 0 && word.localeCompare(sorted[i - 1], locale, options) === 0 ? "=" : " ") + word);
    console.log(JSON.stringify(collator.resolvedOptions()), marked.join(""));
  }
}

console.log(words.toSorted((a, b) => a.localeCompare(b)).join(" "));
console.log(words.toSorted(Intl.Collator("fr", { usage: "search", sensitivity: "base" }).compare).join(" "));
for (const options of [{}, { numeric: false }, { caseFirst: "lower" }]) {
  console.log(JSON.stringify(new Intl.Collator("de-DE-u-kn-kf-upper-nu-latn", options).resolvedOptions()));
}
// The tables lack these characters, but the order does not depend on where they belong.
console.log(["𠮷田", "Ann", "あ"].sort(Intl.Collator("ja").compare), "Ꞵb".localeCompare("Ꞵa"), "aꞴ".localeCompare("b"));
console.log(Number.prototype.toLocaleString(), Object(1234n).toLocaleString("de"), Object(1234).toLocaleString("de"));
console.log(new Intl.PluralRules("is", { maximumFractionDigits: 20 }).select(1e-20));
console.log("a".localeCompare(), String.prototype.localeCompare.call(10, 9), new Intl.Collator().compare(null, "null"));
for (const locale of [undefined, "en", "tr", "az-Latn", "lt", "th", ["de", "tr"]]) {
  console.log("Iİ ΣΑΣ Ì".toLocaleLowerCase(locale), "iı ß άυλος".toLocaleUpperCase(locale));
}
