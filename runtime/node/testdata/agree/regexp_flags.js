// The flags d and v, wherever a pattern is made, copied, shown or used.
function show(label, run) {
  try {
    console.log(label, run());
  } catch (error) {
    console.log(label, error.name);
  }
}
const describe = r => [r, String(r), r.source, r.flags, r.hasIndices, r.unicode, r.unicodeSets, r.exec("😀Éa")];
class Sub extends RegExp {}

for (const make of [
  () => /(?<x>[\p{L}--[a-z]])(b)?/dv, () => /(.)(?<y>z)?/d, () => /(.)/du, () => /[\q{😀é|😀}\/]/yvsmigd,
  () => new RegExp("[\\w&&[^b]]", "v"), () => RegExp("", "vd"), () => RegExp(/[[a]É]/v), () => new RegExp(/[[a]É]/dv),
  () => new RegExp(/[[a]É]/v, "g"), () => new RegExp(/a/, "dv"), () => new RegExp(/[[a]É]/dv, "vd"),
  () => new Sub("[^[a]]", "dv"), () => structuredClone(/[^[a]]/dgv), () => /x/.compile("[^[a]]", "dv"),
  () => /x/dv.compile("a"), () => /x/.compile(/[^[a]]/dv), () => /x/.compile(/a/, "v"),
  () => new RegExp({ [Symbol.match]: true, source: "[^[a]]", flags: "dv" }),
  () => RegExp({ toString: () => "[^[a]]" }, { toString: () => "v" }),
  () => eval("/[^[a]]/dv"), () => (0, eval)("1, /(a)/d"), () => eval("'use strict'; (() => /[\\q{Éa}]/v)()"),
  () => Function("return /[^[a]]/v")(), () => new Function("a", "return [/b/d, /(É)/d][a]")(1),
  () => eval(String(eval("() => /[^[a]]/dv")))(), () => new (class { r = /[^[a]]/v; })().r,
  () => new RegExp("a/[/]\\/\n\\\n\u2028", "d"), () => /[/]/,
  () => eval("/[(]/v"), () => Function("/a/uv"), () => eval("/?/d"), () => eval("/a/dd"), () => eval("if (0) /[a-]/v"),
  ...["uv", "vu", "vv", "dd", "dx"].map(flags => () => RegExp("a", flags)),
]) show(String(make), () => describe(make()));

for (const name of ["hasIndices", "unicodeSets"]) {
  const { get, ...rest } = Object.getOwnPropertyDescriptor(RegExp.prototype, name);
  console.log(get.name, get.length, rest, RegExp.prototype[name]);
  show(name, () => get.call({}));
}
console.log(Reflect.get(RegExp.prototype, "flags", { sticky: 1, unicodeSets: 1, hasIndices: 1, global: 0 }));

// Empty global matches are tested in package jsvm, since Node 20 repeats one for ever at a surrogate pair.
for (const Class of [RegExp, Sub]) {
  const text = "😀a\ud83d😀", sticky = new Class("[^a]", "yv");
  console.log(JSON.stringify(text.replaceAll(new Class("[^a]", "gv"), "<$&>")));
  console.log([sticky.test(text), sticky.lastIndex, sticky.test(text), sticky.lastIndex]);
  console.log(Array.from(text.matchAll(new Class("(?<all>(a)|.)", "dgv")), match => match.indices));
  console.log(text.match(new Class("(?<=(..))a(?=(?<lone>.))", "d")));
}

const samples = [
  "a", "B", "k", "\u212a", "é", "-", "&", "ab", "abc", "", "1", "\b", "😀", "\ud83d", "\ude00", "\ufffd", "👍🏽", "🇸🇪", "🇦🇦",
  "1️⃣", "©", "©️", "👩‍👩‍👧‍👦", "🏴󠁧󠁢󠁳󠁣󠁴󠁿", "🧑🏻‍🤝‍🧑🏿",
];
for (const source of String.raw`
  [] [^] [[]] [^[^a]] [\p{L}--\p{ASCII}] [\p{L}&&\p{ASCII}&&[^a]] [\w--\d--a] [^\w--\d] [\P{L}a] [^\P{L}a] [[^a][^B]]
  [\q{ab|abc|}] [\q{ab|a}--a] [\q{ab|abc}--\q{ab}] [\q{ab|a}&&\q{ab|B}] [^\q{a|B}] [^\q{ab|a}&&a] [\q{}] [\q{\u{1f600}}]
  [\-\&] [&] [a&b] [\b] [\ud83d] [\u{d83d}\u{de00}] [\ud83d\ude00] [^\p{Cs}] [\p{Cs}--\ud83d] [\0-\x2d] [\cH] [a^]
  \p{RGI_Emoji} \p{Basic_Emoji} \p{Emoji_Keycap_Sequence} \p{RGI_Emoji_Flag_Sequence} \p{RGI_Emoji_Tag_Sequence}
  \p{RGI_Emoji_Modifier_Sequence} \p{RGI_Emoji_ZWJ_Sequence} [\p{RGI_Emoji}--\q{🇸🇪|😀}] [\p{RGI_Emoji}&&\p{Emoji}]
  [(] [a-] [-a] [/] [|] [{] [a&&] [&&a] [a&&&b] [a--] [ab--a] [a-z--b] [a--b-c] [a--bc] [a&&b--c] [a--b&&c] [!!] [a^^]
  [z-a] [\d-a] [a-\d] [[a]-b] [a [[a] [\q] [\q{a] [\q{\d}] [\q{(}] \q{a} [\1] [\k] [\B] [\_] [^\q{ab}] [^\q{}]
  [^\q{ab}--\q{ab}] [^[\p{RGI_Emoji}]] \P{RGI_Emoji} \p{RGI_} \p{Latin} \p{lu} \p{L \pL \p{} \p{ASCII=Y}
  \- \a \1 \01 \c \x1 \u12 \u{110000} \u{} { } ] a{ a{,1} a{2,1} a** (?=a)* ^* |+ (?#a) (?>a) (?i)a ( \k \k<a>
  (?<1>a) (?<a>a)(?<a>b) (?<\u0061>a)\k<a>b (a)\1?
`.trim().split(/\s+/)) {
  show(source, () => {
    RegExp(source, "v");
    return JSON.stringify(samples.filter(text => RegExp(`^(?:${source})$`, "v").test(text)));
  });
}

// The longest string is tried first, in either direction.
console.log(/[\q{a|abc|ab|}]/v.exec("abc")[0], /[\q{a|abc|ab}]c/v.exec("abc")[0], /(?<=([\q{c|abc|bc}]))$/v.exec("abc")[1]);
console.log(samples.join(" ").match(/\p{RGI_Emoji}/gv), /(?<=(\p{RGI_Emoji}))$/v.exec("👩‍👩‍👧‍👦")[1]);
// Members that overlap must not make a failure take exponential time.
console.log(/^[[^b][^c]]*b$/v.test("a".repeat(100)));
