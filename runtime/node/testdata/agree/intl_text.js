// Intl's tags, plural rules and segments.

function show(action) {
  try {
    console.log(JSON.stringify(action()));
  } catch (error) {
    console.log(error.name);
  }
}

for (const locales of [
  undefined, [], "EN-us", ["de", "DE", "iw", "no", "nb", "tl", "sh", "deu", "de-DD", "en-840", "xx", "und"], "de-1996-1901",
  "zh-hans-cn-u-nu-latn-ca-gregory-kn-true", "en-u-foo-bar-nu-latn-a-xx-x-u-b", "en_US", "", "e", "en-", "en-u", "x-a",
  "de-1996-1996", "en-u-kn-u-kf", "en-\u212aa", [1], [null], null, 5, { length: 2, 1: "fr" }, new Intl.Locale("sv-se"),
]) show(() => Intl.getCanonicalLocales(locales));
for (const locales of [undefined, [], "default", ["xx", "de"], "de-u-nu-latn-ca-roc", new Intl.Locale("fr")]) {
  show(() => (1234.5).toLocaleString(locales));
}
for (const args of [
  ["zh-hant-tw-u-hc-h12-kn"], ["en-x-u-a", { region: "gb", numeric: false }], ["de-u-ca-roc-nu-arab", { calendar: "gregory" }],
  ["en", { language: "e" }], ["en_US"], [],
]) {
  show(() => {
    const l = new Intl.Locale(...args);
    return [`${l}`, l.baseName, l.language, l.script, l.region, l.calendar, l.hourCycle, l.numeric, l.numberingSystem];
  });
}
for (const name of ["NumberFormat", "Collator", "PluralRules", "ListFormat", "Segmenter"]) {
  const made = new Intl[name](), Child = class extends Intl[name] {};
  show(() => [`${made}`, Intl[name].name, Intl[name].length, made.constructor === Intl[name], new Child() instanceof Child]);
  show(() => Intl[name]() instanceof Intl[name]);
}

const letters = [..."abcdefghijklmnopqrstuvwxyz"], pairs = letters.flatMap(first => letters.map(second => first + second));
const languages = ["", ...letters].flatMap(start => {
  const codes = pairs.map(pair => start + pair);
  return Intl.PluralRules.supportedLocalesOf(codes).filter(code => codes.includes(code));
});
const counts = [0, 1, 2, 3, 5, 11, 12, 21, 22, 101, 103, 1000, 1e6, 0.1, 1.5, 1.0004, 2.21, -1, NaN];
for (const locale of [...languages.sort(), "pt-PT", "pt-BR", "en-GB"]) {
  for (const options of [{}, { type: "ordinal" }, { minimumFractionDigits: 1 }]) {
    const plurals = new Intl.PluralRules(locale, options);
    show(() => [plurals.resolvedOptions(), counts.map(n => plurals.select(n)).join(), plurals.selectRange(0, 1), plurals.selectRange(2, 21)]);
  }
}
show(() => new Intl.PluralRules().selectRange(1));
show(() => new Intl.PluralRules().selectRange(1, NaN));

const texts = [
  "", "Hello, world! It's 3.5 km, e.g. by bus.\r\nMr. Smith (“no?”) left.  ok", "a:b a@b.c _ __ _a 1,000.5 $5 ½",
  "👨‍👩‍👧👍🏽🇩🇪🇸🇪🇩 e\u0301 \ud83d x", "नमस्ते क्षि দক্ষিণ", "한국어 a한9 문장. Привет, мир! שלום",
];
for (const granularity of ["grapheme", "word", "sentence"]) {
  const segmenter = new Intl.Segmenter("de-CH", { granularity });
  show(() => segmenter.resolvedOptions());
  for (const text of texts) {
    show(() => Array.from(segmenter.segment(text), ({ segment, index, isWordLike }) => [segment, index, isWordLike]));
    const segments = segmenter.segment(text);
    show(() => [9, 1, undefined, -1, -0.5, "2", text.length - 1, text.length, Infinity].map(at => segments.containing(at)));
  }
}
show(() => [...new Intl.Segmenter().segment("日本語 ภาษา")].length);
show(() => [...new Intl.Segmenter("ja", { granularity: "sentence" }).segment("はい。いいえ。")]);
show(() => new Intl.Segmenter("en", { granularity: "line" }));
