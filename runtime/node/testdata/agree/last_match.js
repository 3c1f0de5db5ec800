const names = ["$1", "$2", "$3", "$9", "lastMatch", "$&", "lastParen", "$+", "leftContext", "$`", "rightContext", "$'", "input", "$_"];
const state = () => names.map(name => RegExp[name]).join("|");
const seen = [
  () => /v(\d+)/.test("a v12 b"),
  () => /(x)/.test("no match"),
  () => /(a)|(b)(c)?/.exec("é b"),
  () => /plain/.test("plain"),
  () => "a1b2".match(/([a-z])(\d)/g),
  () => "a1b2".replace(/(\d)/, () => RegExp.$1 * 2),
  () => "a1b2".replace(/(\d)/g, "<$1>"),
  () => "yyyy-MM".replace(/(y+)/.test("yyyy-MM") && RegExp.$1, "2024"),
  () => "😀 x".search(/(x)/u),
  () => "a, b;c".split(/([,;]) ?/),
  () => [..."a1b2".matchAll(/(\d)/g)].length,
  () => { RegExp.$1 = "ignored"; RegExp.input = 5; },
].map(run => `${run()} ${state()}`);
console.log(seen, Object.keys(RegExp));
